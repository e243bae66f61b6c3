"""`runs`: the lengths of the unbroken stretches of true values, as in a nonogram's clue."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.logic import conjunction, negation
from puzzlec.compiler.constraints.regular import START, Automaton, Move
from puzzlec.compiler.constraints.select import select
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.constraints.sum import total
from puzzlec.compiler.evaluation.values import (
    Choices,
    Computed,
    Fault,
    Value,
    as_list,
    as_number,
    as_rule,
    expected,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Operand, Term

_USAGE = "compare it with a fixed list, as in `runs(black[line]) == [3, 1]`"


def _lengths_of_runs(values: Sequence[object]) -> list[int]:
    return [len(list(run)) for is_true, run in groupby(values, bool) if is_true]


def _room_needed(lengths: Sequence[int]) -> int:
    return sum(lengths) + len(lengths) - 1


@dataclass(eq=False)
class HasRuns(Term):
    operands: tuple[Operand, ...]
    lengths: tuple[int, ...]  # at least one, and they fit

    def value(self, judge: Judge) -> bool:
        return tuple(_lengths_of_runs(judge.values(self.operands))) == self.lengths

    def key(self, keys: TermKeys) -> Hashable:
        """It means the same from either end."""
        items = tuple(map(keys.key, self.operands))
        return frozenset([(items, self.lengths), (items[::-1], self.lengths[::-1])])

    def literal(self, lowering: Lowering) -> int:
        word = [(negated(literal), literal) for literal in map(lowering.literal, self.operands)]
        return _automaton(self.lengths).accepts(lowering.builder, word)

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if holds:
            items = list(map(lowering.literal, self.operands))
            _require_runs(lowering.builder, items, self.lengths)
        return holds


def _automaton(lengths: Sequence[int]) -> Automaton:
    """A state for each item of the tightest layout. Those after a gap may read more gaps."""
    layout = [symbol for length in lengths for symbol in [1] * length + [0]]
    moves = [Move(state, symbol, state + 1) for state, symbol in enumerate(layout)]
    waiting = [START, *(move.target for move in moves if move.symbol == 0)]
    moves += [Move(state, 0, state) for state in waiting]
    return Automaton(tuple(moves), frozenset([len(layout) - 1, len(layout)]))


def _require_runs(builder: Builder, items: Sequence[int], lengths: Sequence[int]) -> None:
    """Each run lies some way past its earliest place, and no less far than the run before it.

    `shifted[n]` says that a run is shifted by n or more. The items settle every shift.
    """
    slack = len(items) - _room_needed(lengths)
    clause = builder.clause
    previous = [TRUE] + [FALSE] * (slack + 1)  # an imagined run before the first item
    earliest = 0
    for length in lengths:
        shifted = [TRUE, *builder.fresh(slack), FALSE]
        for less, more in pairwise(shifted[1:-1]):
            clause([negated(more), less])
        for own, before in zip(shifted[1:-1], previous[1:]):
            clause([negated(before), own])
        for offset in range(length + slack):  # an item within the run is true
            starts_later = shifted[min(offset, slack) + 1]
            reaches_it = shifted[max(offset - length + 1, 0)]
            clause([starts_later, negated(reaches_it), items[earliest + offset]])
        _require_gap(builder, items, earliest - 1, previous, shifted)
        previous, earliest = shifted, earliest + length + 1
    _require_gap(builder, items, earliest - 1, previous, [TRUE] * (slack + 1))


def _require_gap(
    builder: Builder, items: Sequence[int], first: int, before: list[int], after: list[int]
) -> None:
    """The items between two runs are false. If neither is shifted, only `first` is between."""
    for shift in range(len(before) - 1):
        if 0 <= first + shift < len(items):
            builder.clause(
                [before[shift + 1], negated(after[shift]), negated(items[first + shift])]
            )


@dataclass(frozen=True)
class _Runs(Computed):
    rules: tuple[Operand, ...]

    def items(self) -> Sequence[Value]:
        raise Fault("the runs of a list that depends on the solution cannot be listed", _USAGE)

    def length(self) -> Operand:
        pairs = pairwise((False, *self.rules))
        return total(conjunction([negation(before), rule]) for before, rule in pairs)

    def equals(self, other: Value) -> Operand:
        if isinstance(other, Choices):
            cases = {key: self.equals(case) for key, case in other.cases.items()}
            return as_rule(select(other.index, cases))
        if not isinstance(other, list | tuple | range):
            raise expected("a list of lengths", other, _USAGE)
        lengths = tuple(map(as_number, as_list(other)))
        if not lengths:
            return conjunction(map(negation, self.rules))
        if min(lengths) < 1 or _room_needed(lengths) > len(self.rules):
            return False
        return HasRuns(self.rules, lengths)


def _runs(world: World, collection: Value) -> Value:
    rules = tuple(map(as_rule, as_list(collection)))
    world.spend(len(rules))
    if any(isinstance(rule, Term) for rule in rules):
        return _Runs(rules)
    return _lengths_of_runs(rules)


FUNCTIONS = {"runs": Function(1, 1, _runs)}
