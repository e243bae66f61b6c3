"""Counting by partitions on whole specs, alone and in the race."""

import random

import pytest

import puzzlec
from puzzlec.backends.cover.native import loader
from puzzlec.basics.stats import recording
from puzzlec.solving import policy

LINE = "var line[links] in bool\n"
LOOP = LINE + "loop(l for l in links if line[l])\n"
ON = "var on[cells] in bool\n"
PATCH = ON + "connected(c for c in cells if on[c])\n"
POND = "pieces tetrominoes\ncover partial\nconnected(c for c in cells if not filled(c))\n"
TOUR = """
let jumps = [(a, b) for a in cells for b in cells if a < b and abs((a[0] - b[0]) * (a[1] - b[1])) == 2]
var used[jumps] in bool
loop(j for j in jumps if used[j])
for c in cells: count(used[j] for j in jumps if c in j) == 2
"""


@pytest.fixture(autouse=True)
def kernels():
    loader.load()


def raced(text, ask):
    """The answer, and the statistics of each method that ran."""
    with recording() as stats:
        return ask(puzzlec.loads(text)), stats.methods


def counts(text, method):
    count = puzzlec.loads(text).count(distinct=True, method=method)
    return count.total, count.distinct


@pytest.mark.parametrize(
    "text",
    [
        "region 4x4\n" + LOOP,
        "grid hex\nregion 3x4\n" + LOOP,
        "grid cube\nregion 2x2x3\n" + LOOP,
        "grid triangle\nregion hexagon(2)\n" + LOOP,
        "region 3x4\n" + LINE + "path((l for l in links if line[l]), (1, 0), (1, 3))",
        "region 3x3\n" + PATCH + "connected(c for c in cells if not on[c])",
        "region 4x4\n" + PATCH + "count(on[c] for c in cells) == 6",
        "region 3x3\n" + LINE + "connected(cells, (l for l in links if line[l]))",
        "region 2x3\n"
        + LINE
        + ON
        + "connected((c for c in cells if on[c]), (l for l in links if line[l]))",
        "region 3x3\nvar x[cells] in 1..3\nfor k in 1..3: connected(c for c in cells if x[c] == k)",
        "region 5x5\n" + POND,
        "region 3x10\n" + TOUR,
    ],
)
def test_totals_and_classes_agree_with_sat(text):
    assert counts(text, "partitions") == counts(text, "sat")


@pytest.mark.parametrize("seed", range(20))
def test_random_local_rules_agree_with_sat(seed):
    """The passes merge such rules with the rows that a loop implies."""
    chance, rules = random.Random(seed), []
    for _ in range(5):
        cell = chance.randrange(4), chance.randrange(5)
        a = f"line[links_at({cell})[{chance.randrange(2)}]]"
        b, c = (f"line[links[{number}]]" for number in chance.sample(range(31), 2))
        degree = f"count(line[l] for l in links_at({cell}))"
        rules.append(
            chance.choice(
                [
                    f"not ({a} and {b})",
                    f"{a} == {b}",
                    f"{a} or ({b} and not {c})",
                    f"{degree} == 2",
                    f"{a} implies {degree} != 2",
                    b,
                ]
            )
        )
    puzzle = puzzlec.loads("region 4x5\n" + LOOP + "\n".join(rules))
    assert (
        puzzle.count(distinct=False, method="partitions").total
        == puzzle.count(distinct=False, method="sat").total
    )


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("region 10x12\n" + LOOP, 564_680_431_992_866_012_642_342),  # as Graphillion gives it
        ("region 6x6\n" + TOUR, 9862),  # OEIS A001230
    ],
)
def test_it_takes_most_of_a_race_with_many_solutions(text, total):
    count, methods = raced(text, lambda puzzle: puzzle.count(distinct=False))
    assert count.total == total
    assert set(methods) == {"sat", "partitions"}
    assert methods["partitions"].won == 1


def test_a_race_with_pieces_goes_on_while_the_gates_are_not_due():
    text = "region 6x9\n" + POND
    count, methods = raced(text, lambda puzzle: puzzle.count(distinct=False, timeout=300))
    assert methods["partitions"].won == 1
    assert (
        count.total
        == puzzlec.loads("region 9x6\n" + POND).count(distinct=False, method="partitions").total
    )


def test_it_stays_out_of_a_puzzle_with_few_solutions():
    rim = "for c in cells: if len(links_at(c)) == 4: count(line[l] for l in links_at(c)) == 0"
    count, methods = raced(
        "region 17x17\n" + LOOP + rim, lambda puzzle: puzzle.count(distinct=False)
    )
    assert count.total == 1
    assert set(methods) == {"sat"}


def test_it_joins_a_search_that_finds_nothing(monkeypatch):
    """No loop visits an odd number of cells, which takes SAT seconds to prove."""
    monkeypatch.setattr(policy, "_REFUTING_DELAY", 0.01)
    monkeypatch.setattr(policy, "_PARTITIONS_HEDGE", 20.0)
    everywhere = "for c in cells: count(line[l] for l in links_at(c)) == 2"
    text = "region 13x13\n" + LOOP + everywhere
    solution, methods = raced(text, lambda puzzle: puzzle.solve())
    assert solution is None
    assert methods["partitions"].won == 1


def test_conditions_narrow_the_count():
    puzzle = puzzlec.loads("region 7x7\n" + LOOP)
    parts = [
        puzzle.given(rule).count(distinct=False, method="partitions").total
        for rule in ("line[links[9]]", "not line[links[9]]")
    ]
    assert all(parts) and sum(parts) == 487_150_371  # OEIS A140517


def test_it_refuses_hidden_variables():
    puzzle = puzzlec.loads("region 2x2\n" + LOOP + "hidden var spare in 1..3\nspare > 1")
    with pytest.raises(puzzlec.PuzzleError, match="cannot count with hidden variables"):
        puzzle.count(distinct=False, method="partitions")
    assert puzzle.count(distinct=False).total == 1
