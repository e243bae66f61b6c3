"""Runs the `for ... in ... if ...` of statements and generators."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from puzzlec.basics.diagnostics import error, placed_at
from puzzlec.compiler.constraints.logic import conjunction
from puzzlec.compiler.constraints.select import coordinates, is_open_cell
from puzzlec.compiler.evaluation.piece_functions import cells_of
from puzzlec.compiler.evaluation.scopes import Scope, located, narrowed
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    Fault,
    Guard,
    Guarded,
    Value,
    as_items,
    as_list,
    unguarded,
)
from puzzlec.compiler.terms import Copy
from puzzlec.grammar import syntax
from puzzlec.grammar.nesting import names_in

if TYPE_CHECKING:
    from puzzlec.compiler.evaluation.evaluator import Evaluator

_SHORT_LOOP = 20  # too short to be worth looking ahead


class Nest:
    """One loop, and those inside it."""

    def __init__(self, evaluator: Evaluator, loops: Sequence[syntax.Loop]) -> None:
        self.evaluator, self.world, self.loops = evaluator, evaluator.world, loops
        loop, translator = loops[0], evaluator.translator
        self._items = narrowed(translator.code(loop.values), self._paid_items, loop.values.span)
        self._bound = _binder(loop.target)
        self._condition = translator.junction(True, loop.conditions) if loop.conditions else None
        self._inner = Nest(evaluator, loops[1:]) if len(loops) > 1 else None

    def turns(self, scope: Scope, outer: Guard) -> Iterator[tuple[Scope, Guard]]:
        """The scope of each turn, and what that turn depends on."""
        items = self._items(scope)
        bound, condition_of, inner_loops = self._bound, self._condition, self._inner
        if inner_loops and len(items) > _SHORT_LOOP:
            self._foresee(items, scope)
        for item in items:
            own = ALWAYS
            if type(item) is Guarded:
                own, item = item.guard, item.value
            inner = bound(scope, item)
            copies = self._enter(own) if own.binders else None
            try:
                condition = condition_of(inner) if condition_of else True
                if condition is False:
                    continue
                guard = outer
                if own is not ALWAYS or condition is not True:
                    if outer is not ALWAYS or own is not ALWAYS:
                        condition = conjunction([outer.condition, own.condition, condition])
                    guard = Guard(outer.binders + own.binders, condition)
                if inner_loops:
                    yield from inner_loops.turns(inner, guard)
                else:
                    yield inner, guard
            finally:
                if copies:
                    self.evaluator.looping -= copies

    def _enter(self, guard: Guard) -> set[Copy]:
        """Notes that the guard's copies are being looped over, and gives them."""
        copies = {copy for copy, _ in guard.binders}
        if copies & self.evaluator.looping:
            message = "a stored list of placed pieces cannot be looped over inside itself"
            raise error(message, self.loops[0].values.span, "make it with `def` instead of `let`")
        self.evaluator.looping |= copies
        return copies

    def _foresee(self, items: Sequence[Value], scope: Scope) -> None:
        """Nested loops whose lengths are cheap to find need not run to prove too long."""
        evaluator, turns = self.evaluator, len(items)
        bound: set[str] = set()
        for outer, inner in pairwise(self.loops):
            bound |= names_in(outer.target)
            if outer.conditions or not turns:
                return
            if bound.isdisjoint(names_in(inner.values)):
                turns *= len(evaluator.read(inner.values, scope, self._looped_over))
            elif outer is self.loops[0] and _is_range(inner.values):  # such as `for j in 1..i`
                scopes = (self._bound(scope, item) for _, item in map(unguarded, items))
                turns = sum(len(evaluator.value(inner.values, own)) for own in scopes)
            else:
                return
            if turns > self.world.step_limit:
                with placed_at(inner.values.span):
                    self.world.spend(turns)

    def _looped_over(self, value: Value) -> Sequence[Value]:
        return cells_of(self.world, value) if type(value) is Copy else as_items(value)

    def _paid_items(self, value: Value) -> Sequence[Value]:
        items = self._looped_over(value)
        self.world.spend(len(items))
        return items


def _is_range(node: syntax.Expression) -> bool:
    return isinstance(node, syntax.Operation) and node.operators == ("..",)


def _binder(target: syntax.Expression) -> Callable[[Scope, Value], Scope]:
    """What gives a scope in which the target stands for a value."""
    if isinstance(target, syntax.Name):
        name = target.name
        return lambda scope, value: {**scope, name: value}
    assert isinstance(target, syntax.Tuple)
    binders = list(map(_binder, target.items))

    def bind_each(scope: Scope, value: Value) -> Scope:
        for bound, part in zip(binders, _parts(value, target)):
            scope = bound(scope, part)
        return scope

    match target.items:
        case [syntax.Name(name=first), syntax.Name(name=second)]:  # by far the commonest

            def bind_pair(scope: Scope, value: Value) -> Scope:
                if type(value) is not tuple or len(value) != 2:
                    value = _parts(value, target)
                return {**scope, first: value[0], second: value[1]}

            return bind_pair
    return bind_each


def _parts(value: Value, target: syntax.Tuple) -> Sequence[Value]:
    try:
        parts = coordinates(value) if is_open_cell(value) else as_list(value)
    except Fault as fault:
        raise located(fault, target.span) from None
    if len(parts) != len(target.items):
        raise error(f"expected {len(target.items)} values here, but got {len(parts)}", target.span)
    return parts
