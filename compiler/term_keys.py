"""Canonical keys for terms. Terms with one key mean the same; the converse need not hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from puzzlec.compiler.terms import Constant, Copy, Operand, Scalar, Term, Variable

if TYPE_CHECKING:
    from puzzlec.basics.ragged import Ints
    from puzzlec.compiler.facts import Facts


def bag(keys: Iterable[Hashable]) -> Hashable:
    """The keys in any order."""
    return frozenset(Counter(keys).items())


class TermKeys:
    """Keys ignore the order of commutative operands. Those of one numbering can be compared."""

    # For keys that are taken after a motion: the facts, and where it takes each.
    moved_facts: tuple[Facts, Ints] | None = None

    def __init__(self, numbering: dict[Hashable, int]) -> None:
        self._numbering = numbering
        self._bound: dict[Copy, tuple[int, frozenset[str]]] = {}  # depth and names
        self._depth = 0
        self._known: dict[Term, int] = {}

    def key(self, term: Operand) -> Hashable:
        if not isinstance(term, Term):
            return "constant", self.constant(term)
        if term not in self._known:
            self._known[term] = self._numbering.setdefault(self._form(term), len(self._numbering))
        return self._known[term]

    def _form(self, term: Term) -> Hashable:
        kind: type = type(term)
        return kind, term.key(self)

    def key_binding(self, copy: Copy, names: frozenset[str], body: Operand) -> Hashable:
        """The body's key, where the copy stands for the pieces with these names."""
        outer = self._known, self._bound, self._depth
        self._known, self._bound = {}, {**self._bound, copy: (self._depth, names)}
        self._depth += 1
        key = self.key(body)
        self._known, self._bound, self._depth = outer
        return key

    def copy(self, copy: Copy) -> Hashable:
        return self._bound[copy][0]

    # A subclass may move the leaves, so every term's key must pass its own through these.

    def constant(self, value: Scalar) -> Scalar:
        return value

    def variable(self, variable: Variable) -> Hashable:
        return variable.name

    def cell(self, cell: Constant) -> Constant:
        """Also a Point, or a tuple that holds cells or points."""
        return cell

    def names(self, names: frozenset[str]) -> frozenset[str]:
        return names
