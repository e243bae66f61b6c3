"""A kept constraint that need hold only where a literal is false, as after `implies`."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.terms import Operand, Term

if TYPE_CHECKING:
    from puzzlec.compiler.checker import Judge
    from puzzlec.compiler.flat.cuts import Clause, Separators


@dataclass(eq=False)
class Excused(Term):
    rule: Term
    excuse: Linear  # of one literal
    has_cuts = True

    @property
    def operands(self) -> tuple[Operand, ...]:
        return *self.rule.operands, self.excuse

    def with_operands(self, operands: Sequence[Operand]) -> Term:
        return Excused(self.rule.with_operands(operands[:-1]), cast(Linear, operands[-1]))

    def value(self, judge: Judge) -> bool:
        return bool(judge.value(self.excuse) or judge.value(self.rule))

    def cuts(self, true: Container[int], separators: Separators) -> list[Clause]:
        ((_, excuse),) = self.excuse.literals
        return [] if excuse in true else [[excuse, *c] for c in self.rule.cuts(true, separators)]
