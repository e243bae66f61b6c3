"""Unrolls `for` and `if` statements, blocks and macros into plain statements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.compiler.evaluation.evaluator import Evaluator
from puzzlec.compiler.evaluation.loops import Nest
from puzzlec.compiler.evaluation.scopes import Lazy, Scope
from puzzlec.compiler.evaluation.values import ALWAYS, Guard, written
from puzzlec.grammar import syntax

Kinds = frozenset[type[syntax.Statement]]
LibraryCall: TypeAlias = syntax.Call | None  # the user's call, if this is a library's statement


@dataclass(slots=True)
class Occurrence:
    statement: syntax.Statement
    scope: Scope
    guard: Guard
    library_call: LibraryCall

    def __str__(self) -> str:
        """What tells it from the other occurrences of the user's statement."""
        loop_values = ((name, v) for name, v in self.scope.items() if type(v) is not Lazy)
        detail = ", ".join(f"{name} = {written(value, most=2)}" for name, value in loop_values)
        if not self.library_call:
            return detail
        wording = " ".join(self.statement.span.text.split())
        return f"{wording}, with {detail}" if detail else wording


Unroller: TypeAlias = Callable[[Scope, Guard, LibraryCall], Iterable[Occurrence]]


class Expander:
    """A spec is unrolled once for each kind of statement, so the order of its lines is free."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._kinds: dict[int, Kinds] = {}
        self._macro_bodies: dict[tuple[int, Kinds], Unroller] = {}

    def occurrences(self, statement: syntax.Statement, wanted: Kinds) -> Iterable[Occurrence]:
        """The plain statements of the wanted kinds that a line of a spec stands for."""
        return self._unroller(statement, wanted)({}, ALWAYS, None)

    def _unroller(self, statement: syntax.Statement, wanted: Kinds) -> Unroller:
        if wanted.isdisjoint(self.kinds(statement)):
            return lambda scope, guard, call: ()
        match statement:
            case syntax.For():
                return self._for(statement, wanted)
            case syntax.If():
                body, applies = self._unroller(statement.body, wanted), self.evaluator.applies
                return lambda scope, guard, call: (
                    body(scope, guard, call) if applies(statement, scope) else ()
                )
            case syntax.Block():
                return self._block(statement, wanted)
            case syntax.Rule(condition=syntax.Call() as call) if macro := self._macro(call):
                return self._call(macro, call, wanted)
        return lambda scope, guard, call: (Occurrence(statement, scope, guard, call),)

    def _for(self, statement: syntax.For, wanted: Kinds) -> Unroller:
        loops, inner = statement.loops, statement.body
        while isinstance(inner, syntax.For):  # as one nest, whose length can be foreseen
            loops, inner = loops + inner.loops, inner.body
        nest, body = Nest(self.evaluator, loops), self._unroller(inner, wanted)

        def unroll(scope: Scope, outer: Guard, library_call: LibraryCall) -> Iterator[Occurrence]:
            for turn, guard in nest.turns(scope, outer):
                yield from body(turn, guard, library_call)

        return unroll

    def _block(self, block: syntax.Block, wanted: Kinds) -> Unroller:
        opened, statements = self.evaluator.opener(block)
        parts = [self._unroller(statement, wanted) for statement in statements]

        def unroll(scope: Scope, guard: Guard, library_call: LibraryCall) -> Iterator[Occurrence]:
            inner = opened(scope)
            for part in parts:
                yield from part(inner, guard, library_call)

        return unroll

    def _call(self, macro: syntax.Macro, call: syntax.Call, wanted: Kinds) -> Unroller:
        evaluator, key = self.evaluator, (id(macro), wanted)
        codes = list(map(evaluator.code, call.arguments))
        own_call = call if macro.span.source in evaluator.program.libraries else None

        def unroll(scope: Scope, guard: Guard, library_call: LibraryCall) -> Iterator[Occurrence]:
            inner = evaluator.macro_scope(macro, call, [Lazy(code, scope) for code in codes])
            if key not in self._macro_bodies:  # not before it is called, as it may call itself
                self._macro_bodies[key] = self._unroller(macro.body, wanted)
            evaluator.depth += 1
            try:
                yield from self._macro_bodies[key](inner, guard, library_call or own_call)
            except PuzzleError as fault:
                raise evaluator.outside_libraries(fault, call) from None
            finally:
                evaluator.depth -= 1

        return unroll

    def _macro(self, call: syntax.Call, seen: frozenset[int] = frozenset()) -> syntax.Macro | None:
        """The macro that a call names, if it stands for statements and not for one value."""
        program = self.evaluator.program
        macro = program.definition(call.function) or program.exported(call.function.name)
        if not isinstance(macro, syntax.Macro) or id(macro) in seen:
            return None
        match macro.body:
            case syntax.Rule(condition=syntax.Call() as inner):
                return macro if self._macro(inner, seen | {id(macro)}) else None
            case syntax.Rule():
                return None
        return macro

    def kinds(self, statement: syntax.Statement) -> Kinds:
        """The kinds of plain statement that unrolling could give."""
        if id(statement) not in self._kinds:
            found: set[type[syntax.Statement]] = set()
            pending, seen = [statement], set()
            while pending:
                match pending.pop():
                    case visited if id(visited) in seen:
                        pass
                    case syntax.For(body=body) | syntax.If(body=body):
                        pending.append(body)
                    case syntax.Block(statements=statements):
                        pending += statements
                    case syntax.Rule(condition=syntax.Call() as call) as rule if (
                        macro := self._macro(call)
                    ):
                        seen.add(id(rule))
                        pending.append(macro.body)
                        found.add(syntax.Rule)
                    case plain:
                        found.add(type(plain))
            self._kinds[id(statement)] = frozenset(found)
        return self._kinds[id(statement)]
