"""Lowers a whole puzzle: its packing, its variables, its rules and its objective."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from puzzlec.basics.collector import collector_paused
from puzzlec.basics.diagnostics import placed_at
from puzzlec.basics.ragged import Ints, ints
from puzzlec.basics.source import Span
from puzzlec.compiler.definition import Objective
from puzzlec.compiler.facts import Facts, is_wide
from puzzlec.compiler.flat.integers import Linear
from puzzlec.compiler.flat.model import Cost, FlatModel, Labels, Takes
from puzzlec.compiler.lowering.builder import Builder, checked_reach
from puzzlec.compiler.lowering.packing import used
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.terms import Variable


@collector_paused()
def lower(facts: Facts, takes: Takes = frozenset(), impatient: bool = False) -> FlatModel:
    """The model of a puzzle. It still needs its passes.

    Constraints of the classes in `takes` are kept whole, and all others are decomposed. If it is
    impatient, it raises DearRules once helpers have taken noticeable time.
    """
    lowering = PuzzleLowering(facts, Builder(impatient=impatient), takes)
    lowering.declare()
    lowering.require_rules()
    objective = facts.puzzle.objective
    return lowering.model(lowering.cost(objective) if objective else None)


def source_label(span: Span) -> str:
    return " ".join(span.text.split())


class PuzzleLowering(Lowering):
    def __init__(self, facts: Facts, builder: Builder, takes: Takes = frozenset()) -> None:
        super().__init__(facts, builder, takes)
        self._orders: list[Ints] = []
        self._declared: dict[Variable, Sequence[int]] = {}

    def literals_of(self, variable: Variable) -> Sequence[int]:
        return self._declared[variable]

    @cached_property
    def fact_literals(self) -> Ints:
        values = ints(literal for own in self._declared.values() for literal in own)
        return np.concatenate([used(np.arange(self.facts.placement_count)), values])

    def declare(self) -> None:
        puzzle, builder = self.puzzle, self.builder
        if puzzle.pieces:
            builder.fresh(self.facts.placement_count)
            builder.begin("copies of each piece")
            self.packing.require_stock()
            builder.begin("one piece a cell")
            self._orders = self.packing.require_cover()
            if self.packing.space.grid.can_cross and not puzzle.crossings:
                builder.begin("no crossings")
                self.packing.forbid_crossings()
        builder.begin("one value a variable")
        for variable in self.facts.of_variable:
            self._declare_variable(variable)

    def _declare_variable(self, variable: Variable) -> None:
        domain = variable.domain
        if is_wide(variable):
            self._declared[variable] = self.builder.fresh(len(self.facts.of_variable[variable]))
            low, high = self.code(domain[0]), self.code(domain[-1])
            self.numbers.require_between(self.variable(variable), low, high)
            return
        self._declared[variable] = self.builder.one_of(len(domain), variable.name)
        if variable.kind in ("text", "cell"):  # so that codes go by declaration, and not by use
            self.variable(variable)

    def require_rules(self) -> None:
        span = None
        for rule in self.puzzle.rules:
            if rule.span is not span and rule.span != span:
                span = rule.span
                self.builder.begin(source_label(span))
            self.require_rule(rule)

    def cost(self, objective: Objective) -> Cost:
        sign = -1 if objective.maximize else 1
        self.builder.begin("the objective")
        with placed_at(objective.span):
            if Linear in self.takes:
                return self._cost_over_integers(objective, sign)
            number = self.number(objective.value)
            self.builder.clause([number.defined])
            literals, weights, offset = number.linear()
            checked_reach(weights)
        return Cost(ints(literals), sign * ints(weights), sign * offset, sign)

    def _cost_over_integers(self, objective: Objective, sign: int) -> Cost:
        value, defined = self.keeper.linear(objective.value)
        self.builder.clause([defined])
        least = min(sign * value.low, sign * value.high)
        excess = Linear.total([(sign, value)], -least)
        self.keeper.new_integer(range(excess.high + 1), excess)
        return Cost(ints(), ints(), least, sign, len(self.keeper.integers) - 1)

    def model(self, cost: Cost | None) -> FlatModel:
        builder, puzzle, facts = self.builder, self.puzzle, self.facts
        heading = [f"title: {puzzle.title}"] if puzzle.title else []
        heading += [f"param: {name} = {value}" for name, value in sorted(puzzle.params.items())]
        labels = Labels(
            heading,
            lambda fact: facts.labels[fact],
            builder.name,
            builder.source,
            partial(_variable_use, facts),
        )
        counts = builder.finish()
        self.known.clear()  # or else the cycle collector would have to walk it all
        return FlatModel(
            builder.variable_count,
            counts,
            self.fact_literals,
            labels,
            cost,
            self._orders,
            hidden_count=len(facts) - facts.shown_count,
            integers=self.keeper.integers,
            constraints=self.keeper.constraints,
        )


def _variable_use(facts: Facts, fact: int) -> tuple[str, Span | None]:
    variable, _ = facts.variable_of(fact)
    return variable.name, facts.puzzle.first_use(variable)
