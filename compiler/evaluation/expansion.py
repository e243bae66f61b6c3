"""Unrolls `for` and `if` statements, blocks and macros into plain statements."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.compiler.evaluation.evaluator import Evaluator, Lazy, Scope
from puzzlec.compiler.evaluation.values import ALWAYS, Guard
from puzzlec.grammar import syntax

Kinds = frozenset[type[syntax.Statement]]


@dataclass(frozen=True)
class Occurrence:
    statement: syntax.Statement
    scope: Scope
    guard: Guard = ALWAYS
    library_call: syntax.Call | None = None  # the user's call, if this is a library's statement


class Expander:
    """A spec is unrolled once for each kind of statement, so the order of its lines is free."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._kinds: dict[int, Kinds] = {}

    def occurrences(self, here: Occurrence, wanted: Kinds) -> Iterator[Occurrence]:
        evaluator, statement = self.evaluator, here.statement
        if not wanted & self.kinds(statement):
            return
        match statement:
            case syntax.For(loops=loops, body=body):
                while isinstance(body, syntax.For):  # as one nest, whose length can be foreseen
                    loops, body = loops + body.loops, body.body
                for scope, guard in evaluator.turns(loops, here.scope, here.guard):
                    turn = Occurrence(body, scope, guard, here.library_call)
                    yield from self.occurrences(turn, wanted)
            case syntax.If(body=body):
                if evaluator.applies(statement, here.scope):
                    yield from self.occurrences(replace(here, statement=body), wanted)
            case syntax.Block():
                scope, others = evaluator.opened(statement, here.scope)
                for other in others:
                    yield from self.occurrences(replace(here, statement=other, scope=scope), wanted)
            case syntax.Rule(condition=syntax.Call() as call) if macro := self._macro(call):
                yield from self._called(macro, call, here, wanted)
            case _:
                yield here

    def _called(
        self, macro: syntax.Macro, call: syntax.Call, here: Occurrence, wanted: Kinds
    ) -> Iterator[Occurrence]:
        evaluator = self.evaluator
        arguments = [Lazy(evaluator, argument, here.scope) for argument in call.arguments]
        scope = evaluator.macro_scope(macro, call, arguments)
        in_library = macro.span.source in evaluator.program.libraries
        inner = Occurrence(macro.body, scope, here.guard, here.library_call)
        if in_library and here.library_call is None:
            inner = replace(inner, library_call=call)
        evaluator.depth += 1
        try:
            yield from self.occurrences(inner, wanted)
        except PuzzleError as fault:
            raise evaluator.outside_libraries(fault, call) from None
        finally:
            evaluator.depth -= 1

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
