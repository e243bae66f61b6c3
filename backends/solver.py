"""What an engine is: it opens a model once, and then answers any number of queries about it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.flat.extension import Condition, Extension, extended
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified
from puzzlec.compiler.symmetry.breaking import with_symmetries

NOTHING = Ragged.of([])


class Goal(Enum):
    FIRST = "any one solution"
    LIST = "every solution, once"
    COUNT = "how many solutions there are"


@dataclass(frozen=True, eq=False)
class Query:
    goal: Goal
    conditions: Sequence[Condition] = ()  # they hold for this query only
    most_cost: int | None = None
    # A hint: a group of permutations of the facts that carries these solutions onto one another.
    symmetries: Ints | None = None

    def applied_to(self, model: FlatModel) -> FlatModel:
        """A model of just the solutions that are asked about."""
        narrowed = model
        if self.most_cost is not None and not model.is_refuted:
            narrowed = narrowed.costing_at_most(self.most_cost)
        if self.conditions:
            narrowed = extended(narrowed, self.conditions)
        if narrowed is not model:
            narrowed = simplified(narrowed, AFTER_ADDING)
        return narrowed if self.symmetries is None else with_symmetries(narrowed, self.symmetries)


class Resources(NamedTuple):
    jobs: int = 1
    announce: Callable[[str], None] = lambda message: None  # tells the user of a one-off delay
    check_time: Callable[[], None] = lambda: None  # raises once the time is up


class WrongAnswer(PuzzleError):
    """An engine gave something that is not a solution."""


class Unavailable(PuzzleError):
    """A method cannot run here. A race goes on without it, if it has another."""


class Outlook(NamedTuple):
    share_done: float
    work_left: float
    solutions: float  # in all


class Run:
    """One query being answered, in steps short enough that it can be stopped or raced.

    `work` is in nominal seconds of one core. It is counted and never timed, so that the same
    query always takes the same steps.
    """

    finished = False
    total = 0  # solutions; until finished, a lower bound
    work = 0.0
    # If there is no solution and the engine can tell: some conditions that suffice for that.
    core: Sequence[Condition] | None = None

    def step(self) -> Ragged:
        """Works a little. Gives each new solution's true facts, which it may skip if counting."""
        raise NotImplementedError

    def outlook(self) -> Outlook | None:
        """A rough forecast, if there is one."""
        return None

    def close(self) -> None:
        pass


class Refuted(Run):
    """The run of a query that is seen to have no solution before any search."""

    def step(self) -> Ragged:
        self.finished = True
        return NOTHING


class Solver:
    """An engine that cannot carry anything over searches `query.applied_to(self.model)`."""

    def __init__(self, model: FlatModel) -> None:
        self.model = model

    def add(self, extension: Extension) -> None:
        """Adds rows for all later queries."""
        self.model = simplified(extended(self.model, [extension]), AFTER_ADDING)

    def start(self, query: Query, resources: Resources) -> Run:
        raise NotImplementedError

    def close(self) -> None:
        pass
