"""Works out, for all placements at once, the terms that one copy's name and cells settle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler import terms as t
from puzzlec.compiler.space.placements import Placements
from puzzlec.compiler.space.space import OUTSIDE

_COMPARISONS = {"==": np.equal, "!=": np.not_equal, "<=": np.less_equal, "<": np.less}
_SMALL = 1 << 20  # larger numbers take the general path, where they cannot overflow


@dataclass(frozen=True)
class Static:
    copy: t.Copy | None  # None for a constant
    values: Ints  # for each placement; a rule gives 0 or 1


class Statics:
    def __init__(self, placements: Placements) -> None:
        self.placements = placements
        self.space = placements.space
        self._known: dict[t.Term, Static | None] = {}

    def of(self, term: t.Operand) -> Static | None:
        if not isinstance(term, t.Term):
            return Static(None, np.full(len(self.placements), term)) if _is_small(term) else None
        if term not in self._known:
            self._known[term] = self._work_out(term)
        return self._known[term]

    def _work_out(self, term: t.Term) -> Static | None:
        if isinstance(term, t.CopyTerm):
            return Static(term.copy, self._basic(term).astype(np.int64))
        found = []
        for part in _parts(term):
            if (static := self.of(part)) is None:
                return None
            found.append(static)
        copies = {static.copy for static in found} - {None}
        if len(copies) != 1:
            return None
        values = _combined(term, [static.values.astype(np.int64) for static in found])
        return Static(copies.pop(), values) if np.abs(values).max(initial=0) < _SMALL else None

    def _basic(self, term: t.CopyTerm) -> Bools | Ints:
        placements, sizes = self.placements, self.placements.cells.lengths
        match term:
            case t.Named(_, names):
                return placements.named(names)
            case t.Touches(_, edge):
                return placements.overlap(self._along(edge)) > 0
            case t.Overlaps(_, relation, cells):
                there = placements.overlap(self.space.mask(cells))
                if relation == "inside":
                    return np.equal(there, sizes)
                return (there > 0) & ((there < sizes) | (relation == "overlaps"))
        return sizes

    def _along(self, edge: str) -> Bools:
        space = self.space
        if edge in t.EXTREMES:
            axis, pick = t.EXTREMES[edge]
            places = space.coordinates[:, space.grid.axes.index(axis)]
            return np.asarray(places == pick(places.tolist()))
        open_sides: Ints = (space.sides == OUTSIDE).sum(axis=1)
        if edge == "boundary":
            return open_sides > 0
        hole_sides = np.zeros_like(open_sides)
        for hole in space.holes:
            rim = space.region.cells.intersection(space.grid.neighbours(hole))
            hole_sides[[space.numbers[cell] for cell in rim]] += 1
        return hole_sides > 0 if edge == "hole" else open_sides > hole_sides


def _is_small(value: t.Scalar) -> bool:
    return isinstance(value, int) and abs(value) < _SMALL


def _parts(term: t.Term) -> Sequence[t.Operand]:
    match term:
        case t.Not(operand):
            return [operand]
        case t.Junction(_, operands):
            return operands
        case t.Compare(_, left, right):
            return [left, right]
        case t.Sum(addends, constant) if all(map(_is_small, [constant, *dict(addends)])):
            return [addend for _, addend in addends]
        case t.Select(index, cases) if index.kind == "bool" and cases.keys() == {True, False}:
            return [index, cases[True], cases[False]]
    return []


def _combined(term: t.Term, parts: Sequence[Ints]) -> Ints:
    match term:
        case t.Not():
            values = 1 - parts[0]
        case t.Junction(is_and):
            values = np.all(parts, axis=0) if is_and else np.any(parts, axis=0)
        case t.Compare(sign):
            values = _COMPARISONS[sign](*parts)
        case t.Sum(addends, constant):
            values = constant + np.array([factor for factor, _ in addends]) @ np.array(parts)
        case _:
            values = np.where(parts[0], parts[1], parts[2])
    return np.asarray(values, np.int64)
