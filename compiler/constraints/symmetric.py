"""`solution symmetric under` a motion. Hidden variables are no part of the solution."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.diagnostics import error, suggestion, warning
from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.space.grids import Turn
from puzzlec.compiler.space.pieces import traded_names
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Leaf, Operand
from puzzlec.grammar import syntax


@dataclass(eq=False)
class Symmetric(Leaf):
    turn: Turn
    is_geometric = True

    def value(self, judge: Judge) -> bool:
        puzzle, space = judge.checker.puzzle, judge.checker.space
        motion = next((motion for motion in space.motions if motion.turn == self.turn), None)
        if motion is None:
            return False
        judge.checker.evaluations += len(space.cells) + len(puzzle.variables)
        image = dict(zip(space.cells, (space.cells[number] for number in motion.images.tolist())))
        names = traded_names(space.grid, puzzle.pieces, self.turn)
        placed = {(piece.name, piece.cell_set) for piece in judge.pieces}
        moved = {(names[name], frozenset(image[cell] for cell in own)) for name, own in placed}
        return moved == placed and all(
            target is not None
            and judge.value(target) == puzzle.moved_value(motion, variable, judge.value(variable))
            for variable, target in puzzle.moved_variables(motion).items()
            if not variable.is_hidden
        )

    def key(self, keys: TermKeys) -> Hashable:
        if keys.moved_facts is None:
            return self.turn
        facts, images = keys.moved_facts
        if (partners := self._partners(facts)) is None:
            return "never"
        moved = np.where(partners == NO_IMAGE, NO_IMAGE, images[partners])
        pairs = np.sort(np.column_stack([images[: len(partners)], moved]), axis=1)
        return np.unique(pairs, axis=0).tobytes()

    def literal(self, lowering: Lowering) -> int:
        builder, pairs = lowering.builder, self._equal_literals(lowering).tolist()
        return negated(builder.any([builder.all([own, negated(twin)]) for own, twin in pairs]))

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            own, twins = self._equal_literals(lowering).T
            lowering.builder.counts(Ragged.of_table(np.column_stack([own, negated(twins)])), 1, 1)
        return holds

    def _partners(self, facts: Facts) -> Ints | None:
        """The image of each shown fact."""
        assert facts.puzzle.space
        motion = next(motion for motion in facts.puzzle.space.motions if motion.turn == self.turn)
        images = facts.images(motion)
        return None if images is None else images[: facts.shown_count]

    def _equal_literals(self, lowering: Lowering) -> Ints:
        """Pairs of literals that are equal in a symmetric solution."""
        if (partners := self._partners(lowering.facts)) is None:
            return np.array([[TRUE, FALSE]])
        literals = lowering.fact_literals
        twins = np.where(partners == NO_IMAGE, FALSE, literals[partners])
        return np.column_stack([literals[: len(partners)], twins])


def symmetric(world: World, node: syntax.Symmetric) -> Operand:
    world.need_grid()
    turns, name = world.grid.named_turns, node.motion.name
    if name not in turns:
        help = suggestion(name, turns) or f"it has: {', '.join(turns)}"
        raise error(f"the {world.grid.name} grid has no motion `{name}`", node.motion.span, help)
    if world.space.motion(turns[name]) is None:
        message = f"the region itself is not symmetric under {name}, so no solution is"
        world.warnings.append(warning(message, node.span))
        return False
    return Symmetric(turns[name])
