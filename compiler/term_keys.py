"""Canonical keys for terms. Terms with one key mean the same; the converse need not hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from puzzlec.compiler import terms as t


def conjuncts(condition: t.Operand) -> Iterator[t.Operand]:
    """The parts of a rule that must each hold."""
    if isinstance(condition, t.Junction) and condition.is_and:
        yield from condition.operands
    elif condition is not True:
        yield condition


def _bag(keys: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(keys).items())


def _chained(term: t.Arithmetic) -> Iterator[t.Operand]:
    """The operands of an associative function, however they are bracketed."""
    pending = list(term.operands)
    for opened, operand in enumerate(pending):
        same = isinstance(operand, t.Arithmetic) and operand.function == term.function
        # Shared terms can stand for a chain of exponential length.
        if same and isinstance(operand, t.Arithmetic) and opened < 200:
            pending += operand.operands
        else:
            yield operand


class TermKeys:
    """Keys ignore the order of commutative operands. Those of one numbering can be compared."""

    def __init__(self, numbering: dict[Hashable, int]) -> None:
        self.numbering = numbering
        self.bound: dict[t.Copy, tuple[int, frozenset[str]]] = {}  # depth and names
        self.known: dict[t.Term, int] = {}

    def key(self, term: t.Operand) -> Hashable:
        if not isinstance(term, t.Term):
            return "constant", self._constant(term)
        if term not in self.known:
            self.known[term] = self.numbering.setdefault(self._form(term), len(self.numbering))
        return self.known[term]

    # A subclass may rename the leaves.

    def _constant(self, value: t.Scalar) -> t.Scalar:
        return value

    def _variable(self, variable: t.Variable) -> Hashable:
        return "variable", variable.name

    def _cell(self, cell: t.Scalar) -> t.Scalar:
        return cell

    def _names(self, names: frozenset[str]) -> frozenset[str]:
        return names

    def _form(self, term: t.Term) -> Hashable:
        key = self.key
        match term:
            case t.Variable():
                return self._variable(term)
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
            case t.Arithmetic("*" | "min" | "max" as function):
                return function, _bag(map(key, _chained(term)))
            case t.Arithmetic(function, operands):
                return function, tuple(map(key, operands))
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
            case t.Named(copy, names):
                return "named", self.bound[copy][0], self._names(names)
            case t.Size(copy):
                return "size", self.bound[copy][0]
            case t.Touches(copy, edge):
                return "touches", self.bound[copy][0], edge
            case t.Overlaps(copy, relation, cells):
                return relation, self.bound[copy][0], frozenset(map(self._cell, cells))
            case t.Symmetric(turn):
                return "symmetric", turn
        raise NotImplementedError(term)
