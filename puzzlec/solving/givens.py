"""Puzzles that are one compiled puzzle with more rules. They share its open solvers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from puzzlec.basics.diagnostics import Diagnostic, error
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.definition import Arrangement, Rule
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import Condition
from puzzlec.compiler.lowering import conditions_of
from puzzlec.solving.problems import SpecProblem

if TYPE_CHECKING:
    from puzzlec.solving.portfolio import Portfolio

_MOST_REMEMBERED = 20_000  # texts


class Given(NamedTuple):
    rules: Sequence[Rule]
    conditions: Sequence[Condition]


class Family:
    """What the puzzles that grow from one base have in common."""

    def __init__(self, base: SpecProblem, read_rules: Callable[[str], Sequence[Rule]]) -> None:
        self.base, self._read_rules = base, read_rules
        self._given = lru_cache(_MOST_REMEMBERED)(self._compiled)

    @cached_property
    def portfolio(self) -> Portfolio:
        from puzzlec.solving.portfolio import Portfolio  # `check` and `compile` need no engine

        return Portfolio.of(self.base, is_series=True)

    def _compiled(self, text: str) -> Given:
        rules = self._read_rules(text)
        return Given(rules, conditions_of(self.base.facts, rules))

    def member(self, texts: Sequence[str]) -> GivenProblem:
        for text in texts:
            if not isinstance(text, str):
                help = "pass each rule as a string, and a list of them with a * before it"
                raise error(f"a given rule cannot be a {type(text).__name__}", None, help)
        return GivenProblem(self, texts, list(map(self._given, texts)))


class GivenProblem(SpecProblem):
    """Searches use the base's solvers. Exports and symmetries need, and make, stages of its own."""

    def __init__(self, family: Family, texts: Sequence[str], givens: Sequence[Given]) -> None:
        self.family, self.base, self.texts = family, family.base, texts
        self.conditions = [condition for given in givens for condition in given.conditions]
        added = [rule for given in givens for rule in given.rules]
        whole = self.base.definition
        super().__init__(replace(whole, rules=(*whole.rules, *added), givens=tuple(texts)))

    @cached_property
    def checker(self) -> Checker:
        return self.base.checker

    @cached_property
    def facts(self) -> Facts:
        return self.base.facts.for_rules(self.definition)

    @property
    def has_hidden(self) -> bool:
        return self.base.has_hidden

    @property
    def is_dear(self) -> bool:  # type: ignore[override]
        return self.base.is_dear

    @cached_property
    def is_worth_testing(self) -> bool:
        return self.base.is_worth_testing

    @property
    def group_name(self) -> str:
        return self.base.group_name

    @cached_property
    def refutation(self) -> str | None:
        return self.base.refutation

    def _fault(self, arrangement: Arrangement) -> Diagnostic | None:
        return self.checker.fault(arrangement, self.definition.rules)
