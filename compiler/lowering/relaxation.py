"""A cheap model that has all of a puzzle's solutions, and perhaps more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.model import FALSE, FlatModel
from puzzlec.compiler.lowering.builder import Builder, HelperRefused
from puzzlec.compiler.lowering.rules import PuzzleLowering
from puzzlec.compiler.terms import Operand, Variable


class Relaxation(NamedTuple):
    model: FlatModel  # it has no cost, and its hidden facts are FALSE
    has_rules: bool  # whether any row comes from a rule


def relaxed(facts: Facts) -> Relaxation:
    """The packing, the shown variables, and the rows that need no helper and nothing hidden."""
    builder = Builder()
    lowering = _Relaxing(facts, builder)
    lowering.declare()
    builder.allows_helpers, rows_before = False, builder.row_count
    lowering.require_rules()
    return Relaxation(lowering.model(None), builder.row_count > rows_before)


class _Relaxing(PuzzleLowering):
    def _declare_variable(self, variable: Variable) -> None:
        if variable.is_hidden:
            self._declared[variable] = [FALSE] * len(self.facts.of_variable[variable])
        else:
            super()._declare_variable(variable)

    def literals_of(self, variable: Variable) -> Sequence[int]:
        if variable.is_hidden:
            raise HelperRefused
        return super().literals_of(variable)

    def require(self, term: Operand, holds: bool = True) -> None:
        """With no helper in them, the rows that an abandoned rule has made are implied by it."""
        known = self.known
        try:
            super().require(term, holds)
        except HelperRefused:
            self.known, self.bound = known, {}
