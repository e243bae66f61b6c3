"""A puzzle as geometry and named rules, and a solution of one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.pieces import Piece
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Motion, Space
from puzzlec.compiler.terms import Operand, Scalar, Term, Variable, terms_below
from puzzlec.compiler.variable_motions import Role, VariableMotions
from puzzlec.grammar import syntax

GIVEN = "<given>"  # the name of the source of a rule that is added through the API


@dataclass(eq=False, slots=True)
class Rule:
    condition: Operand
    span: Span  # of the statement in the user's file, which may give many rules
    occurrence: object = ""  # its `str` is the detail, which is seldom wanted
    is_of_genre: bool = False  # from the library call that sets the puzzle up, not a setter's clue

    @property
    def detail(self) -> str:
        """Which of its statement's rules this is, as in `i = 3`."""
        return str(self.occurrence)

    def __reduce__(self) -> tuple[type[Rule], tuple[Operand, Span, str, bool]]:
        """An occurrence holds the evaluator, which cannot be pickled."""
        return Rule, (self.condition, self.span, self.detail, self.is_of_genre)


@dataclass(frozen=True, eq=False)
class Objective:
    value: Operand
    maximize: bool
    span: Span


@dataclass(frozen=True, eq=False)
class Definition:
    title: str | None
    params: Mapping[str, str]  # each value as the language writes it
    space: Space | None
    pieces: tuple[Piece, ...]
    partial: bool
    crossings: bool
    symmetries: str
    variables: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    objective: Objective | None
    expectations: tuple[syntax.Expect, ...]
    warnings: tuple[Diagnostic, ...]
    spans: Mapping[str, Span]  # where each name is declared, and the region
    sources: tuple[Source, ...]  # every file of the user's that went into it
    givens: tuple[str, ...] = ()  # the rules that were added through the API
    interchangeable: tuple[str, ...] = ()  # the arrays whose values "distinct" may rename, sorted
    # What `marks` and `rooms` read, one item a picture. Only drawings use them.
    marks: tuple[Mapping[Cell, int | str], ...] = ()
    rooms: tuple[tuple[Shape, ...], ...] = ()

    @cached_property
    def shown_variables(self) -> tuple[Variable, ...]:
        """Those that are part of a solution."""
        return tuple(variable for variable in self.variables if not variable.is_hidden)

    def first_use(self, variable: Variable) -> Span | None:
        """The first rule that mentions a variable; failing that, the objective or declaration."""
        uses = [(rule.condition, rule.span) for rule in self.rules]
        if self.objective:
            uses.append((self.objective.value, self.objective.span))
        seen: set[Term] = set()
        for root, span in uses:
            if variable in terms_below([root], seen):
                return span
        return self.spans.get(variable.array)

    @cached_property
    def variable_motions(self) -> VariableMotions:
        assert self.space
        return VariableMotions(self.space, self.variables)

    def moved_variables(self, motion: Motion) -> dict[Variable, Variable | None]:
        """An index that is made of cells or points moves with them."""
        return self.variable_motions.targets(motion)

    def value_role(self, variable: Variable) -> Role | None:
        """Whether its values are the region's cells or points, and so move."""
        if self.space is None or variable.kind != "cell":
            return None
        return self.variable_motions.value_role(variable)

    def has_cell_values(self, variable: Variable) -> bool:
        return self.value_role(variable) == "cells"

    def moved_value(self, motion: Motion, variable: Variable, value: Scalar) -> Scalar:
        role = self.value_role(variable)
        return self.variable_motions.images(motion).of_place(value, role) if role else value


class Placed(NamedTuple):
    name: str
    cells: tuple[Cell, ...]  # in reading order


@dataclass(frozen=True)
class Arrangement:
    """Placed pieces and variables' values. It is a solution if the checker finds no fault."""

    pieces: tuple[Placed, ...]
    variables: Mapping[str, Scalar]
