"""Works out, for all placements at once, the terms that one copy's name and cells settle."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.space.placements import Placements
from puzzlec.compiler.terms import Copy, CopyTerm, Operand, Scalar, Term

_SMALL = 1 << 20  # larger numbers take the general path, where they cannot overflow


@dataclass(frozen=True)
class Static:
    copy: Copy | None  # None for a constant
    values: Ints  # for each placement; a rule gives 0 or 1


class Statics:
    def __init__(self, placements: Placements) -> None:
        self.placements = placements
        self.space = placements.space
        self._known: dict[Term, Static | None] = {}

    def of(self, term: Operand) -> Static | None:
        if not isinstance(term, Term):
            if not is_small(term):
                return None
            return Static(None, np.full(len(self.placements), term, np.int64))
        if term not in self._known:
            self._known[term] = self._work_out(term) if term.has_static_form else None
        return self._known[term]

    def _work_out(self, term: Term) -> Static | None:
        if isinstance(term, CopyTerm):
            return Static(term.copy, np.asarray(term.per_placement(self, ()), np.int64))
        found = []
        for operand in term.operands:
            if (static := self.of(operand)) is None:
                return None
            found.append(static)
        copies = {static.copy for static in found} - {None}
        if len(copies) != 1:
            return None
        operands = [static.values for static in found]
        values = np.asarray(term.per_placement(self, operands), np.int64)
        return Static(copies.pop(), values) if np.abs(values).max(initial=0) < _SMALL else None


def is_small(value: Scalar) -> bool:
    return isinstance(value, int) and abs(value) < _SMALL
