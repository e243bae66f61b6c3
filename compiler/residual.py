"""What is left of a puzzle's rules once everything but its hidden variables is known."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.terms import Operand, Term, Variable


@dataclass(frozen=True)
class Residual:
    """A puzzle with no geometry. Each of its shown variables stands for a term of the original."""

    definition: Definition
    inputs: Mapping[Variable, Term]


class _Entangled(Exception):
    """A hidden variable stands inside a rule about pieces, or beside a number about them."""


def residual_of(definition: Definition) -> Residual | None:
    """None if the hidden variables cannot be parted from the pieces."""
    inputs: dict[Variable, Term] = {}

    @cache
    def has_hidden(operand: Operand) -> bool:
        if isinstance(operand, Variable):
            return operand.is_hidden
        return isinstance(operand, Term) and any(map(has_hidden, operand.operands))

    @cache
    def parted(term: Term) -> Term:
        if isinstance(term, Variable):
            if not term.is_hidden:
                inputs[term] = term
            return term
        if term.kind == "bool" and not has_hidden(term):
            name = f"input {len(inputs)}"
            stand_in = Variable(name, (), name, (False, True), "bool")
            inputs[stand_in] = term
            return stand_in
        if term.is_geometric:
            raise _Entangled
        return term.with_operands(tuple(map(rewritten, term.operands)))

    def rewritten(operand: Operand) -> Operand:
        return parted(operand) if isinstance(operand, Term) else operand

    try:
        rules = tuple(replace(own, condition=rewritten(own.condition)) for own in definition.rules)
        objective = definition.objective
        if objective:
            objective = replace(objective, value=rewritten(objective.value))
    except _Entangled:
        return None
    hidden = (variable for variable in definition.variables if variable.is_hidden)
    variables = (*inputs, *hidden)
    bare = replace(definition, space=None, pieces=())
    return Residual(replace(bare, variables=variables, rules=rules, objective=objective), inputs)
