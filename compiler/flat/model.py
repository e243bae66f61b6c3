"""The IR: Boolean variables and bounded weighted counts, with no geometry.

Variables are numbered from 1. The literal `2 * v` says that `v` is true and `2 * v + 1` that it is
false, so `^ 1` negates. Literals 0 and 1 are the constants FALSE and TRUE.

A solution is its true *facts*: a placement is used, or a variable has a value. Every variable of a
model is determined by the facts, so a model has exactly one assignment for each solution, unless
some facts are hidden. For a back end that takes constraints whole, it also has those, and integers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged, among, ints
from puzzlec.basics.source import Span
from puzzlec.compiler.flat.integers import ByCuts, Constraint, Integer

FALSE, TRUE = 0, 1
NO_ORIGIN = -1

Literals = TypeVar("Literals", int, Ints)
# The classes of constraint that a back end takes whole, and `Linear` if it takes such an objective.
Takes = frozenset[type]
LAZY: Takes = frozenset([ByCuts])  # what the built-in SAT engine takes


def negated(literals: Literals) -> Literals:
    return literals ^ 1


def is_negated(literals: Ints) -> Bools:
    return (literals & 1).astype(np.bool_)


def variable_of(literals: Literals) -> Literals:
    return literals >> 1


def literal_of(variables: Literals) -> Literals:
    """The literal that says a variable is true."""
    return 2 * variables


@dataclass(frozen=True, eq=False)
class Counts:
    """Each row says: the weights of its true literals add up to between `low` and `high`.

    A clause is 1..all, at-most-one is 0..1 and exactly-one is 1..1. Once tidied, a row has positive
    weights and ascending variables, and its bounds lie within its total and exclude something.
    """

    literals: Ragged
    weights: Ints
    low: Ints
    high: Ints
    origins: Ints  # each row's number before any pass; labels and sources go by it

    @staticmethod
    def plain(literals: Ragged, low: int | Ints, high: int | Ints, origins: int | Ints) -> Counts:
        """Rows whose weights are all 1."""
        lows, highs, sources = (np.zeros(len(literals), np.int64) + x for x in (low, high, origins))
        return Counts(literals, np.ones_like(literals.values), lows, highs, sources)

    @staticmethod
    def joined(parts: Sequence[Counts]) -> Counts:
        columns = zip(*((p.weights, p.low, p.high, p.origins) for p in parts))
        return Counts(Ragged.joined([p.literals for p in parts]), *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.low)

    def take(self, rows: Ints) -> Counts:
        entries = self.literals.entries(rows)
        literals = entries.holding(self.literals.values[entries.values])
        weights = self.weights[entries.values]
        return Counts(literals, weights, self.low[rows], self.high[rows], self.origins[rows])

    def where(self, keep: Bools) -> Counts:
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def row(self, number: int) -> tuple[list[int], list[int], int, int]:
        """Its literals, weights, low and high."""
        entries = slice(*self.literals.starts[number : number + 2].tolist())
        literals, weights = self.literals.values[entries].tolist(), self.weights[entries].tolist()
        return literals, weights, int(self.low[number]), int(self.high[number])

    @cached_property
    def totals(self) -> Ints:
        return self.literals.sums(self.weights)

    @cached_property
    def unweighted(self) -> Bools:
        return np.equal(self.totals, self.literals.lengths)

    @cached_property
    def positive(self) -> Bools:
        """Rows with no negated variable."""
        return np.equal(self.literals.sums(self.literals.values & 1), 0)

    @cached_property
    def exclusive(self) -> Bools:
        """Rows of which at most one literal is true."""
        return np.asarray(self.unweighted & (self.high == 1))


@dataclass(frozen=True, eq=False)
class Cost:
    """`offset` plus the weights of the true literals, to be made as small as possible."""

    literals: Ints
    weights: Ints  # of either sign
    offset: int
    sign: int  # the objective's value is `sign * cost`
    integer: int | None = None  # an integer variable that is added too; it is at least 0

    @property
    def least(self) -> int:
        return self.offset + int(np.minimum(self.weights, 0).sum())


@dataclass(frozen=True)
class Labels:
    """Words for people. Nothing here affects the meaning."""

    heading: Sequence[str]  # the title and params
    fact: Callable[[int], str]
    item: Callable[[int], str | None]  # by a row's origin
    source: Callable[[int], str]  # the rule behind a row, by its origin
    # By one of a variable's facts: its name, and the first rule that uses it.
    variable: Callable[[int], tuple[str, Span | None]] = lambda fact: ("", None)


@dataclass(frozen=True, eq=False)
class FlatModel:
    variable_count: int
    counts: Counts
    facts: Ints  # the literal of each fact
    labels: Labels
    cost: Cost | None = None
    # Suggested orders in which to satisfy some exactly-one rows, by origin.
    orders: Sequence[Ints] = ()
    # A group of permutations of the facts, one a row, that carry solutions onto solutions.
    symmetries: Ints | None = None
    # Knuth's coloured items: the true variables of a row must all have the same nonzero weight.
    colourings: Counts = field(default_factory=lambda: Counts.plain(Ragged.of([]), 0, 1, 0))

    hidden_count: int = 0  # the last facts are the values of hidden variables
    integers: Sequence[Integer] = ()
    constraints: Sequence[Constraint] = ()

    @property
    def shown_count(self) -> int:
        return len(self.facts) - self.hidden_count

    @property
    def shown_facts(self) -> Ints:
        """The literals of the facts that make a solution."""
        return self.facts[: self.shown_count]

    @cached_property
    def is_projected(self) -> bool:
        """Whether one solution may have several assignments, which differ in what is hidden."""
        hidden = self.facts[self.shown_count :]
        return not among(hidden[hidden > TRUE] >> 1, self.shown_facts >> 1).all()

    @property
    def literal_count(self) -> int:
        return 2 * self.variable_count + 2

    @property
    def is_refuted(self) -> bool:
        return bool((self.counts.low > self.counts.totals).any())

    def refuted(self, origin: int = NO_ORIGIN) -> FlatModel:
        """The model with no solution: one clause with nothing in it."""
        counts = Counts.plain(Ragged.of([[]]), 1, 1, origin)
        cost = self.cost and replace(self.cost, literals=ints(), weights=ints(), integer=None)
        facts = np.zeros_like(self.facts)
        return FlatModel(0, counts, facts, self.labels, cost, hidden_count=self.hidden_count)

    def adding(self, counts: Counts) -> FlatModel:
        """With more rows, which need tidying and may spoil the symmetries."""
        return replace(self, counts=Counts.joined([self.counts, counts]), symmetries=None)

    def with_constraints_renamed(self, literals: Ints) -> FlatModel:
        """For a pass that renames: the kept constraints and integers, given each new literal."""
        if not self.integers and not self.constraints:
            return self
        table = literals.tolist()
        integers = [
            Integer(own.domain, own.equals and own.equals.renamed(table)) for own in self.integers
        ]
        constraints = [constraint.renamed(table) for constraint in self.constraints]
        return replace(self, integers=integers, constraints=constraints)

    def costing_at_most(self, most: int) -> FlatModel:
        assert self.cost
        if (place := self.cost.integer) is not None:
            if most < self.cost.offset:
                return self.refuted()
            integers = list(self.integers)
            allowed = integers[place].domain[: most - self.cost.offset + 1]
            integers[place] = replace(integers[place], domain=allowed)
            return replace(self, integers=integers, symmetries=None)
        literals = Ragged.of_table(self.cost.literals[None])
        bounds = ints([self.cost.least - self.cost.offset]), ints([most - self.cost.offset])
        return self.adding(Counts(literals, self.cost.weights, *bounds, ints([NO_ORIGIN])))

    @cached_property
    def _facts_of_literals(self) -> Ragged:
        return Ragged.grouped(self.facts, np.arange(len(self.facts)), self.literal_count)

    def facts_of(self, solutions: Ragged) -> Ragged:
        """The true facts of solutions that are given by their true literals."""
        own = self._facts_of_literals.take(solutions.values)
        always = self._facts_of_literals[TRUE]
        if not len(always):
            return Ragged(own.starts[solutions.starts], own.values)
        rows = np.arange(len(solutions))
        owners = np.concatenate([solutions.owners[own.owners], np.repeat(rows, len(always))])
        facts = np.concatenate([own.values, np.tile(always, len(rows))])
        return Ragged.grouped(owners, facts, len(rows))
