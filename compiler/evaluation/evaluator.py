"""Evaluates expressions. What is constant becomes a value, and the rest a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error, placed_at, suggestion
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints import registered
from puzzlec.compiler.constraints.logic import conjunction, disjunction, junction, negation
from puzzlec.compiler.constraints.meeting import no_meeting
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.select import coordinates, is_open_cell, select
from puzzlec.compiler.constraints.signatures import MANY, Function, Reader
from puzzlec.compiler.constraints.sum import weighted_sum
from puzzlec.compiler.constraints.symmetric import symmetric
from puzzlec.compiler.evaluation import builtins, operators, piece_rules
from puzzlec.compiler.evaluation.cell_lists import absent_cells, possible_matrix
from puzzlec.compiler.evaluation.data_files import load
from puzzlec.compiler.evaluation.list_functions import sliced, stepped
from puzzlec.compiler.evaluation.misspellings import check_strings
from puzzlec.compiler.evaluation.piece_functions import cells_of
from puzzlec.compiler.evaluation.program import Binding, Program
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    Fault,
    Guard,
    Guarded,
    PieceName,
    Value,
    Written,
    as_items,
    as_list,
    as_number,
    as_rule,
    expected,
    is_cell,
    unguarded,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.shapes import Shape
from puzzlec.grammar import syntax
from puzzlec.grammar.language.keywords import STATEMENT_WORDS
from puzzlec.grammar.nesting import names_in

Scope = Mapping[str, Value]  # loop variables, macro parameters and the `let`s of a block
T = TypeVar("T")
_SHORT_LOOP = 20  # too short to be worth looking ahead

# Names that people bring from other languages.
_INSTEAD = {
    "range": "write `a..b`, which includes both ends",
    "distinct": "did you mean `all_different`?",
    "int": "a domain is a range, as in `0..99`; a rule already counts as 0 or 1",
    "prod": "multiply with `*`",
    "xor": "write `a != b`",
}


@dataclass
class Lazy:
    """An argument that may name what a later pass declares, so it waits until it is used."""

    evaluator: Evaluator
    node: syntax.Expression
    scope: Scope

    @cached_property
    def value(self) -> Value:
        return self.evaluator.value(self.node, self.scope)


def located(fault: Fault | PuzzleError, span: Span) -> PuzzleError:
    """Gives a place to an error that has none yet."""
    return error(str(fault), span, fault.help) if isinstance(fault, Fault) else fault.at(span)


class Evaluator:
    def __init__(self, program: Program, world: World) -> None:
        self.program = program
        self.world = world
        self.guessing_pieces = False  # an unknown name is taken for a piece's
        self.depth = 0
        self._depth_limit = limits.MACRO_DEPTH.value
        self._constants: dict[object, Value] = {}
        self._under_way: set[int] = set()
        self._looping: set[t.Copy] = set()
        self._functions = builtins.functions()
        predicates = registered("PREDICATES")
        self._methods: dict[type, Callable[[Any, Scope], Value]] = {
            syntax.Number: lambda node, scope: node.value,
            syntax.Text: lambda node, scope: Written.at(node.span, node.value),
            syntax.Name: self._name,
            syntax.Box: lambda node, scope: world.figure("box", *node.sides),
            syntax.Tuple: lambda node, scope: tuple(self._items(node.items, scope)),
            syntax.List: self._list,
            syntax.Generator: self._generator,
            syntax.Call: self._call,
            syntax.Index: lambda node, scope: operators.indexed(
                world, self.value(node.target, scope), self._values(node.indices, scope)
            ),
            syntax.Slice: self._slice,
            syntax.Unary: self._unary,
            syntax.Operation: self._operation,
            syntax.Logical: lambda node, scope: junction(
                node.operator == "and", (self.read(rule, scope, as_rule) for rule in node.operands)
            ),
            syntax.Comparison: self._comparison,
            syntax.Conditional: self._conditional,
            syntax.PieceRule: lambda node, scope: piece_rules.piece_rule(
                world, node, predicates, self._reader(scope)
            ),
            syntax.NoMeeting: lambda node, scope: no_meeting(world, node, self._reader(scope)),
            syntax.Symmetric: lambda node, scope: symmetric(world, node),
        }

    def value(self, node: syntax.Expression, scope: Scope) -> Value:
        try:
            return self._methods[type(node)](node, scope)
        except (Fault, PuzzleError) as fault:
            raise located(fault, node.span) from None

    def read(self, node: syntax.Expression, scope: Scope, narrow: Callable[[Value], T]) -> T:
        try:
            return narrow(self.value(node, scope))
        except (Fault, PuzzleError) as fault:
            raise located(fault, node.span) from None

    def _reader(self, scope: Scope) -> Reader:
        return lambda node, narrow: self.read(node, scope, narrow)

    def _values(self, nodes: Sequence[syntax.Expression], scope: Scope) -> list[Value]:
        return [self.value(node, scope) for node in nodes]

    def _items(self, nodes: Sequence[syntax.Expression], scope: Scope) -> list[Value]:
        items = [self.value(node, scope) for node in nodes]
        self.world.spend_on_nested(items)
        return items

    def _list(self, node: syntax.List, scope: Scope) -> list[Value]:
        items = self._items(node.items, scope)
        if all(map(_is_yaml_cell, node.items)):
            self.world.warnings += possible_matrix(items, node.span)
        return items

    def _name(self, node: syntax.Name, scope: Scope) -> Value:
        name = node.name
        if name in scope:
            value = scope[name]
            return value.value if type(value) is Lazy else value
        if definition := self.program.definition(node):
            return self.defined(definition)
        is_builtin = name in builtins.VALUES or name in self._functions
        in_library = node.span.source in self.program.libraries
        if name in self.world.declared and not (is_builtin and in_library):
            return self.world.declared[name]
        if name in self.world.failed:  # it would have hidden a library's name or a built-in
            raise PuzzleError
        if definition := self.program.exported(name):
            return self.defined(definition)
        if name in self._functions:
            return self._functions[name]
        if name in builtins.VALUES:
            if name not in self._constants or name == "pieces":
                self._constants[name] = builtins.VALUES[name](self.world)
            return self._constants[name]
        if self.guessing_pieces:
            return PieceName(name)
        if self.world.has_lost(name):
            raise PuzzleError
        raise Fault(f"unknown name `{name}`", self._fix_for_unknown(name, scope))

    def _fix_for_unknown(self, name: str, scope: Scope) -> str:
        world = self.world
        if any(v.kind == "text" and name in v.domain for v in world.variables):
            return f'a string needs quotes: `"{name}"`'
        known = [*scope, *self.program.definitions, *world.declared, *builtins.VALUES]
        known += [*self._functions, *(n for own in self.program.libraries.values() for n in own)]
        if fix := _INSTEAD.get(name) or suggestion(name, [*known, *STATEMENT_WORDS, "another"]):
            return fix
        if len(name) <= 2 and world.pieces:
            return f"the pieces are: {' '.join(list(world.pieces)[:40])}"
        return "declare it with `let`, `var` or `piece`; a string needs quotes"

    def defined(self, definition: Binding) -> Value:
        if isinstance(definition, syntax.Macro):
            return definition
        key = id(definition)
        if key not in self._constants:
            if key in self._under_way:
                fix = "a constant has one value and cannot be updated: use another name"
                raise Fault(f"`{definition.name.name}` is defined in terms of itself", fix)
            self._under_way.add(key)
            try:
                self._constants[key] = self.value(definition.value, {})
            finally:
                self._under_way.remove(key)
        return self._constants[key]

    def _slice(self, node: syntax.Slice, scope: Scope) -> Value:
        target, bounds = self.value(node.target, scope), (node.start, node.stop, node.step)
        numbers = [self.read(bound, scope, as_number) if bound else None for bound in bounds]
        return sliced(self.world, target, slice(*numbers))

    def _unary(self, node: syntax.Unary, scope: Scope) -> Value:
        if node.operator == "not":
            return negation(self.read(node.operand, scope, as_rule))
        return weighted_sum([(-1, self.value(node.operand, scope))])

    def _operation(self, node: syntax.Operation, scope: Scope) -> Value:
        if node.operators[0] == "implies":
            premise = self.read(node.operands[0], scope, as_rule)
            if premise is False:
                return True
            conclusion = self.read(node.operands[1], scope, as_rule)
            return disjunction([negation(premise), conclusion])
        if node.operators[-1] == "by":
            return stepped(self.world, *(self.read(n, scope, as_number) for n in node.operands))
        result = self.value(node.operands[0], scope)
        for sign, operand in zip(node.operators, node.operands[1:]):
            left, right = result, self.value(operand, scope)
            result = operators.operate(self.world, sign, left, right)
            # In the loops of rules, cells are often subtracted in case they are there.
            if sign == "-" and (not scope or self.world.region is None):
                self._check_subtraction(left, right, result, operand.span)
        return result

    def _check_subtraction(self, left: Value, right: Value, result: Value, span: Span) -> None:
        if isinstance(result, Shape):
            whole, taken = self.world.shape(left).cells, self.world.shape(right).cells
        elif isinstance(result, list) and all(map(is_cell, [*as_items(left), *as_items(right)])):
            whole, taken = frozenset(as_items(left)), frozenset(as_items(right))
        else:
            return
        self.world.warnings += absent_cells(whole, taken, isinstance(right, list), span)

    def _comparison(self, node: syntax.Comparison, scope: Scope) -> Value:
        values = self._values(node.operands, scope)
        for sign, left, right in zip(node.operators, values, values[1:]):
            check_strings(self.world, sign, left, right, node.span)
        if len(values) == 2:
            return operators.compare(node.operators[0], *values)
        return conjunction(map(operators.compare, node.operators, values, values[1:]))

    def _conditional(self, node: syntax.Conditional, scope: Scope) -> Value:
        condition = self.read(node.condition, scope, as_rule)
        if not isinstance(condition, t.Term):
            return self.value(node.then if condition else node.otherwise, scope)
        then, otherwise = self._values([node.then, node.otherwise], scope)
        return select(condition, {True: then, False: otherwise})

    def _generator(self, node: syntax.Generator, scope: Scope) -> list[Value]:
        items = []
        for inner, guard in self.turns(node.loops, scope, ALWAYS):
            item = self.value(node.element, inner)
            items.append(item if guard is ALWAYS else Guarded(guard, item))
        self.world.spend_on_nested(items)
        return items

    def turns(
        self, loops: Sequence[syntax.Loop], scope: Scope, outer: Guard
    ) -> Iterator[tuple[Scope, Guard]]:
        """The scope of each turn of some nested loops, and what that turn depends on."""
        loop = loops[0]
        items = self.read(loop.values, scope, self._loop_items)
        if len(loops) > 1 and len(items) > _SHORT_LOOP:
            self._foresee(items, loops, scope)
        for own, item in map(unguarded, items):
            inner = dict(scope)
            _bind(loop.target, item, inner)
            copies = {copy for copy, _ in own.binders}
            if copies & self._looping:
                message = "a stored list of placed pieces cannot be looped over inside itself"
                raise error(message, loop.values.span, "make it with `def` instead of `let`")
            self._looping |= copies
            try:
                conditions = (self.read(rule, inner, as_rule) for rule in loop.conditions)
                condition = conjunction(conditions) if loop.conditions else True
                if condition is False:
                    continue
                guard = outer
                if own is not ALWAYS or condition is not True:
                    condition = conjunction([outer.condition, own.condition, condition])
                    guard = Guard(outer.binders + own.binders, condition)
                if len(loops) == 1:
                    yield inner, guard
                else:
                    yield from self.turns(loops[1:], inner, guard)
            finally:
                self._looping -= copies

    def _foresee(self, items: Sequence[Value], loops: Sequence[syntax.Loop], scope: Scope) -> None:
        """Nested loops whose lengths are cheap to find need not run to prove too long."""
        turns = len(items)
        bound: set[str] = set()
        for outer, inner in pairwise(loops):
            bound |= names_in(outer.target)
            if outer.conditions or not turns:
                return
            if bound.isdisjoint(names_in(inner.values)):
                turns *= len(self.read(inner.values, scope, self._looped_over))
            elif outer is loops[0] and _is_range(inner.values):  # such as `for j in 1..i`
                own, turns = dict(scope), 0
                for _, item in map(unguarded, items):
                    _bind(outer.target, item, own)
                    turns += len(self.value(inner.values, own))
            else:
                return
            if turns > self.world.step_limit:
                with placed_at(inner.values.span):
                    self.world.spend(turns)

    def _looped_over(self, value: Value) -> Sequence[Value]:
        return cells_of(self.world, value) if isinstance(value, t.Copy) else as_items(value)

    def _loop_items(self, value: Value) -> Sequence[Value]:
        items = self._looped_over(value)
        self.world.spend(len(items))
        return items

    def _call(self, node: syntax.Call, scope: Scope) -> Value:
        name = node.function.name
        definition = self.program.definition(node.function)
        if name == "load" and name not in scope and not definition:
            check_arity(node, 1, 1)
            return self.read(
                node.arguments[0],
                scope,
                lambda path: _load(path, node.span, self.program, self.world),
            )
        if id(definition) in self._under_way and name in self._functions and name not in scope:
            function = self._functions[name]  # as in `let rooms = rooms("...")`
        else:
            function = self.value(node.function, scope)
        if not isinstance(function, syntax.Macro | Function):
            # A variable may be called `count` or `max` without losing the function.
            function = self._functions.get(name, function)
        if isinstance(function, Function):
            check_arity(node, function.least, function.most)
            return function.run(self.world, *self._values(node.arguments, scope))
        if not isinstance(function, syntax.Macro):
            raise located(expected("a function", function), node.function.span)
        inner = self.macro_scope(function, node, self._values(node.arguments, scope))
        self.depth += 1
        try:
            return self._result(function.body, inner)
        except PuzzleError as fault:
            raise self.outside_libraries(fault, node) from None
        finally:
            self.depth -= 1

    def macro_scope(self, macro: syntax.Macro, call: syntax.Call, arguments: list[Value]) -> Scope:
        check_arity(call, len(macro.parameters), len(macro.parameters))
        if self.depth >= self._depth_limit:
            advice = f"if `{macro.name.name}` calls itself, give it a case that stops"
            limits.MACRO_DEPTH.check(self.depth + 1, call.span, advice)
        self.world.spend(2)
        return {parameter.name: value for parameter, value in zip(macro.parameters, arguments)}

    def outside_libraries(self, fault: PuzzleError, call: syntax.Call) -> PuzzleError:
        """A fault inside a bundled library is reported at the user's call."""
        return PuzzleError(
            *(
                replace(d, span=call.span)
                if d.span is None or d.span.source in self.program.libraries
                else d
                for d in fault.diagnostics
            )
        )

    def _result(self, body: syntax.Statement, scope: Scope) -> Value:
        """A macro's value. Several rules stand for their conjunction."""
        match body:
            case syntax.Rule(condition=value):
                return self.value(value, scope)
            case syntax.For(loops=loops, body=inner):
                return conjunction(
                    [
                        for_every(guard, as_rule(self._result(inner, turn)))
                        for turn, guard in self.turns(loops, scope, ALWAYS)
                    ]
                )
            case syntax.If(body=inner):
                return self._result(inner, scope) if self.applies(body, scope) else True
            case syntax.Block():
                scope, statements = self.opened(body, scope)
                results = [self._result(statement, scope) for statement in statements]
                return results[0] if len(results) == 1 else conjunction(map(as_rule, results))
        raise Fault("this macro declares something, so it must stand alone on its line")

    def applies(self, node: syntax.If, scope: Scope) -> bool:
        return self.read(node.condition, scope, _as_fixed_condition)

    def opened(self, block: syntax.Block, scope: Scope) -> tuple[Scope, list[syntax.Statement]]:
        """A block's scope, with its `let`s in order, and its other statements."""
        others = []
        for statement in block.statements:
            if isinstance(statement, syntax.Constant) and statement.keyword == "let":
                scope = {**scope, statement.name.name: Lazy(self, statement.value, scope)}
            else:
                others.append(statement)
        return scope, others


def check_arity(call: syntax.Call, least: int, most: int) -> None:
    if not least <= len(call.arguments) <= most:
        wanted = f"at least {least}" if most == MANY else f"{least} to {most}"
        wanted = f"{least if least == most else wanted} argument{'s' * (wanted[-2:] != ' 1')}"
        raise error(f"`{call.function.name}` takes {wanted}, not {len(call.arguments)}", call.span)


def _as_fixed_condition(value: Value) -> bool:
    condition = as_rule(value)
    if isinstance(condition, t.Term):
        help = "between rules, write `a implies b`"
        raise Fault("the condition of an `if` statement cannot depend on the solution", help)
    return bool(condition)


def _is_yaml_cell(node: syntax.Expression) -> bool:
    """As in `[0, 1]`, where the language has round brackets."""
    return isinstance(node, syntax.Tuple) and node.span.text.startswith(("[", "-"))


def _is_range(node: syntax.Expression) -> bool:
    return isinstance(node, syntax.Operation) and node.operators == ("..",)


def _load(path: Value, span: Span, program: Program, world: World) -> Value:
    if not isinstance(path, str):
        raise expected("a file name", path)
    wanted_at = path.span if isinstance(path, Written) else span
    program.access.checked_path(path, wanted_at)
    value, source = load(path, wanted_at, world.warnings)
    program.sources.append(source)
    return value


def _bind(target: syntax.Expression, value: Value, scope: dict[str, Value]) -> None:
    if isinstance(target, syntax.Name):
        scope[target.name] = value
        return
    assert isinstance(target, syntax.Tuple)
    try:
        parts = coordinates(value) if is_open_cell(value) else as_list(value)
    except Fault as fault:
        raise located(fault, target.span) from None
    if len(parts) != len(target.items):
        raise error(f"expected {len(target.items)} values here, but got {len(parts)}", target.span)
    for item, part in zip(target.items, parts):
        _bind(item, part, scope)
