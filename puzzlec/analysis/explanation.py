"""Why a puzzle has no solution, what its solutions share, or which clues it does not need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from puzzlec.analysis.clues import Clue, listed
from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.space.grids import Cell
from puzzlec.pictures.text.solution import drawn
from puzzlec.solution import Solution


@dataclass(frozen=True)
class Explanation:
    status: Literal["unsolvable", "unique", "several"]
    definition: Definition
    reason: str | None = None
    conflict: Sequence[Clue] = ()
    solvable_if: Sequence[str] = ()
    redundant: Sequence[Clue] = ()  # each on its own
    shared: Arrangement | None = None  # by all solutions
    empty_cells: frozenset[Cell] = frozenset()  # in all solutions
    undecided: int = 0  # side questions that took too long
    is_complete: bool = False  # if it was stopped, it holds what was known by then

    def __str__(self) -> str:
        sections = {"unsolvable": self._none, "unique": self._one, "several": self._many}
        lines = list(sections[self.status]())
        if self.undecided:
            lines.append(f"{self.undecided} of the checks took too long, so this may not be all.")
        if not self.is_complete:
            lines.append("Incomplete: the explanation was stopped.")
        return "\n".join(lines)

    @property
    def _is_final(self) -> bool:
        return self.is_complete and not self.undecided

    def _none(self) -> Iterator[str]:
        if self.reason:
            yield f"There is no solution: {self.reason}."
        elif len(self.conflict) == 1:
            yield "There is no solution. This rule cannot be met:"
        elif self.conflict:
            minimal = ", though no fewer do" if self._is_final else ""
            yield f"There is no solution. These rules conflict{minimal}:"
        elif self.is_complete:
            yield "There is no solution: a full search shows that the pieces do not fit."
        else:
            yield "There is no solution."
        yield from listed(self.conflict)
        yield from (f"It is solvable if {change}." for change in self.solvable_if)

    def _one(self) -> Iterator[str]:
        yield "The solution is unique.\n"
        yield self._drawing() + "\n"
        if self.redundant:
            yield "It stays unique without any one of these:"
            yield from listed(self.redundant)
        elif self._is_final:
            yield "Every clue is needed."

    def _many(self) -> Iterator[str]:
        if self.shared and (self.shared.pieces or self.shared.variables or self.empty_cells):
            who = "They all share" if self.is_complete else "Those seen so far share"
            yield f"There are several solutions. {who} this, where ? varies:\n"
            yield self._drawing()
        else:
            yield "There are several solutions, and no placement or value is in all of them."

    def _drawing(self) -> str:
        assert self.shared
        return drawn(self.definition, self.shared, empty_cells=self.empty_cells)

    def as_json(self) -> dict[str, Any]:
        def described(clues: Sequence[Clue]) -> list[dict[str, Any]]:
            return [
                {
                    "source": c.span.source.name,
                    "line": c.span.line,
                    "rule": c.span.text,
                    "detail": c.detail,
                }
                for c in clues
            ]

        report: dict[str, Any] = {"status": self.status, "undecided": self.undecided}
        if not self.is_complete:
            report |= {"status": "incomplete", "verdict": self.status}
        if self.shared is None:
            changes = list(self.solvable_if)
            return report | {
                "reason": self.reason,
                "conflict": described(self.conflict),
                "solvable_if": changes,
            }
        shared = Solution(self.shared.pieces, self.shared.variables, definition=self.definition)
        report["shared"] = shared.as_json() | {"empty_cells": sorted(self.empty_cells)}
        return report | (
            {"redundant": described(self.redundant)} if self.status == "unique" else {}
        )
