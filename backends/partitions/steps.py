"""Cuts an order of the variables into steps that each have few ways to set theirs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlec.backends.partitions.rules import Rules
from puzzlec.compiler.flat.model import TRUE, literal_of, negated

_MOST_VARIABLES = 64  # of one step


class Choice(NamedTuple):
    """One way to set the variables of a step."""

    true: frozenset[int]  # the true literals, TRUE among them
    gained: dict[int, int]  # by row, the weight of those
    lost: dict[int, int]  # and of their opposites


class Step(NamedTuple):
    variables: list[int]
    choices: list[Choice]  # all that no row rules out by itself


def steps_of(rules: Rules, order: Sequence[int]) -> Iterator[Step]:
    """A step may have two free variables, or all the placements that compete for a cell.

    The last step has no variable.
    """
    uses: list[list[tuple[int, int]]] = [[] for _ in range(2 * rules.variable_count + 2)]
    for number, row in enumerate(rules.rows):
        for literal, weight in zip(row.literals, row.weights):
            uses[literal].append((number, weight))

    def with_literal(choice: Choice, literal: int) -> Choice | None:
        gained, lost = choice.gained.copy(), choice.lost.copy()
        for number, weight in uses[literal]:
            gained[number] = gained.get(number, 0) + weight
            if gained[number] > rules.rows[number].high:
                return None
        for number, weight in uses[negated(literal)]:
            lost[number] = lost.get(number, 0) + weight
            if rules.rows[number].total - lost[number] < rules.rows[number].low:
                return None
        return Choice(choice.true | {literal}, gained, lost)

    def with_variable(step: Step, variable: int) -> Step:
        literals = negated(literal_of(variable)), literal_of(variable)
        choices = (with_literal(choice, x) for choice in step.choices for x in literals)
        return Step([*step.variables, variable], list(filter(None, choices)))

    step = empty = Step([], [Choice(frozenset([TRUE]), {}, {})])
    for variable in order:
        longer = with_variable(step, variable)
        if (
            len(longer.choices) > len(longer.variables) + 2
            or len(step.variables) == _MOST_VARIABLES
        ):
            yield step
            longer = with_variable(empty, variable)
        step = longer
    yield step
    yield empty
