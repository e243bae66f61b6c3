"""Hidden variables: every method agrees with brute force on what a solution shows."""

from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.outside import exported_solutions

import puzzlec

SEARCHES = [
    {"backend": "auto"},
    {"backend": "cover"},
    {"backend": "sat"},
    {"method": "search"},
    {"method": "generate-and-test"},
]
CELLS = list(product(range(2), range(2)))
SIDES = [(a, b) for a, b in combinations(CELLS, 2) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
MOTIONS = [
    {cell: tuple(x ^ flip for x, flip in zip(cell[::order], flips)) for cell in CELLS}
    for order in (1, -1)
    for flips in CELLS
]
HEAD = "region 2x2\nvar x[cells] in 0..1\nhidden var h[cells] in 0..1\nhidden var k in 0..2"
RULES = {
    "for a in cells for b in neighbours(a): x[a] == x[b] implies h[a] != h[b]": lambda x, h, k: all(
        x[a] != x[b] or h[a] != h[b] for a, b in SIDES
    ),
    "sum(x) == 2 * k": lambda x, h, k: sum(x.values()) == 2 * k,
    "for c in cells: h[c] <= x[c]": lambda x, h, k: all(h[c] <= x[c] for c in CELLS),
    "sum(h) > k": lambda x, h, k: sum(h.values()) > k,
    "h[0, 0] + x[0, 1] == 2": lambda x, h, k: h[0, 0] + x[0, 1] == 2,
    "x[0, k] == 1": lambda x, h, k: k < 2 and x[0, k] == 1,
    "k != 1": lambda x, h, k: k != 1,
    "h[1, 1] == x[1, 1]": lambda x, h, k: h[1, 1] == x[1, 1],
    "sum(x) < 4": lambda x, h, k: sum(x.values()) < 4,
    "sum(h) == 3 and h[0, 0] + h[0, 1] < k - 1": lambda x, h, k: False,
}
OBJECTIVES = {
    "": lambda x, h, k: 0,
    "maximize sum(h) - k": lambda x, h, k: sum(h.values()) - k,
    "maximize k - sum(x)": lambda x, h, k: k - sum(x.values()),
}


def shown(solutions):
    return Counter(tuple(solution.variables.values()) for solution in solutions)


@given(st.randoms(use_true_random=True))
def test_variables(random):
    rules = random.sample(list(RULES), random.randint(0, 3))
    objective = random.choice(["", *OBJECTIVES])
    note(spec := "\n".join([HEAD, *rules, objective]))
    grids = [dict(zip(CELLS, values)) for values in product((0, 1), repeat=4)]
    feasible = [
        own for own in product(grids, grids, range(3)) if all(RULES[r](*own) for r in rules)
    ]
    score = OBJECTIVES[objective]
    best = max((score(*own) for own in feasible), default=None)
    wanted = {tuple(own[0].values()) for own in feasible if score(*own) == best}
    images = [{tuple(x[CELLS.index(m[c])] for c in CELLS) for m in MOTIONS} for x in wanted]
    classes = {frozenset(own & wanted) for own in images}
    puzzle = puzzlec.loads(spec)
    narrowed = puzzlec.loads("\n".join([HEAD, *rules[1:], objective])).given(*rules[:1])
    for search in SEARCHES:
        asked = random.choice([puzzle, narrowed])
        assert shown(asked.solutions(**search)) == Counter(wanted)
        count = asked.count(**search)
        assert (count.total, count.distinct) == (len(wanted), len(classes))
        assert count.optimum == (best if objective else None)
        assert len(list(asked.solutions(distinct=True, **search))) == len(classes)
    assert shown(exported_solutions(puzzle, "cnf")) == Counter(
        {tuple(x.values()) for x, _, _ in feasible}
    )


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("hidden", "plain"),
    [
        ("A near B implies k == 0\nB near C implies k == 1", "not (A near B and B near C)"),
        (
            "for p in pieces: p touches top implies len(p) == k + 2",
            "any(all(p touches top implies len(p) == n for p in pieces) for n in 2..3)",
        ),
        ("covered(rows[0]) == 3 * k", "covered(rows[0]) % 3 == 0"),
    ],
)
def test_pieces(search, hidden, plain):
    head = 'region 3x3\ncover partial\npiece A = 1x2\npiece B = 1x3\npiece C = "##/#."\n'
    puzzle, reference = (
        puzzlec.loads(f"{head}hidden var k in 0..1\n{hidden}"),
        puzzlec.loads(head + plain),
    )
    assert Counter(puzzle.solutions(**search)) == Counter(reference.solutions())
    assert puzzle.count(**search) == reference.count() and reference.count().total


def test_three_colourable_packings():
    count = puzzlec.load("three-colourable").count()
    assert (count.total, count.distinct) == (376, 94)  # TAOCP 7.2.2.1, exercise 277


def test_free_hidden_variables_cost_nothing():
    assert (
        puzzlec.loads("var x[1..50] in 1..3\nhidden var h[1..500] in 1..9").count().total == 3**50
    )


def test_an_outside_solver(run, program):
    spec = "var x in 0..4\nhidden var a in 0..2\nhidden var b in 0..1\nx == a + b"
    result = run("solve", "s.puzzle", "--all", "--solver", program("cadical"), spec=spec)
    assert sorted(line for line in result.stdout.splitlines() if "=" in line) == [
        f"x = {n}" for n in range(4)
    ]


def test_a_checkpoint_is_refused(run):
    result = run("count", "s.puzzle", "--checkpoint", "c", spec=HEAD)
    assert result.exit_code == 2 and "hidden variables" in result.stderr
