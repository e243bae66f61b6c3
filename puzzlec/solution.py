"""What searches give back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from puzzlec.compiler.definition import Arrangement, Definition, Placed
from puzzlec.compiler.terms import Scalar

if TYPE_CHECKING:
    from puzzlec.analysis.explanation import Explanation


def repr_in_full(record: object) -> str:
    """A dataclass's usual `repr`, but Python's limit on the digits of an integer does not apply."""
    shown = [
        f"{name}={Decimal(value) if type(value) is int else repr(value)}"
        for name, value in vars(record).items()
    ]
    return f"{type(record).__name__}({', '.join(shown)})"


@dataclass(frozen=True)
class Solution:
    """It has passed the checker. A cover of a DLX file has only `options`."""

    pieces: tuple[Placed, ...] = ()
    variables: Mapping[str, Scalar] = field(default_factory=dict, hash=False)
    options: tuple[tuple[str, ...], ...] = ()
    objective: int | None = None
    definition: Definition | None = field(default=None, compare=False, repr=False)

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(self.pieces, self.variables)

    def as_json(self) -> dict[str, Any]:
        pieces = [{"name": name, "cells": cells} for name, cells in self.pieces]
        options = {} if self.definition else {"options": self.options}
        return {"pieces": pieces, "variables": dict(self.variables), **options}

    def text(self, colour: bool = False, unlike: Solution | None = None) -> str:
        """A drawing for the terminal, with a `*` on whatever differs from another solution."""
        if self.definition:
            from puzzlec.pictures.text.solution import drawn  # slow to import, and counts need none

            return drawn(
                self.definition, self.arrangement, colour, unlike.arrangement if unlike else None
            )
        shared = set(unlike.options if unlike else self.options)
        return "\n".join(" ".join(words) + " *" * (words not in shared) for words in self.options)

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str | None:
        from puzzlec.pictures.svg.single import solution_svg

        return solution_svg(self) if self.definition else None


@dataclass(frozen=True)
class Count:
    """With an objective, both numbers count the optimal solutions."""

    total: int
    distinct: int | None = None  # if it was asked for
    group: str | None = None  # the motions and renamings that `distinct` ignores
    optimum: int | None = None
    reason: str | None = None  # a short proof, if one shows that there is no solution

    def __repr__(self) -> str:
        return repr_in_full(self)


@dataclass(frozen=True)
class Progress:
    solutions: int  # so far
    rate: float  # solutions a second
    seconds: float  # so far
    share: float | None = None  # roughly how much is done, if the engine can tell
    seconds_left: float | None = None

    def __repr__(self) -> str:
        return repr_in_full(self)


class Stopped(BaseException):
    """A search ended early. Its counts are lower bounds."""

    at_least = Count(0)
    best: Solution | None = None  # so far, if the optimum was still open
    explanation: Explanation | None = None  # so far, if `explain` had settled the main question


class Timeout(Stopped, Exception):
    pass


class Interrupted(Stopped, KeyboardInterrupt):
    pass
