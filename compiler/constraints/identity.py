"""Which piece a placed copy is, and how large."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from puzzlec.basics.ragged import Bools, Ints
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.flat.model import FALSE, TRUE
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.packing.statics import Statics
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Copy, CopyTerm, Kind, Leaf


@dataclass(eq=False)
class Named(CopyTerm):
    names: frozenset[str]

    def value(self, judge: Judge) -> bool:
        return judge.bound[self.copy].name in self.names

    def key(self, keys: TermKeys) -> Hashable:
        return keys.copy(self.copy), keys.names(self.names)

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Bools:
        return statics.placements.named(self.names)


@dataclass(eq=False)
class Size(CopyTerm):
    kind: Kind = "number"

    def value(self, judge: Judge) -> int:
        return len(judge.bound[self.copy].cells)

    def key(self, keys: TermKeys) -> Hashable:
        return keys.copy(self.copy)

    def per_placement(self, statics: Statics, operands: Sequence[Ints]) -> Ints:
        return statics.placements.cells.lengths


@dataclass(eq=False)
class SameCopy(Leaf):
    copy: Copy
    other: Copy
    is_geometric = True

    def value(self, judge: Judge) -> bool:
        return judge.bound[self.copy] is judge.bound[self.other]

    def key(self, keys: TermKeys) -> Hashable:
        return frozenset([keys.copy(self.copy), keys.copy(self.other)])

    def literal(self, lowering: Lowering) -> int:
        placements = lowering.facts.placements
        first, second = lowering.bound[self.copy][0], lowering.bound[self.other][0]
        piece = placements.by_piece.owners[first]
        if piece != placements.by_piece.owners[second]:
            return FALSE
        return TRUE if placements.pieces[piece].most == 1 or first == second else FALSE
