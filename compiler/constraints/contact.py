"""`X adjacent to Y` and `X near Y`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Bools
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.identity import SameCopy
from puzzlec.compiler.constraints.logic import conjunction, disjunction, negation
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.signatures import Reader
from puzzlec.compiler.evaluation.values import Guard
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, Leaf, Operand
from puzzlec.grammar import syntax


@dataclass(eq=False)
class Contact(Leaf):
    """The copy shares a side, or a point, with another: a given one, or any with these names."""

    copy: Copy
    other: Copy | frozenset[str]
    by_point: bool
    is_geometric = True

    def value(self, judge: Judge) -> bool:
        piece = judge.bound[self.copy]
        rim = piece.around if self.by_point else piece.beside
        if isinstance(self.other, Copy):
            return not rim.isdisjoint(judge.bound[self.other].cell_set)
        if len(self.other) == 1:
            (name,) = self.other
            copies = judge.copies_of.get(name, ())
            if len(copies) == 1:
                return not rim.isdisjoint(copies[0].cell_set)
        return any(owner and owner.name in self.other for owner in map(judge.owner.get, rim))

    def key(self, keys: TermKeys) -> Hashable:
        other = self.other
        whom = keys.copy(other) if isinstance(other, Copy) else keys.names(other)
        return keys.copy(self.copy), whom, self.by_point

    def literal(self, lowering: Lowering) -> int:
        placements = lowering.facts.placements
        if isinstance(self.other, Copy):
            targets = np.zeros(len(placements), np.bool_)
            targets[lowering.bound[self.other]] = True
        else:
            targets = placements.named(self.other)
        return lowering.contacts.touching(lowering.bound[self.copy], targets, self.by_point)

    def require_of_each(self, lowering: Lowering, copy: Copy, subjects: Bools, holds: bool) -> bool:
        if isinstance(self.other, Copy):
            return False
        targets = lowering.facts.placements.named(self.other)
        if holds:
            lowering.contacts.require_touching(subjects, targets, self.by_point)
        else:
            lowering.contacts.separate(subjects, targets, self.by_point)
        return True


def _predicate(world: World, node: syntax.PieceRule, copy: Copy, read: Reader) -> Operand:
    others: list[Copy | frozenset[str]] = []
    for other in node.objects:
        if other == syntax.Name(other.span, "another"):
            others.append(frozenset(world.pieces))
        else:
            others += read(other, lambda v: [v] if type(v) is Copy else world.piece_groups(v))
    by_point = node.relation.startswith("near")
    if "only" in node.relation:
        return _only(world, copy, others, by_point)
    return conjunction(Contact(copy, other, by_point) for other in others)


def _only(
    world: World, copy: Copy, others: Sequence[Copy | frozenset[str]], by_point: bool
) -> Operand:
    unlisted = frozenset(world.pieces).difference(*(o for o in others if isinstance(o, frozenset)))
    listed_copies = [other for other in others if isinstance(other, Copy)]
    if not listed_copies:
        return negation(Contact(copy, unlisted, by_point))
    neighbour = Copy()
    is_listed = disjunction(SameCopy(neighbour, other) for other in listed_copies)
    return for_every(Guard(((neighbour, unlisted),), Contact(copy, neighbour, by_point)), is_listed)


PREDICATES = {"adjacent": _predicate, "near": _predicate}
