"""Binds a copy to each *slot* in turn: placements of which a solution uses at most one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.flat.model import TRUE, negated
from puzzlec.compiler.lowering.numbers import Number, Summand
from puzzlec.compiler.lowering.packing import used
from puzzlec.compiler.packing.statics import Static, Statics
from puzzlec.compiler.terms import Copy, Operand, Term

if TYPE_CHECKING:
    from puzzlec.compiler.lowering.walk import Lowering


class Slots:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.builder = lowering, lowering.builder
        self.placements = lowering.facts.placements
        self.statics = Statics(self.placements)
        self._turns = 1  # of all the loops over slots that are under way

    def static_number(self, term: Term) -> Number | None:
        """The term's number, if one of the bound copies settles it."""
        static = self.statics.of(term)
        if static is None or static.copy is None:
            return None
        slot = self.lowering.bound[static.copy]
        values = static.values[slot]
        if values.min() == values.max():
            return Number((), int(values[0]))
        return Number((self.summand(slot, values),))

    def summand(self, slot: Ints, values: Ints) -> Summand:
        literals = tuple(used(slot).tolist())
        return Summand(literals, tuple(values.tolist()), self._is_always_filled(slot))

    def _is_always_filled(self, slot: Ints) -> bool:
        number = self.placements.by_piece.owners[slot[0]]
        is_whole = len(slot) == self.placements.by_piece.lengths[number]
        return bool(is_whole and self.placements.pieces[number].least)

    def own_static(self, term: Operand, copy: Copy) -> Static | None:
        """The term's value for each placement, if this copy alone settles it."""
        static = self.statics.of(term)
        return static if static and static.copy in (None, copy) else None

    def each(self, copy: Copy, subjects: Bools) -> Iterator[int]:
        """Binds the copy to each slot in turn, and gives the literal that says it is there."""
        lowering = self.lowering
        known, bound = lowering.known, lowering.bound
        outer_turns = self._turns if bound else 1
        slots = lowering.packing.slots(subjects)
        self._turns = outer_turns * len(slots)
        if bound:
            limits.STEPS.check(self._turns)
        for slot in slots:
            lowering.known, lowering.bound = {}, {**bound, copy: slot}
            always = self._is_always_filled(slot)
            yield TRUE if always else self.builder.any_exclusive(used(slot).tolist())
        lowering.known, lowering.bound, self._turns = known, bound, outer_turns

    def require_of_each(self, copy: Copy, subjects: Bools, body: Operand) -> None:
        """The body holds for each of the marked placements that is used."""
        if static := self.own_static(body, copy):
            self.builder.count(used(np.flatnonzero(subjects & (static.values == 0))).tolist(), 0, 0)
            return
        if isinstance(body, Term) and body.require_of_each(self.lowering, copy, subjects, True):
            return
        for there in self.each(copy, subjects):
            self.builder.clause([negated(there), self.lowering.literal(body)])
