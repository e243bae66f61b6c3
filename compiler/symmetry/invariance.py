"""Proves that a motion of the region keeps the rules, by moving them and comparing.

Rules are compared up to the order of operands and the wording of what one placement settles. A
motion that fails here may still keep every solution; it is then merely not used to save work.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.logic import conjuncts
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.space.pieces import traded_names
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.space.space import Motion
from puzzlec.compiler.term_keys import TermKeys


def puzzle_key(puzzle: Definition, keys: TermKeys) -> Hashable:
    """Equal for two sets of keys only if they give the same rules and the same objective."""
    rules = (keys.key(part) for rule in puzzle.rules for part in conjuncts(rule.condition))
    return frozenset(rules), puzzle.objective and keys.key(puzzle.objective.value)


class Invariance:
    def __init__(self, facts: Facts) -> None:
        assert facts.puzzle.space
        self.facts, self.puzzle, self.space = facts, facts.puzzle, facts.puzzle.space
        self.statics = Statics(facts.placements) if self.puzzle.pieces else None
        self.numbering: dict[Hashable, int] = {}
        with_cells = (variable for variable in self.puzzle.variables if variable.kind == "cell")
        self.value_roles = set(map(self.puzzle.value_role, with_cells))

    @cached_property
    def _unmoved(self) -> Hashable:
        identity = _Mover(self, self.space.motions[0], np.arange(len(self.facts)))
        return puzzle_key(self.puzzle, identity)

    def holds(self, motion: Motion) -> bool:
        puzzle, images = self.puzzle, self.facts.images(motion)
        if images is None or (images == NO_IMAGE).any():
            return False
        stock = {piece.name: (piece.least, piece.most) for piece in puzzle.pieces}
        twins = traded_names(self.space.grid, puzzle.pieces, motion.turn)
        if any(stock[name] != stock[twin] for name, twin in twins.items()):
            return False
        # Cells in rules move with the variables' values, which is sound only if those move alike.
        if len(self.value_roles) > 1:
            return False
        return puzzle_key(puzzle, _Mover(self, motion, images)) == self._unmoved


class _Mover(TermKeys):
    """Gives each term a key, which is the same for terms that are the same after the motion."""

    def __init__(self, invariance: Invariance, motion: Motion, images: Ints) -> None:
        super().__init__(invariance.numbering)
        self.invariance, self.motion, self.images = invariance, motion, images
        self.moved_facts = invariance.facts, images
        self.puzzle, self.space = invariance.puzzle, invariance.space
        self.twins = traded_names(self.space.grid, self.puzzle.pieces, motion.turn)
        self.variables = self.puzzle.moved_variables(motion)
        self.places = self.puzzle.variable_motions.images(motion)
        self.value_role = next(iter(invariance.value_roles), None)

    def cell(self, cell: t.Constant) -> t.Constant:
        return self.places.of_constant(cell)

    def names(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset(self.twins[name] for name in names)

    def constant(self, value: t.Scalar) -> t.Scalar:
        return self.places.of_place(value, self.value_role) if self.value_role else value

    def variable(self, variable: t.Variable) -> Hashable:
        return self.variables[variable]

    def _form(self, term: t.Term) -> Hashable:
        statics = self.invariance.statics
        if self._bound and statics and (static := statics.of(term)) and static.copy:
            depth, names = self._bound[static.copy]
            moved = np.zeros_like(static.values)
            moved[self.images[: len(moved)]] = static.values * statics.placements.named(names)
            return "static", depth, moved.tobytes()
        if isinstance(term, t.CopyTerm):  # its plain key would not move: `top` stays `top`
            raise NotImplementedError(term)
        return super()._form(term)
