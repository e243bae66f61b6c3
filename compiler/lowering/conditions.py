"""Lowers some rules alone, for a model that is already built."""

from __future__ import annotations

from collections.abc import Iterable

from puzzlec.compiler.definition import Rule
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import Condition, Extension
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.terms import Operand, Term


def conditions_of(facts: Facts, rules: Iterable[Rule]) -> list[Condition]:
    """Literals of facts for the rules that are only that, and one extension for all the rest."""
    conditions: list[Condition] = []
    others = []
    for rule in rules:
        literals = _fact_literals(facts, rule.condition)
        if literals is None:
            others.append(rule)
        else:
            conditions += literals
    if others:
        conditions.append(_extension(facts, others))
    return conditions


def _fact_literals(facts: Facts, condition: Operand) -> list[int] | None:
    if isinstance(condition, Term):
        return condition.fact_literals(facts, True)
    return [] if condition else None


def _extension(facts: Facts, rules: Iterable[Rule]) -> Extension:
    builder = Builder()
    builder.fresh(len(facts))
    lowering = Lowering(facts, builder)
    for rule in rules:
        lowering.require_rule(rule)
    return Extension(builder.finish(), builder.variable_count - len(facts))
