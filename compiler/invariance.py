"""Proves that a motion of the region keeps the rules, by moving them and comparing.

Rules are compared up to the order of operands and the wording of what one placement settles. A
motion that fails here may still keep every solution; it is then merely not used to save work.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np

from puzzlec.compiler import terms as t
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.geometry.board import Motion
from puzzlec.compiler.geometry.pieces import traded_names
from puzzlec.compiler.geometry.placements import NO_IMAGE
from puzzlec.compiler.ragged import Ints
from puzzlec.compiler.statics import Statics


class Invariance:
    def __init__(self, facts: Facts) -> None:
        assert facts.puzzle.board
        self.facts, self.puzzle, self.board = facts, facts.puzzle, facts.puzzle.board
        self.statics = Statics(facts.placements) if self.puzzle.pieces else None
        self.numbering: dict[Hashable, int] = {}

    @cached_property
    def _unmoved(self) -> Hashable:
        return _Mover(self, self.board.motions[0], np.arange(len(self.facts))).puzzle_key()

    def holds(self, motion: Motion) -> bool:
        puzzle, images = self.puzzle, self.facts.images(motion)
        if images is None or (images == NO_IMAGE).any():
            return False
        stock = {piece.name: (piece.least, piece.most) for piece in puzzle.pieces}
        twins = traded_names(self.board.grid, puzzle.pieces, motion.turn)
        if any(stock[name] != stock[twin] for name, twin in twins.items()):
            return False
        # Cells in rules move with the variables' values, which is sound only if all of those move.
        if len({puzzle.has_cell_values(v) for v in puzzle.variables if v.kind == "cell"}) > 1:
            return False
        return _Mover(self, motion, images).puzzle_key() == self._unmoved


def _bag(keys: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(keys).items())


class _Mover:
    """Gives each term a key, which is the same for terms that are the same after the motion."""

    def __init__(self, invariance: Invariance, motion: Motion, images: Ints) -> None:
        self.invariance, self.motion, self.images = invariance, motion, images
        self.puzzle, self.board = invariance.puzzle, invariance.board
        self.twins = traded_names(self.board.grid, self.puzzle.pieces, motion.turn)
        self.variables = self.puzzle.moved_variables(motion)
        cells = self.board.cells
        self.cells: dict[t.Scalar, t.Scalar] = {
            cell: cells[image] for cell, image in zip(cells, motion.images.tolist())
        }
        self.values_move = any(map(self.puzzle.has_cell_values, self.puzzle.variables))
        self.bound: dict[t.Copy, tuple[int, frozenset[str]]] = {}  # depth and names
        self.known: dict[t.Term, int] = {}

    def puzzle_key(self) -> Hashable:
        rules: set[Hashable] = set()
        for rule in self.puzzle.rules:
            whole = rule.condition
            parts = whole.operands if isinstance(whole, t.Junction) and whole.is_and else [whole]
            rules.update(map(self.key, parts))
        return frozenset(rules), self.puzzle.objective and self.key(self.puzzle.objective.value)

    def _cell(self, cell: t.Scalar) -> t.Scalar:
        return self.cells.get(cell, cell)

    def _names(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset(self.twins[name] for name in names)

    def key(self, term: t.Operand) -> Hashable:
        if not isinstance(term, t.Term):
            return "constant", self._cell(term) if self.values_move else term
        if term not in self.known:
            numbering = self.invariance.numbering
            self.known[term] = numbering.setdefault(self._form(term), len(numbering))
        return self.known[term]

    def _form(self, term: t.Term) -> Hashable:
        key, statics = self.key, self.invariance.statics
        if self.bound and statics and (static := statics.of(term)) and static.copy:
            depth, names = self.bound[static.copy]
            moved = np.zeros_like(static.values)
            moved[self.images[: len(moved)]] = static.values * statics.placements.named(names)
            return "static", depth, moved.tobytes()
        match term:
            case t.Variable():
                return self.variables[term]
            case t.Not(operand):
                return "not", key(operand)
            case t.Junction(is_and, operands):
                return "junction", is_and, frozenset(map(key, operands))
            case t.Compare("==" | "!=" as sign, left, right):
                return sign, frozenset([key(left), key(right)])
            case t.Compare(sign, left, right):
                return sign, key(left), key(right)
            case t.Table(operands, rows):
                columns = list(map(key, operands))
                return (
                    "table",
                    frozenset(_bag(zip(columns, map(key, row))) for row in rows),
                    _bag(columns),
                )
            case t.AllDifferent(operands):
                return "different", _bag(map(key, operands))
            case t.Sum():
                return self._sum(term, 1)
            case t.Arithmetic("abs", (t.Sum() as inner,)):
                return "abs", frozenset([self._sum(inner, 1), self._sum(inner, -1)])
            case t.Arithmetic(function, operands):
                return function, (tuple if function in ("//", "%") else _bag)(map(key, operands))
            case t.Select(index, cases, kind):
                return "select", kind, key(index), _bag((key(k), key(v)) for k, v in cases.items())
        return self._piece_form(term)

    def _sum(self, term: t.Sum, sign: int) -> Hashable:
        return "sum", sign * term.constant, _bag((sign * k, self.key(x)) for k, x in term.addends)

    def _piece_form(self, term: t.Term) -> Hashable:
        match term:
            case t.OverPieces(copy, names, body, kind):
                outer, self.known = self.known, {}
                self.bound[copy] = (len(self.bound), names)
                form = "over", kind, self._names(names), self.key(body)
                del self.bound[copy]
                self.known = outer
                return form
            case t.Contact(copy, other, by_point):
                whom = self.bound[other][0] if isinstance(other, t.Copy) else self._names(other)
                return "contact", self.bound[copy][0], whom, by_point
            case t.SameCopy(copy, other):
                return "same", frozenset([self.bound[copy][0], self.bound[other][0]])
            case t.Filled(cell):
                return "filled", self._cell(cell)
            case t.Covered(cells):
                return "covered", frozenset(map(self._cell, cells))
            case t.NoMeeting(count, corners):
                return "meeting", count, corners
            case t.Symmetric(turn):
                motion = next(motion for motion in self.board.motions if motion.turn == turn)
                if (partners := self.invariance.facts.images(motion)) is None:
                    return "never"
                moved = np.where(partners == NO_IMAGE, NO_IMAGE, self.images[partners])
                pairs = np.sort(np.column_stack([self.images, moved]), axis=1)
                return "symmetric", np.unique(pairs, axis=0).tobytes()
        raise NotImplementedError(term)
