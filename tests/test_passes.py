"""Each simplifying pass on its own: on rows that can be read, and against brute force.

A row is written `low <= terms <= high`. A term is a letter, `~` negates, and `2a` has weight 2.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from random import Random
from string import ascii_lowercase

import numpy as np
import pytest

from puzzlec.backends.cover.matrix.covering import covering
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.compiler.flat.components import connect_rows
from puzzlec.compiler.flat.model import FALSE, TRUE, Cost, Counts, FlatModel, Labels
from puzzlec.compiler.flat.passes import FOR_FILES, Pass, simplified
from puzzlec.compiler.flat.passes.blocked import drop_blocked
from puzzlec.compiler.flat.passes.cliques import drop_subsumed, fill_pigeonholes, merge_conflicts
from puzzlec.compiler.flat.passes.propagation import merge_equivalents, propagate
from puzzlec.compiler.flat.passes.tidying import tidy

NAMES = ["false", "true", *(sign + letter for letter in ascii_lowercase for sign in ("", "~"))]
PASSES = [
    tidy, fill_pigeonholes, merge_equivalents, propagate, merge_conflicts, drop_subsumed,
    drop_blocked,
]  # fmt: skip


def model_of(*rows: str, variable_count: int = 0) -> FlatModel:
    """Its facts are its variables."""
    literals, weights, lows, highs = [], [], [], []
    for row in rows:
        low, terms, high = row.split("<=")
        pairs = re.findall(r"(-?\d*)(~?[a-z]+)", terms)
        literals.append([NAMES.index(name) for _, name in pairs])
        weights += [int(weight or 1) for weight, _ in pairs]
        lows.append(int(low))
        highs.append(int(high))
    table = Ragged.of(literals)
    counts = Counts(table, ints(weights), ints(lows), ints(highs), np.arange(len(rows)))
    size = max(variable_count, int(table.values.max(initial=0)) // 2)
    return FlatModel(size, counts, 2 * np.arange(1, size + 1), Labels((), str, str, str))


def names_in(model: FlatModel) -> dict[int, str]:
    """A pass renumbers variables, so each is named after the first fact that it stands for."""
    names = {FALSE: "false", TRUE: "true"}
    for letter, literal in zip(ascii_lowercase, model.facts.tolist()):
        names.setdefault(literal, letter)
        names.setdefault(literal ^ 1, f"~{letter}")
    return names


def rows_of(model: FlatModel) -> list[str]:
    names, rows = names_in(model), []
    for literals, weights, low, high in map(model.counts.row, range(len(model.counts))):
        terms = [f"{'' if w == 1 else w}{names[literal]}" for literal, w in zip(literals, weights)]
        rows.append(f"{low} <= {' '.join(terms)} <= {high}")
    return rows


def facts_of(model: FlatModel) -> str:
    return " ".join(map(names_in(model).get, model.facts.tolist()))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("1 <= b a <= 1", ["1 <= a b <= 1"]),
        ("2 <= a b a c <= 2", ["2 <= 2a b c <= 2"]),
        ("2 <= a ~a b c <= 2", ["1 <= b c <= 1"]),
        ("2 <= true false a b <= 2", ["1 <= a b <= 1"]),
        ("0 <= a -1b <= 0", ["1 <= a ~b <= 1"]),
        ("2 <= ~a ~b ~c <= 3", ["0 <= a b c <= 1"]),
        ("-3 <= a b c <= 1", ["0 <= a b c <= 1"]),
        ("3 <= 9a 2b c <= 99", ["3 <= 3a 2b c <= 6"]),
        ("0 <= 9a 2b c <= 9", ["0 <= 3a 2b c <= 3"]),
        ("1 <= 2a 2b 4c <= 5", ["1 <= a b 2c <= 2"]),
        ("0 <= a ~b c <= 2", ["1 <= ~a b ~c <= 3"]),
        ("0 <= a b c <= 2", ["0 <= a b c <= 2"]),
        ("0 <= a b <= 2", []),
    ],
)
def test_tidy(row: str, expected: list[str]) -> None:
    assert rows_of(tidy(model_of(row))) == expected


@pytest.mark.parametrize(
    ("step", "rows", "culprit"),
    [
        (tidy, ["1 <= a b <= 1", "3 <= 2a 2b <= 3"], 1),
        (propagate, ["0 <= c d <= 1", "2 <= a b <= 2", "0 <= a b <= 1"], 2),
        (fill_pigeonholes, ["0 <= a b <= 1", "0 <= c d <= 1", "3 <= a b c d <= 4"], 2),
    ],
)
def test_a_refutation_names_its_row(step: Pass, rows: list[str], culprit: int) -> None:
    model = step(model_of(*rows))
    assert model.is_refuted
    assert model.counts.origins.tolist() == [culprit]


def test_propagate_follows_a_chain() -> None:
    model = propagate(model_of("1 <= a <= 1", "0 <= a b <= 1", "1 <= b c <= 2", "2 <= c d e <= 2"))
    assert facts_of(model) == "true false true d e"
    assert rows_of(model) == ["1 <= d e <= 1"]


def test_propagate_weighs_literals() -> None:
    model = propagate(model_of("4 <= 6a 3b c d <= 4"))
    assert facts_of(model) == "false true c d"
    assert rows_of(model) == ["1 <= c d <= 1"]


def test_merge_equivalents() -> None:
    rows = ["1 <= a ~b <= 1", "1 <= ~b c <= 1", "1 <= c d <= 1"]
    model = merge_equivalents(model_of(*rows))
    assert facts_of(model) == "a a a d"
    assert rows_of(model) == ["1 <= a d <= 1"]


def test_fill_pigeonholes() -> None:
    lines = ["a b", "c d", "a c", "b d"]
    holes = [f"0 <= {line} <= 1" for line in lines]
    filled = fill_pigeonholes(model_of(*holes, "2 <= a b c d <= 2"))
    assert rows_of(filled) == [f"1 <= {line} <= 1" for line in lines]
    roomy = [*holes, "2 <= a b c d e <= 2"]
    assert rows_of(fill_pigeonholes(model_of(*roomy))) == roomy


def test_merge_conflicts() -> None:
    model = model_of("0 <= a b <= 1", "0 <= c d <= 1", "0 <= a c <= 1", "0 <= b c <= 1")
    assert rows_of(merge_conflicts(model)) == ["0 <= a b c <= 1", "0 <= c d <= 1"]


def test_drop_subsumed() -> None:
    kept = ["1 <= a b c <= 1", "0 <= c d <= 1", "1 <= b c <= 1"]
    assert rows_of(drop_subsumed(model_of("0 <= a b <= 1", *kept, "0 <= c d <= 1"))) == kept


def test_drop_blocked() -> None:
    model = model_of("1 <= a b <= 1", "0 <= a c <= 1", "0 <= b c <= 1", "1 <= c d e <= 1")
    model = drop_blocked(model)
    assert facts_of(model) == "a b false d e"
    assert rows_of(model) == ["1 <= a b <= 1", "1 <= d e <= 1"]


def test_connected_components() -> None:
    assert connect_rows(7, Ragged.of([[5, 3], [], [6, 1, 2], [0, 5]])).tolist() == [
        0,
        1,
        1,
        0,
        4,
        0,
        1,
    ]


def random_rows(random: Random, letters: str) -> list[str]:
    """A few rows of a kind that some pass looks for."""
    some = random.sample(letters, random.randint(2, 4))
    signed = [random.choice(["", "~"]) + letter for letter in some]
    kind = random.choice(["one", "conflicts", "equal", "clause", "pigeons", "weighted"])
    if kind == "one":
        return [f"{random.randint(0, 1)} <= {' '.join(some)} <= 1"]
    if kind == "conflicts":
        return [f"0 <= {a} {b} <= 1" for a, b in combinations(some, 2) if random.random() < 0.8]
    if kind == "equal":
        return [f"1 <= {signed[0]} {signed[1]} <= 1"]
    if kind == "clause":
        return [f"1 <= {' '.join(signed)} <= 9"]
    if kind == "pigeons":
        a, b, c, d, e = random.sample(letters, 5)
        tally = f"2 <= {a} {b} {c} {d} {random.choice(['', e])} <= {random.randint(2, 4)}"
        return [f"0 <= {a} {b} <= 1", f"0 <= {c} {d} <= 1", tally]
    names = [*signed, random.choice(NAMES[: 2 * len(letters) + 2])]
    terms = [f"{random.choice([-2, 1, 1, 2, 4, 6])}{name}" for name in names]
    low = random.randint(-3, 4)
    return [f"{low} <= {' '.join(terms)} <= {low + random.choice([1, 3, 6, 99])}"]


def random_model(random: Random) -> FlatModel:
    letters = ascii_lowercase[: random.randint(5, 6)]
    rows = [row for _ in range(random.randint(1, 4)) for row in random_rows(random, letters)]
    model = model_of(*rows, variable_count=len(letters))
    priced = ints(random.sample(range(2, model.literal_count), 3))
    cost = Cost(priced, ints(random.randint(-3, 3) for _ in priced), 1, 1)
    facts = ints(fact + (random.random() < 0.2) for fact in model.facts.tolist())
    return replace(model, facts=facts, cost=cost)


def solutions(model: FlatModel) -> Counter[tuple[frozenset[int], int]]:
    """The true facts and the cost of every assignment that satisfies the rows."""
    values = np.array(list(product([0], *[[0, 1]] * model.variable_count)))
    truths = np.stack([values, 1 - values], axis=2).reshape(len(values), -1)
    for literals, weights, low, high in map(model.counts.row, range(len(model.counts))):
        sums = truths[:, literals] @ ints(weights)
        truths = truths[(low <= sums) & (sums <= high)]
    costs = truths[:, model.cost.literals] @ model.cost.weights + model.cost.offset
    facts = [frozenset(np.flatnonzero(row).tolist()) for row in truths[:, model.facts]]
    return Counter(zip(facts, costs.tolist()))


@pytest.mark.parametrize("step", PASSES, ids=lambda step: step.__name__)
def test_a_pass_keeps_the_solutions_and_their_costs(step: Pass) -> None:
    random, changed = Random(step.__name__), 0
    for _ in range(400):
        model = random_model(random)
        before = model if step is tidy else tidy(model)
        if before.is_refuted:
            continue
        after = step(before)
        assert solutions(after) == solutions(model)
        changed += rows_of(after) != rows_of(before)
    assert changed >= 10


@pytest.mark.parametrize("mirror_lower_bounds", [False, True])
def test_a_matrix_has_one_cover_for_each_solution(mirror_lower_bounds: bool) -> None:
    random, compared = Random(0), 0
    for _ in range(200):
        original = random_model(random)
        model = simplified(original, FOR_FILES)
        if model.is_refuted:
            assert not solutions(original)
            continue
        lowered = covering(model, mirror_lower_bounds)
        matrix = lowered.matrix
        items = matrix.items.holding(2 * matrix.items.values + 2)
        options = {literal: 2 * option + 2 for option, literal in enumerate(lowered.literals)}
        options |= {FALSE: FALSE, TRUE: TRUE}
        as_model = FlatModel(
            matrix.option_count,
            Counts(items, matrix.weights, matrix.low, matrix.high, lowered.origins),
            ints(options.get(fact, FALSE) for fact in model.facts),
            model.labels,
            Cost(2 * np.arange(matrix.option_count) + 2, lowered.costs, lowered.cost_offset, 1),
        )
        assert (matrix.weights > 0).all() and (lowered.costs >= 0).all()
        assert solutions(as_model) == solutions(original)
        compared += 1
    assert compared >= 100
