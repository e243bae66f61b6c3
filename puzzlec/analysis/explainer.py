"""Works out an Explanation, by putting side questions to open solvers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

from puzzlec.analysis.clues import Clue, clues_of, minimal_conflict
from puzzlec.analysis.common_ground import CommonGround
from puzzlec.analysis.explanation import Explanation
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.flat.extension import Condition, Extension
from puzzlec.compiler.lowering import conditions_of
from puzzlec.compiler.space.pieces import Freedom, orientations
from puzzlec.solution import Interrupted, Solution, Stopped
from puzzlec.solving.driver import Driver
from puzzlec.solving.inquiry import Inquiry
from puzzlec.solving.problems import SpecProblem
from puzzlec.solving.searches import Outcome, Searches

# A side question may take this much work, or so many times what the main question took.
_LEAST_PATIENCE, _TIMES_THE_MAIN = 3.0, 10


def explain(problem: SpecProblem, driver: Driver) -> Explanation:
    """If it is stopped once the main question is answered, the stop carries what it has so far."""
    explainer = _Explainer(problem, driver)
    try:
        with explainer.open_solvers:
            explainer.run()
    except (Stopped, KeyboardInterrupt) as cause:
        stop = cause if isinstance(cause, Stopped) else Interrupted()
        stop.explanation = explainer.so_far
        raise stop from None
    assert explainer.so_far
    return replace(explainer.so_far, is_complete=True)


class _Explainer:
    def __init__(self, problem: SpecProblem, driver: Driver) -> None:
        self.problem, self.definition, self.driver = problem, problem.definition, driver
        self.inquiry = Inquiry(problem, driver)
        self.open_solvers = ExitStack()
        self.so_far: Explanation | None = None
        self._patience = _LEAST_PATIENCE

    def run(self) -> None:
        solutions = self.inquiry.at_most(2)
        self._patience = max(_LEAST_PATIENCE, _TIMES_THE_MAIN * self.driver.work)
        if not solutions:
            self._explain_none()
        elif len(solutions) == 1:
            self._explain_one(*solutions)
        else:
            self._explain_several(*solutions)

    def _update(self, **changes: Any) -> None:
        assert self.so_far
        self.so_far = replace(self.so_far, **changes)

    def _opened(self, problem: SpecProblem, may_test: bool = True) -> Searches:
        searches = Searches(problem, self.driver, may_test, is_series=True)
        self.open_solvers.callback(searches.close)
        return searches

    def _ask(self, searches: Searches, conditions: Sequence[Condition] = ()) -> Outcome:
        """Is there such a solution, as good as the best?"""
        outcome = searches.first(conditions, self.inquiry.most_cost, self._patience)
        if not outcome.is_decided and self.so_far:
            self._update(undecided=self.so_far.undecided + 1)
        return outcome

    @cached_property
    def _clues(self) -> dict[Clue, list[Condition]]:
        facts = self.problem.facts
        return {clue: conditions_of(facts, clue.rules) for clue in clues_of(self.definition)}

    @cached_property
    def _without_rules(self) -> Searches:
        # Generate-and-test leaves hidden variables out, and a clue may speak of them.
        return self._opened(self.problem.with_rules(()), may_test=not self.problem.has_hidden)

    def _conflict(self, clues: Sequence[Clue], *more: Condition) -> list[Clue] | None:
        """Some of these clues that leave no solution, or None unless it is shown that they do."""
        conditions = [condition for clue in clues for condition in self._clues[clue]]
        outcome = self._ask(self._without_rules, [*conditions, *more])
        if outcome.facts is not None or not outcome.is_decided:
            return None
        if outcome.core is None:
            return list(clues)
        core = set(outcome.core)
        return [clue for clue in clues if not core.isdisjoint(self._clues[clue])]

    def _explain_none(self) -> None:
        self.so_far = Explanation("unsolvable", self.definition, self.problem.refutation)
        if not self.problem.refutation:
            self._find_minimal_conflict()
        changes: list[str] = []
        for change, relaxed in _relaxations(self.definition):
            other = SpecProblem(relaxed)
            if not other.refutation and self._ask(self._opened(other)).facts is not None:
                changes = [*changes, change]
                self._update(solvable_if=changes)

    def _find_minimal_conflict(self) -> None:
        smallest = list(self._clues)

        def conflicts(clues: Sequence[Clue]) -> bool:
            nonlocal smallest
            found = self._conflict(clues)
            if found is not None and len(found) < len(smallest):
                smallest = found
                self._update(conflict=self._in_order(found))
            return found is not None

        if smallest:
            conflicts(smallest)  # a core usually rules most clues out at once
            self._update(conflict=self._in_order(minimal_conflict(smallest, conflicts)))

    def _in_order(self, clues: Sequence[Clue]) -> list[Clue]:
        return list(filter(set(clues).__contains__, self._clues))

    def _explain_one(self, solution: Solution) -> None:
        ground = CommonGround.of(self.problem.facts, solution)
        self.so_far = Explanation("unique", self.definition)
        self._update(shared=ground.arrangement, empty_cells=ground.empty_cells)
        another, clues = Extension.any_of(ground.departures), list(self._clues)
        enough = set(self._conflict(clues, another) or clues)
        redundant = {clue for clue in clues if clue not in enough}
        for clue in filter(enough.__contains__, clues):
            self._update(redundant=self._in_order(list(redundant)))
            if clue in redundant:
                continue
            without = self._conflict([other for other in clues if other is not clue], another)
            if without is not None:
                redundant.update(set(clues).difference(without))
        self._update(redundant=self._in_order(list(redundant)))

    def _explain_several(self, first: Solution, second: Solution) -> None:
        searches, ground = self._opened(self.problem), CommonGround.of(self.problem.facts, first)
        self.so_far = Explanation("several", self.definition)
        other: Solution | None = second
        is_bold = True
        while other:
            ground = ground.shared_with(other)
            self._update(shared=ground.arrangement, empty_cells=ground.empty_cells)
            facts = self._far_from(ground, searches) if is_bold else None
            if facts is None and ground.departures:
                is_bold = False
                another = [Extension.any_of(ground.departures)]
                facts = searches.first(another, self.inquiry.most_cost).facts
            other = None if facts is None else self.problem.checked(facts)

    def _far_from(self, ground: CommonGround, searches: Searches) -> list[int] | None:
        """A solution that differs in as much as it easily can, since a near one settles little."""
        wanted: Sequence[Condition] = ground.single_departures
        budget = self._patience / _TIMES_THE_MAIN**2
        while wanted and budget > 0:
            outcome = searches.first(wanted, self.inquiry.most_cost, budget)
            if outcome.facts is not None or not outcome.core:
                return outcome.facts
            budget -= outcome.work
            wanted = [condition for condition in wanted if condition != outcome.core[-1]]
        return None


def _relaxations(definition: Definition) -> Iterator[tuple[str, Definition]]:
    space, pieces = definition.space, definition.pieces
    if not pieces or not space:
        return
    before = [piece.orientations for piece in pieces]
    freedoms: dict[Freedom, str] = {"one-sided": "turned", "free": "flipped"}
    for freedom, verb in freedoms.items():
        after = [own.orientations | orientations(space.grid, own.shape, freedom) for own in pieces]
        if after != before:
            freer = tuple(replace(own, orientations=poses) for own, poses in zip(pieces, after))
            yield f"pieces may be {verb}", replace(definition, pieces=freer)
        before = after
    if space.grid.can_cross and not definition.crossings:
        yield "sticks may cross (`crossings allowed`)", replace(definition, crossings=True)
    needed = sum(piece.least * len(piece.shape) for piece in pieces)
    if not definition.partial and all(own.least for own in pieces) and needed < len(space.cells):
        yield "cells may stay empty (`cover partial`)", replace(definition, partial=True)
