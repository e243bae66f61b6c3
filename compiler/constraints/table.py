"""`in`: a row of values is one of those listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.comparison import check_alike, is_narrow
from puzzlec.compiler.constraints.dictionary_order import in_order
from puzzlec.compiler.constraints.equality import equality
from puzzlec.compiler.constraints.identity import Named
from puzzlec.compiler.constraints.logic import conjunction, disjunction, negation
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.select import select
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    Array,
    Choices,
    Computed,
    Fault,
    PieceName,
    Value,
    as_items,
    as_list,
    as_operand,
    as_rule,
    as_scalar,
    is_cell,
    unguarded,
    written,
)
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.lowering import truth_tables
from puzzlec.compiler.lowering.builder import Builder, Clauses
from puzzlec.compiler.lowering.keeping import Flattened
from puzzlec.compiler.lowering.numbers import Cases, Number, Numbers
from puzzlec.compiler.lowering.truth_tables import TruthTable
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.vectors import Cell
from puzzlec.compiler.term_keys import TermKeys, bag
from puzzlec.compiler.terms import Copy, Operand, Scalar, Term, kind_of

Row: TypeAlias = tuple[Scalar, ...]


@dataclass(eq=False)
class Table(Term):
    operands: tuple[Operand, ...]
    rows: frozenset[Row]

    def value(self, judge: Judge) -> bool:
        return tuple(judge.values(self.operands)) in self.rows

    def key(self, keys: TermKeys) -> Hashable:
        columns = list(map(keys.key, self.operands))
        rows = frozenset(bag(zip(columns, map(keys.key, row))) for row in self.rows)
        return rows, bag(columns)

    def _coded_rows(self, lowering: Lowering) -> list[tuple[int, ...]]:
        return sorted({tuple(map(lowering.code, row)) for row in sorted(self.rows)})

    def _truth_table(self, lowering: Lowering) -> TruthTable | None:
        """If its operands are a few rules, or one short count."""
        first, *others = self.operands
        if all(kind_of(operand) == "bool" for operand in self.operands):
            if len(self.operands) > truth_tables.WIDEST:
                return None
            return TruthTable.of_rows(list(map(lowering.literal, self.operands)), self.rows)
        if others or not isinstance(first, Term):
            return None
        literals = first.counted_literals(lowering)
        if literals is None or len(literals) > truth_tables.WIDEST:
            return None
        return TruthTable.of_count(literals, frozenset([total for (total,) in self.rows]))

    def clauses(self, lowering: Lowering, holds: bool) -> Clauses | None:
        if table := self._truth_table(lowering):
            return table.few_clauses(holds)
        first, *others = self.operands
        if others or not is_narrow(first):
            return None
        literals = lowering.values_of(first).items()
        return [[literal for value, literal in literals if ((value,) in self.rows) == holds]]

    def literal(self, lowering: Lowering) -> int:
        table = self._truth_table(lowering)
        if table and (gate := table.gate(lowering.builder)) is not None:
            return gate
        operands, defined = lowering.numbers_of(self.operands)
        listed = _is_listed(lowering.numbers, operands, self._coded_rows(lowering))
        return lowering.builder.all([defined, listed])

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if not holds:
            return False
        numbers, builder = lowering.numbers, lowering.builder
        # Helpers would take about two clauses for each value in the table.
        most_clauses = max(truth_tables.MOST_CLAUSES, 2 * len(self.rows) * len(self.operands))
        if (table := self._truth_table(lowering)) and table.clause_count() <= most_clauses:
            builder.clauses(table.clauses())
            return True
        if len(self.operands) == 1 and is_narrow(self.operands[0]):
            return False
        operands, defined = lowering.numbers_of(self.operands)
        builder.clause([defined])
        rows = self._coded_rows(lowering)
        if len(operands) == 1 or (columns := numbers.cases_of_all(operands)) is None:
            builder.clause([_is_listed(numbers, operands, rows)])
            return True
        live = [row for row in rows if all(value in cases for value, cases in zip(row, columns))]
        if len(columns) == 2:
            _require_partners(builder, columns, live)
        else:
            _require_one_row(builder, columns, live)
        return True

    def flattened(self, lowering: Lowering) -> Flattened:
        operands, defined = lowering.keeper.linears(self.operands)
        return Flattened(Table(tuple(operands), frozenset(self._coded_rows(lowering))), defined)


def _is_listed(
    numbers: Numbers, operands: Sequence[Number], rows: Sequence[tuple[int, ...]]
) -> int:
    if len(operands) == 1:
        return numbers.member(operands[0], {row[0] for row in rows})
    builder = numbers.builder
    matches = [builder.all(list(map(numbers.equals, operands, row))) for row in rows]
    return builder.any_exclusive(matches)


def _require_partners(
    builder: Builder, columns: Sequence[Cases], rows: Sequence[tuple[int, ...]]
) -> None:
    """With two columns, each value needs one of the values that it is listed with."""
    for own, other in ((0, 1), (1, 0)):
        partners = defaultdict(list)
        for row in rows:
            partners[row[own]].append(columns[other][row[other]])
        for value, literal in columns[own].items():
            builder.clause([negated(literal), *partners[value]])


def _require_one_row(
    builder: Builder, columns: Sequence[Cases], rows: Sequence[tuple[int, ...]]
) -> None:
    picks = builder.one_of(len(rows))
    for place, cases in enumerate(columns):
        supports = defaultdict(list)
        for pick, row in zip(picks, rows):
            supports[row[place]].append(pick)
        for value, literal in cases.items():
            builder.count([negated(literal), *supports[value]], 1, 1)


class Membership:
    """`in`, at one place in a spec. A loop mostly brings it the same list, which it reads once."""

    def __init__(self) -> None:
        self._listing = _Listing(())

    def rule(self, subject: Value, collection: Value) -> Operand:
        if isinstance(collection, Shape) and is_cell(subject):
            return _is_in_shape(subject, collection)
        if isinstance(collection, Computed) and (rule := collection.contains(subject)) is not None:
            return rule
        if isinstance(collection, Choices):
            cases = {key: self.rule(subject, case) for key, case in collection.cases.items()}
            return as_rule(select(collection.index, cases))
        if isinstance(subject, Copy) and not isinstance(collection, Array):
            items = as_items(collection)
            if all(isinstance(item, PieceName) for item in items):
                return Named(subject, frozenset(name for item in items for name in item.names))
        if isinstance(collection, range) and not isinstance(subject, (tuple, str)):
            above = in_order("<=", collection.start, subject)
            return conjunction([above, in_order("<", subject, collection.stop)])
        if isinstance(collection, range):
            collection = collection[:1]  # no number equals it, and one shows a slip as well as all
        items = as_items(collection)
        if items is not self._listing.items:
            self._listing = _Listing(items)
        return self._listing.holds(subject)


def _is_in_shape(cell: Cell, shape: Shape) -> bool:
    if cell in shape.cells:
        return True
    if len(example := next(iter(shape.cells), cell)) != len(cell):
        raise Fault(f"{written(cell)} cannot be in a shape of cells like {written(example)}")
    return False


def _is_numeric(value: Value) -> bool:
    """Whether it is made only of fixed numbers, so that Python's `==` is the language's."""
    if isinstance(value, tuple):
        return is_cell(value) or all(map(_is_numeric, value))
    return isinstance(value, int)


class _Listing:
    def __init__(self, items: Sequence[Value]) -> None:
        self.items = items
        self._numeric = frozenset(items) if all(map(_is_numeric, items)) else None
        self._tables: dict[Hashable, frozenset[Row] | None] = {}

    def holds(self, subject: Value) -> Operand:
        if self._numeric is not None and _is_numeric(subject):
            return subject in self._numeric
        if (table := self._table(subject)) is not None:
            return table
        return disjunction(
            negation(for_every(guard, equality(subject, item, equal=False)))
            if guard is not ALWAYS
            else equality(subject, item)
            for guard, item in map(unguarded, self.items)
        )

    def _table(self, subject: Value) -> Table | None:
        """None unless the subject is open and the items are fixed."""
        is_row = isinstance(subject, (tuple, list))
        parts = subject if is_row else [subject]
        if not any(isinstance(part, Term) for part in parts):
            return None
        try:
            operands = tuple(map(as_operand, parts))
        except Fault:
            return None
        form = is_row, *map(kind_of, operands)
        if form not in self._tables:
            self._tables[form] = self._rows(operands, is_row)
        rows = self._tables[form]
        return None if rows is None else Table(operands, rows)

    def _rows(self, operands: Sequence[Operand], is_row: bool) -> frozenset[Row] | None:
        try:
            rows = [tuple(map(as_scalar, as_list(x) if is_row else [x])) for x in self.items]
        except Fault:
            return None
        for row in rows:
            if len(row) != len(operands):
                raise Fault(f"the row {written(row)} should have {len(operands)} values")
        for operand, column in zip(operands, zip(*rows)):
            check_alike([operand, *column])
        return frozenset(rows)
