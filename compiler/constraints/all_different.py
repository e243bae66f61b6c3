"""`all_different`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from puzzlec.basics import limits
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.comparison import check_alike, compared, require_compared
from puzzlec.compiler.constraints.equality import equality
from puzzlec.compiler.constraints.logic import conjunction
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.signatures import MANY, Function, over_items
from puzzlec.compiler.evaluation.values import (
    Array,
    Fault,
    Guarded,
    Value,
    as_operand,
    is_cell,
    is_collection,
    unguarded,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.model import FALSE, negated
from puzzlec.compiler.lowering.numbers import Number, Numbers
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys, bag
from puzzlec.compiler.terms import Operand, Term


@dataclass(eq=False)
class AllDifferent(Term):
    operands: tuple[Operand, ...]

    def value(self, judge: Judge) -> bool:
        return len(set(judge.values(self.operands))) == len(self.operands)

    def key(self, keys: TermKeys) -> Hashable:
        return bag(map(keys.key, self.operands))

    def literal(self, lowering: Lowering) -> int:
        numbers, builder = lowering.numbers, lowering.builder
        operands, defined = lowering.numbers_of(self.operands)
        if (takers := _takers(numbers, operands)) is None:
            differ = builder.all([compared(numbers, "!=", a, b) for a, b in _pairs(operands)])
        else:
            clashes = [numbers.at_least(numbers.tally(own), 2) for own in takers.values()]
            differ = negated(builder.any(clashes))
        return builder.all([defined, differ])

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if not holds:
            return False
        numbers, builder = lowering.numbers, lowering.builder
        operands, defined = lowering.numbers_of(self.operands)
        builder.clause([defined])
        if (takers := _takers(numbers, operands)) is None:
            for a, b in _pairs(operands):
                require_compared(numbers, "!=", a, b)
        elif len(takers) < len(operands):
            builder.clause([FALSE])
        else:
            unit = builder.serial("u")
            least = 1 if len(takers) == len(operands) else 0  # then every value is needed
            for value, literals in sorted(takers.items()):
                builder.count(literals, least, 1, name=f"{unit}_{value}")
        return True


def _takers(numbers: Numbers, operands: Sequence[Number]) -> dict[int, list[int]] | None:
    """For each value, the literals that give it to an operand. None if there are too many."""
    if (columns := numbers.cases_of_all(operands)) is None:
        return None
    takers = defaultdict(list)
    for cases in columns:
        for value, literal in cases.items():
            takers[value].append(literal)
    return takers


def _pairs(operands: Sequence[Number]) -> Iterable[tuple[Number, Number]]:
    """Telling two wide numbers apart takes at least two rows that hold the literals of both."""
    literals = sum(len(summand.literals) for number in operands for summand in number.summands)
    limits.CLAUSES.check(2 * literals * (len(operands) - 1))
    return combinations(operands, 2)


def all_different(items: Sequence[Value]) -> Operand:
    if any(
        isinstance(item, Guarded | list | tuple | Array) and not is_cell(item) for item in items
    ):
        pairs = list(map(unguarded, items))
        if any(guard.binders for guard, _ in pairs):
            raise Fault("`all_different` cannot range over the placed pieces")
        limits.STEPS.check(len(pairs) * (len(pairs) - 1) // 2)
        return conjunction(
            for_every(first, for_every(second, equality(a, b, equal=False)))
            for (first, a), (second, b) in combinations(pairs, 2)
        )
    operands = tuple(map(as_operand, items))
    if not any(isinstance(operand, Term) for operand in operands):
        return len(set(operands)) == len(operands)
    check_alike(operands)
    return AllDifferent(operands)


def _called(world: World, *arguments: Value) -> Value:
    """Given several lists, it could mean that the lists differ or that their items do."""
    if len(arguments) > 1:
        is_unclear = any(map(is_collection, arguments))
    else:
        items = arguments[0] if isinstance(arguments[0], list | tuple) else []
        arrays = [item for item in items if isinstance(item, Array)]
        is_unclear = any(world.declared[array.name] is array for array in arrays)
    if is_unclear:
        help = "for all their items write `all_different(a + b)`; to compare them whole, `a != b`"
        raise Fault("`all_different` of several arrays or lists has two meanings", help)
    return over_items(all_different).run(world, *arguments)


FUNCTIONS = {"all_different": Function(1, MANY, _called)}
