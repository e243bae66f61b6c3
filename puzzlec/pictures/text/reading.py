"""The values to draw, and what to remark on them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from puzzlec.compiler.terms import Scalar, Variable
from puzzlec.pictures.words import written

DIFFERS, UNKNOWN, GIVEN_OFF = "*", "?", "x"


class Reading(NamedTuple):
    values: Mapping[str, Scalar]
    others: Mapping[str, Scalar] | None = None  # to compare with
    is_solved: bool = True  # otherwise the values are givens, and most are missing

    def value(self, variable: Variable) -> Scalar | None:
        return self.values.get(variable.name)

    def is_unknown(self, variable: Variable) -> bool:
        return self.is_solved and variable.name not in self.values

    def differs(self, variable: Variable) -> bool:
        return self.others is not None and self.others[variable.name] != self.value(variable)

    def remark(self, variable: Variable | None) -> str:
        """In a comparison it is never empty, so that words line up."""
        if self.others is None:
            return ""
        return DIFFERS if variable and self.differs(variable) else " "

    def line_remark(self, variable: Variable) -> str:
        """What goes halfway along a line, or where it would be."""
        value = self.value(variable)
        if value is None:
            return UNKNOWN if self.is_solved else ""
        if value:
            return self.remark(variable).strip()
        return "" if self.is_solved else GIVEN_OFF

    def word(self, variable: Variable) -> str:
        if (value := self.value(variable)) is None:
            return UNKNOWN if self.is_solved else "."
        return written(value) + self.remark(variable)
