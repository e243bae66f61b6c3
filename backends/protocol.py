"""What a back end is. Another package adds one through the entry point `puzzlec.backends`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from puzzlec.backends.solver import Solver
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints
from puzzlec.basics.source import Source
from puzzlec.basics.words import printable, shortened
from puzzlec.compiler.flat.model import FlatModel, Takes
from puzzlec.compiler.flat.passes import FOR_ENGINES, Pass


@dataclass(frozen=True)
class Options:
    """How to encode. A format ignores those that mean nothing to it."""

    at_most_one: str = "auto"
    counting: str = "auto"
    break_symmetry: bool = False
    three_sat: bool = False
    shuffle: int | None = None
    simplify: bool = True
    cubes: int = 256
    old_wcnf: bool = False


@dataclass(frozen=True)
class Answer:
    """What an outside solver said. Nothing in it is trusted yet."""

    solutions: Sequence[Ints] = ()  # each one's true facts, with the cheapest last
    unsolvable: bool = False
    misfit: str | None = None  # why it cannot be an answer to this encoding
    optimal: bool = False  # the last solution
    is_cut: bool = False  # a listing that breaks off


class Encoding:
    """A model in some file format."""

    warnings: Sequence[str] = ()

    def chunks(self) -> Iterator[bytes]:
        raise NotImplementedError

    def read(self, answer: Source) -> Answer:
        raise error("this format has no way to read answers")

    def sizes(self) -> dict[str, dict[str, int]]:
        """For each rule, how much of each thing it takes."""
        return {}


class Backend:
    """An engine overrides `open`, and a file format overrides `encode`."""

    takes: Takes = frozenset()  # kinds of constraint to keep whole; the others become rows
    projects = False  # it ignores hidden facts itself, when it lists or counts
    passes: Sequence[Pass] = FOR_ENGINES  # to run before `encode`

    def open(self, model: FlatModel) -> Solver:
        raise error("this back end writes files and cannot search", help="use it with `--to`")

    def encode(self, model: FlatModel, options: Options) -> Encoding:
        raise error("this back end searches and writes no files", help="use it with `--backend`")


def comment_text(text: str, longest: int = 200) -> str:
    """Users' words, kept to one short line."""
    return shortened(printable(text), longest)


def heading(model: FlatModel, options: Options, has_costs: bool = False) -> list[str]:
    """The comments that start every file."""
    changed = {name: v for name, v in vars(options).items() if v != getattr(Options(), name)}
    flags = [
        f"--{'no-' * (value is False)}{name.replace('_', '-')}"
        + f" {value}" * (not isinstance(value, bool))
        for name, value in changed.items()
    ]
    lines = [*model.labels.heading, f"options: {' '.join(flags) or 'none'}"]
    if model.cost and not has_costs:
        lines.append("the objective is left out: this file holds every feasible solution")
    return [comment_text(line) for line in lines]
