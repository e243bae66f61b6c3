"""`<` and `<=` between lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from puzzlec.compiler.constraints.comparison import ordering
from puzzlec.compiler.constraints.equality import equality, is_sequence
from puzzlec.compiler.constraints.logic import conjunction, disjunction
from puzzlec.compiler.evaluation.values import Value, as_list, is_cell
from puzzlec.compiler.terms import Operand


def in_order(sign: Literal["<", "<="], left: Value, right: Value) -> Operand:
    """Any two values. Lists go in dictionary order."""
    if (type(left) is int and type(right) is int) or (is_cell(left) and is_cell(right)):
        return bool(left < right if sign == "<" else left <= right)
    if not (is_sequence(left) and is_sequence(right)):
        return ordering(sign, left, right)
    lefts, rights = as_list(left), as_list(right)
    pairs = list(zip(lefts, rights))
    tie_is_enough = ordering(sign, len(lefts), len(rights))
    if not pairs:
        return tie_is_enough
    earlier, tied = _earlier_and_tied(pairs)
    return disjunction([earlier, conjunction([tied, tie_is_enough])])


def _earlier_and_tied(pairs: Sequence[tuple[Value, Value]]) -> tuple[Operand, Operand]:
    """Halving keeps the rule shallow, however long the lists are."""
    if len(pairs) == 1:
        return in_order("<", *pairs[0]), equality(*pairs[0])
    middle = len(pairs) // 2
    head_earlier, head_tied = _earlier_and_tied(pairs[:middle])
    tail_earlier, tail_tied = _earlier_and_tied(pairs[middle:])
    earlier = disjunction([head_earlier, conjunction([head_tied, tail_earlier])])
    return earlier, conjunction([head_tied, tail_tied])
