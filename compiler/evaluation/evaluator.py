"""Evaluates expressions. What is constant becomes a value, and the rest a term."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error, suggestion
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.logic import conjunction
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.signatures import MANY, Function
from puzzlec.compiler.evaluation import builtins
from puzzlec.compiler.evaluation.data_files import load
from puzzlec.compiler.evaluation.loops import Nest
from puzzlec.compiler.evaluation.program import LIBRARIES, Binding, Program, library_names
from puzzlec.compiler.evaluation.scopes import FAULTS, Code, Lazy, Scope, located
from puzzlec.compiler.evaluation.translation import Translator
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    Fault,
    PieceName,
    Value,
    Written,
    as_rule,
    expected,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.grammar import syntax
from puzzlec.grammar.language.keywords import STATEMENT_WORDS

T = TypeVar("T")
N = TypeVar("N", bound=syntax.Node)

# Names that people bring from other languages.
_INSTEAD = {
    "range": "write `a..b`, which includes both ends",
    "distinct": "did you mean `all_different`?",
    "int": "a domain is a range, as in `0..99`; a rule already counts as 0 or 1",
    "prod": "multiply with `*`",
    "xor": "write `a != b`",
}


class Evaluator:
    def __init__(self, program: Program, world: World) -> None:
        self.program = program
        self.world = world
        self.guessing_pieces = False  # an unknown name is taken for a piece's
        self.all_is_declared = False  # so no name will change its meaning
        self.depth = 0
        self.looping: set[t.Copy] = set()
        self.translator = Translator(self)
        self._depth_limit = limits.MACRO_DEPTH.value
        self._constants: dict[object, Value] = {}
        self._under_way: set[int] = set()
        self._functions = builtins.functions()
        # By a node's address. The node is kept too, so that no other can get that address.
        self._prepared: dict[int, tuple[syntax.Node, Any]] = {}

    def _once(self, node: N, prepare: Callable[[N], T]) -> T:
        known = self._prepared.get(id(node))
        if known is None:
            known = self._prepared[id(node)] = node, prepare(node)
        prepared: T = known[1]
        return prepared

    def forget_syntax(self) -> None:
        """Lets go of the nodes seen so far."""
        self._prepared.clear()

    def code(self, node: syntax.Expression) -> Code:
        return self._once(node, self.translator.code)

    def value(self, node: syntax.Expression, scope: Scope) -> Value:
        return self.code(node)(scope)

    def read(self, node: syntax.Expression, scope: Scope, narrow: Callable[[Value], T]) -> T:
        try:
            return narrow(self._once(node, self.translator.code)(scope))
        except FAULTS as fault:
            raise located(fault, node.span) from None

    def meaning(self, node: syntax.Name, scope: Scope) -> Value:
        """Of a name that is not in the scope."""
        name = node.name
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
        if name in library_names(LIBRARIES) and not self.program.libraries:
            return f"add the line `import {name}`"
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

    def caller(
        self, node: syntax.Call, function_of: Code, arguments_of: Callable[[Scope], list[Value]]
    ) -> Code:
        name, world, count = node.function.name, self.world, len(node.arguments)
        definition, builtin = self.program.definition(node.function), self._functions.get(name)
        is_load, may_be_hidden = name == "load" and not definition, bool(definition and builtin)

        def run(scope: Scope) -> Value:
            try:
                if is_load and name not in scope:
                    return self._loaded(node, scope)
                if may_be_hidden and id(definition) in self._under_way and name not in scope:
                    function: Value = builtin  # as in `let rooms = rooms("...")`
                else:
                    function = function_of(scope)
                if type(function) is syntax.Macro:
                    return self._called(function, node, arguments_of(scope))
                if not isinstance(function, Function):
                    # A variable may be called `count` or `max` without losing the function.
                    if not builtin:
                        raise located(expected("a function", function), node.function.span)
                    function = builtin
                if not function.least <= count <= function.most:
                    raise _wrong_arity(node, function.least, function.most)
                return function.run(world, *arguments_of(scope))
            except FAULTS as fault:
                raise located(fault, node.span) from None

        return run

    def _loaded(self, node: syntax.Call, scope: Scope) -> Value:
        if len(node.arguments) != 1:
            raise _wrong_arity(node, 1, 1)
        return self.read(
            node.arguments[0], scope, lambda path: _load(path, node.span, self.program, self.world)
        )

    def _called(self, macro: syntax.Macro, call: syntax.Call, arguments: list[Value]) -> Value:
        inner = self.macro_scope(macro, call, arguments)
        self.depth += 1
        try:
            return self._once(macro, self._result_of_macro)(inner)
        except PuzzleError as fault:
            raise self.outside_libraries(fault, call) from None
        finally:
            self.depth -= 1

    def macro_scope(self, macro: syntax.Macro, call: syntax.Call, arguments: list[Value]) -> Scope:
        if len(arguments) != len(macro.parameters):
            raise _wrong_arity(call, len(macro.parameters), len(macro.parameters))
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

    def _result_of_macro(self, macro: syntax.Macro) -> Code:
        return self._result(macro.body)

    def _result(self, body: syntax.Statement) -> Code:
        """Gives a macro's value. Several rules stand for their conjunction."""
        match body:
            case syntax.Rule():
                return self.translator.code(body.condition)
            case syntax.For():
                turns, each = Nest(self, body.loops).turns, self._result(body.body)
                return lambda scope: conjunction(
                    [for_every(guard, as_rule(each(turn))) for turn, guard in turns(scope, ALWAYS)]
                )
            case syntax.If():
                then = self._result(body.body)
                return lambda scope: then(scope) if self.applies(body, scope) else True
            case syntax.Block():
                opened, statements = self.opener(body)
                parts = list(map(self._result, statements))

                def run(scope: Scope) -> Value:
                    inner = opened(scope)
                    results = [part(inner) for part in parts]
                    return results[0] if len(results) == 1 else conjunction(map(as_rule, results))

                return run
        return _refuse_declaration

    def applies(self, node: syntax.If, scope: Scope) -> bool:
        return self.read(node.condition, scope, _as_fixed_condition)

    def opener(
        self, block: syntax.Block
    ) -> tuple[Callable[[Scope], Scope], Sequence[syntax.Statement]]:
        """What adds a block's `let`s to a scope, in order; and its other statements."""
        lets, others = [], []
        for statement in block.statements:
            if isinstance(statement, syntax.Constant) and statement.keyword == "let":
                lets.append((statement.name.name, self.code(statement.value)))
            else:
                others.append(statement)

        def opened(scope: Scope) -> Scope:
            for name, code in lets:
                scope = {**scope, name: Lazy(code, scope)}
            return scope

        return opened, others


def _refuse_declaration(scope: Scope) -> Value:
    raise Fault("this macro declares something, so it must stand alone on its line")


def _wrong_arity(call: syntax.Call, least: int, most: int) -> PuzzleError:
    wanted = f"at least {least}" if most == MANY else f"{least} to {most}"
    wanted = f"{least if least == most else wanted} argument{'s' * (wanted[-2:] != ' 1')}"
    return error(f"`{call.function.name}` takes {wanted}, not {len(call.arguments)}", call.span)


def _as_fixed_condition(value: Value) -> bool:
    condition = as_rule(value)
    if isinstance(condition, t.Term):
        help = "between rules, write `a implies b`"
        raise Fault("the condition of an `if` statement cannot depend on the solution", help)
    return bool(condition)


def _load(path: Value, span: Span, program: Program, world: World) -> Value:
    if not isinstance(path, str):
        raise expected("a file name", path)
    wanted_at = path.span if isinstance(path, Written) else span
    program.access.checked_path(path, wanted_at)
    value, source = load(path, wanted_at, world.warnings)
    program.sources.append(source)
    return value
