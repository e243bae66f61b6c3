"""The names that an expression sees, and the form in which it is run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Span
from puzzlec.compiler.evaluation.values import Fault, Value

Scope: TypeAlias = Mapping[str, Value]  # loop variables, macro parameters and the `let`s of a block
Code: TypeAlias = Callable[[Scope], Value]  # gives an expression's value; its errors have places
T = TypeVar("T")

FAULTS = (Fault, PuzzleError)


class Lazy:
    """An argument that may name what a later pass declares, so it waits until it is used."""

    __slots__ = ("_code", "_scope", "_value")

    def __init__(self, code: Code, scope: Scope) -> None:
        self._code, self._scope = code, scope
        self._value: Value = None

    def value(self) -> Value:
        if self._value is None:
            self._value = self._code(self._scope)
        return self._value


def located(fault: Fault | PuzzleError, span: Span) -> PuzzleError:
    """Gives a place to an error that has none yet."""
    return error(str(fault), span, fault.help) if isinstance(fault, Fault) else fault.at(span)


def narrowed(code: Code, narrow: Callable[[Value], T], span: Span) -> Callable[[Scope], T]:
    def run(scope: Scope) -> T:
        try:
            return narrow(code(scope))
        except FAULTS as fault:
            raise located(fault, span) from None

    return run
