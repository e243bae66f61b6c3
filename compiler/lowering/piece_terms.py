"""Lowers the terms that speak of pieces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler import terms as t
from puzzlec.compiler.flat.model import FALSE, TRUE
from puzzlec.compiler.lowering.contacts import Contacts
from puzzlec.compiler.lowering.nonlinear import Nonlinear
from puzzlec.compiler.lowering.numbers import Number, Part
from puzzlec.compiler.lowering.packing import Packing, used
from puzzlec.compiler.packing.statics import Static, Statics


class Host(Protocol):
    """Lowers any term. `known` is what it has lowered under the present binding of copies."""

    nonlinear: Nonlinear
    known: dict[t.Term, Number | int]

    def literal(self, term: t.Operand) -> int: ...

    def number(self, term: t.Operand) -> Number: ...


class PieceTerms:
    """A copy is bound to a *slot*: placements of which a solution uses at most one."""

    def __init__(self, host: Host, packing: Packing) -> None:
        self.host, self.packing, self.builder = host, packing, packing.builder
        self.placements = packing.placements
        self.statics = Statics(self.placements)
        self.contacts = Contacts(packing)
        self.numbers = host.nonlinear.numbers
        self.bound: dict[t.Copy, Ints] = {}
        self._turns = 1  # of all the loops over slots that are under way

    def bound_static(self, term: t.Term) -> Number | None:
        static = self.statics.of(term) if self.bound else None
        if static is None or static.copy is None:
            return None
        slot = self.bound[static.copy]
        values = static.values[slot]
        if values.min() == values.max():
            return Number((), int(values[0]))
        return Number((self._part(slot, values),))

    def _is_always_filled(self, slot: Ints) -> bool:
        number = self.placements.by_piece.owners[slot[0]]
        is_whole = len(slot) == self.placements.by_piece.lengths[number]
        return bool(is_whole and self.placements.pieces[number].least)

    def _part(self, slot: Ints, values: Ints) -> Part:
        literals = tuple(used(slot).tolist())
        return Part(literals, tuple(values.tolist()), self._is_always_filled(slot))

    def _own_static(self, term: t.Operand, copy: t.Copy) -> Static | None:
        static = self.statics.of(term)
        return static if static and static.copy in (None, copy) else None

    def _each_slot(self, copy: t.Copy, subjects: Bools) -> Iterator[int]:
        """Binds the copy to each slot in turn, and gives the literal that says it is there."""
        outer, outer_turns = self.host.known, self._turns
        slots = self.contacts.slots(subjects)
        self._turns *= len(slots)
        if self.bound:
            limits.STEPS.check(self._turns)
        for slot in slots:
            self.bound[copy], self.host.known = slot, {}
            always = self._is_always_filled(slot)
            yield TRUE if always else self.builder.any_exclusive(used(slot).tolist())
        self.bound.pop(copy, None)
        self.host.known, self._turns = outer, outer_turns

    def _any_used(self, chosen: Bools) -> int:
        placements = np.flatnonzero(chosen)
        owners = set(self.placements.by_piece.owners[placements].tolist())
        if len(owners) == 1 and self.placements.pieces[owners.pop()].most == 1:
            return self.builder.any_exclusive(used(placements).tolist())
        return self.builder.any(used(placements).tolist())

    def total(self, term: t.OverPieces) -> Number:
        subjects = self.placements.named(term.names)
        if static := self._own_static(term.body, term.copy):
            parts = (
                self._part(slot, static.values[slot]) for slot in self.contacts.slots(subjects)
            )
            return self.numbers.total([(1, Number(tuple(parts)))])
        addends = []
        for there in self._each_slot(term.copy, subjects):
            number = self.host.number(term.body)
            if there != TRUE:
                number = self.host.nonlinear.chosen(((there, number), (there ^ 1, Number())))
            addends.append((1, number))
        return self.numbers.total(addends)

    def literal(self, term: t.Term) -> int:
        match term:
            case t.OverPieces(copy, names, body):
                subjects = self.placements.named(names)
                if static := self._own_static(body, copy):
                    return self._any_used(subjects & (static.values == 0)) ^ 1
                slots = self._each_slot(copy, subjects)
                return self.builder.all(
                    [self.builder.any([x ^ 1, self.host.literal(body)]) for x in slots]
                )
            case t.Contact(copy, other, by_point):
                if isinstance(other, t.Copy):
                    targets = np.zeros(len(self.placements), np.bool_)
                    targets[self.bound[other]] = True
                else:
                    targets = self.placements.named(other)
                return self.contacts.touching(self.bound[copy], targets, by_point)
            case t.SameCopy(copy, other):
                return self._same(self.bound[copy], self.bound[other])
            case t.Filled(cell):
                return self.packing.filled([cell])[0]
            case t.NoMeeting(count, corners):
                rows, lows, highs = self.packing.meetings(count, corners)
                holds = []
                for row, low, high in zip(rows.lists(), lows.tolist(), highs.tolist()):
                    tally = Number.of_flags((literal, 1) for literal in row)
                    at_least = self.numbers.at_least
                    holds += [at_least(tally, low), at_least(tally, high + 1) ^ 1]
                return self.builder.all(holds)
        raise NotImplementedError(term)

    def _same(self, first: Ints, second: Ints) -> int:
        owners = self.placements.by_piece.owners
        if owners[first[0]] != owners[second[0]]:
            return FALSE
        return int(self.placements.pieces[owners[first[0]]].most == 1 or first[0] == second[0])

    def require_of_each(self, copy: t.Copy, subjects: Bools, body: t.Operand) -> None:
        named = self.placements.named
        if static := self._own_static(body, copy):
            self.builder.count(used(np.flatnonzero(subjects & (static.values == 0))).tolist(), 0, 0)
            return
        match body:
            case t.Junction(True, operands):
                for operand in operands:
                    self.require_of_each(copy, subjects, operand)
                return
            case t.Not(t.Junction(is_and, operands)):
                opposites = tuple(x.operand if isinstance(x, t.Not) else t.Not(x) for x in operands)
                return self.require_of_each(copy, subjects, t.Junction(not is_and, opposites))
            case t.Junction(False, operands):
                excuses = {x: static for x in operands if (static := self._own_static(x, copy))}
                if len(rest := [x for x in operands if x not in excuses]) == 1:
                    excused = np.any([static.values for static in excuses.values()], axis=0)
                    return self.require_of_each(copy, subjects & ~excused, rest[0])
            case t.Contact(_, frozenset() as names, by_point):
                return self.contacts.require_touching(subjects, named(names), by_point)
            case t.Not(t.Contact(_, frozenset() as names, by_point)):
                return self.contacts.separate(subjects, named(names), by_point)
        for there in self._each_slot(copy, subjects):
            self.builder.clause([there ^ 1, self.host.literal(body)])
