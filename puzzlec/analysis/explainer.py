"""Works out an Explanation, by putting side questions to the engines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from time import monotonic

import numpy as np

from puzzlec.analysis.clues import Clue, clues_of, minimal_conflict
from puzzlec.analysis.explanation import Explanation
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.compiler.definition import Arrangement, Definition
from puzzlec.compiler.facts import is_wide
from puzzlec.compiler.flat.model import NO_ORIGIN, Counts, FlatModel
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified
from puzzlec.compiler.lowering.rules import lower
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.pieces import Freedom, orientations
from puzzlec.solution import Solution, Timeout
from puzzlec.solving.driver import Driver
from puzzlec.solving.inquiry import Inquiry
from puzzlec.solving.problems import SpecProblem

_LEAST_PATIENCE = 3.0  # seconds for each side question, or ten times what the main one took


def explain(problem: SpecProblem, driver: Driver) -> Explanation:
    started, inquiry = monotonic(), Inquiry(problem, driver)
    solutions = list(islice(inquiry.solutions(distinct=False), 2))
    explainer = _Explainer(problem, driver, max(_LEAST_PATIENCE, 10 * (monotonic() - started)))
    if not solutions:
        found = explainer.unsolvable()
    else:
        found = (
            explainer.unique(solutions[0]) if len(solutions) == 1 else explainer.several(solutions)
        )
    return replace(found, undecided=explainer.undecided)


class _Explainer:
    def __init__(self, problem: SpecProblem, driver: Driver, patience: float) -> None:
        self.problem, self.puzzle, self.facts = problem, problem.definition, problem.facts
        self.driver, self.patience = driver, patience
        self.clues = clues_of(self.puzzle)
        self.undecided = 0

    def _is_solvable(self, model: FlatModel) -> bool | None:
        hurried = copy(self.driver)
        hurried.deadline = min(self.driver.deadline, monotonic() + self.patience)
        try:
            return hurried.first(simplified(model)) is not None
        except Timeout:
            if monotonic() >= self.driver.deadline:
                raise
            self.undecided += 1
            return None

    def _with_only(self, clues: Sequence[Clue]) -> FlatModel:
        rules = tuple(rule for clue in clues for rule in clue.rules)
        return lower(self.facts.for_rules(replace(self.facts.puzzle, rules=rules)))

    def unsolvable(self) -> Explanation:
        conflict: Sequence[Clue] = ()
        if not self.problem.refutation and self.clues:
            conflict = minimal_conflict(
                self.clues, lambda clues: self._is_solvable(self._with_only(clues)) is False
            )
        changes = [
            change
            for change, relaxed in self._relaxations()
            if not (other := SpecProblem(relaxed)).refutation and self._is_solvable(other.lowered)
        ]
        return Explanation("unsolvable", self.puzzle, self.problem.refutation, conflict, changes)

    def _relaxations(self) -> Iterator[tuple[str, Definition]]:
        puzzle, space = self.puzzle, self.puzzle.space
        if not puzzle.pieces or not space:
            return
        before = [piece.orientations for piece in puzzle.pieces]
        freedoms: dict[Freedom, str] = {"one-sided": "turned", "free": "flipped"}
        for freedom, verb in freedoms.items():
            after = [
                p.orientations | orientations(space.grid, p.shape, freedom) for p in puzzle.pieces
            ]
            if after != before:
                pieces = tuple(
                    replace(p, orientations=poses) for p, poses in zip(puzzle.pieces, after)
                )
                yield f"pieces may be {verb}", replace(puzzle, pieces=pieces)
            before = after
        if space.grid.can_cross and not puzzle.crossings:
            yield "sticks may cross (`crossings allowed`)", replace(puzzle, crossings=True)
        needed = sum(piece.least * len(piece.shape) for piece in puzzle.pieces)
        if not puzzle.partial and all(p.least for p in puzzle.pieces) and needed < len(space.cells):
            yield "cells may stay empty (`cover partial`)", replace(puzzle, partial=True)

    def _empty_cells(self, solution: Solution) -> frozenset[Cell]:
        cells = (
            self.puzzle.space.region.cells
            if self.puzzle.space and self.puzzle.pieces
            else frozenset()
        )
        return cells.difference(*(placed.cells for placed in solution.pieces))

    def _unlike(
        self, model: FlatModel, known: Arrangement, empty: frozenset[Cell], best: int | None
    ) -> FlatModel:
        """Of the solutions that are as good as the best and lack something of what is known."""
        facts, literals = self.facts, []
        if self.puzzle.pieces:
            placements = facts.placements
            literals += [model.facts[placements.number_of(*placed)] ^ 1 for placed in known.pieces]
            literals += list(
                model.facts[np.flatnonzero(placements.overlap(placements.space.mask(empty)))]
            )
        for variable, own in facts.of_variable.items():
            if variable.name in known.variables:
                place = variable.domain.index(known.variables[variable.name])
                if is_wide(variable):
                    literals += [
                        model.facts[fact] ^ place >> bit & 1 for bit, fact in enumerate(own)
                    ]
                else:
                    literals.append(model.facts[own[place]] ^ 1)
        clause = Ragged.of_table(ints(literals)[None])
        model = model.adding(Counts.plain(clause, 1, len(literals), NO_ORIGIN))
        return (
            model.costing_at_most(model.cost.sign * best)
            if model.cost and best is not None
            else model
        )

    def unique(self, solution: Solution) -> Explanation:
        known, empty = solution.arrangement, self._empty_cells(solution)

        def is_redundant(clue: Clue) -> bool:
            model = self._with_only([other for other in self.clues if other is not clue])
            return self._is_solvable(self._unlike(model, known, empty, solution.objective)) is False

        redundant = list(filter(is_redundant, self.clues))
        return Explanation(
            "unique", self.puzzle, redundant=redundant, shared=known, empty_cells=empty
        )

    def several(self, solutions: list[Solution]) -> Explanation:
        known, empty = solutions[0].arrangement, self._empty_cells(solutions[0])
        other = solutions[1]
        while True:
            values = {k: v for k, v in known.variables.items() if other.variables[k] == v}
            known = Arrangement(tuple(sorted(set(known.pieces) & set(other.pieces))), values)
            empty &= self._empty_cells(other)
            model = self._unlike(self.problem.model, known, empty, other.objective)
            if (facts := self.driver.first(simplified(model, AFTER_ADDING))) is None:
                return Explanation("several", self.puzzle, shared=known, empty_cells=empty)
            other = self.problem.checked(facts)
