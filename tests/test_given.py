"""`given` is the spec with those rules added, however many questions its solvers have had."""

import sys
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.packings import random_packing
from support.piece_rules import PieceRules

import puzzlec
from puzzlec.backends.cover.engine import CoverEngine
from puzzlec.backends.sat import engine
from puzzlec.backends.solver import Goal, Query, Resources
from puzzlec.compiler.lowering import conditions_of

SHIDOKU = "import sudoku\nsudoku(2, 2)"
RULES = [
    "digit[0, 0] == 1",
    "digit[1, 2] != 3",
    "digit[0, 0] == 9",
    "digit[2, 2] < digit[3, 3]",
    "sum(digit[c, c] for c in 0..3) == 10",
    'givens("1... ..1. .... ....")',
    "for c in 0..1: digit[0, c] + digit[1, c] > 4",
    "not all_different(digit[c, 3 - c] for c in 0..3)",
    "digit[0, 1] * digit[2, 3] == 6 or digit[3, 0] == 2",
    "true",
    "false",
]


def everything(puzzle, **search):
    count = puzzle.count(**search)
    solutions = Counter(str(solution.as_json()) for solution in puzzle.solutions(**search))
    assert puzzle.is_unique(**search) == (count.total == 1) and solutions.total() == count.total
    assert (puzzle.solve(**search) is None) == (not solutions)
    return count, solutions


@pytest.fixture(scope="module")
def shidoku():
    return puzzlec.loads(SHIDOKU)


@given(st.randoms(use_true_random=True))
def test_given_variables(shidoku, random):
    rules = random.sample(RULES, random.randint(0, 4))
    note(rules)
    backend = random.choice(["auto", "sat", "cover"])
    expected = everything(puzzlec.loads("\n".join([SHIDOKU, *rules])))
    assert everything(shidoku.given(*rules[:1]).given(*rules[1:]), backend=backend) == expected


@given(st.randoms(use_true_random=True))
def test_given_pieces(random):
    packing = random_packing(random)
    rules = PieceRules(random, packing)
    if random.random() < 0.3:
        rules.add_objective()
    base = puzzlec.loads(packing.text())
    rules.add_rules()
    note(packing.text())
    puzzle = base.given(*(text for text, _ in packing.rules))
    for backend in ("auto", "sat", "cover"):
        count = puzzle.count(backend=backend)
        assert (count.total, count.distinct) == (len(packing.solutions()), len(packing.classes()))


def test_listings_may_be_interleaved_and_abandoned(shidoku):
    ones, twos = (shidoku.given(f"digit[0, 0] == {n}").solutions(backend="sat") for n in (1, 2))
    assert len(list(islice(shidoku.given().solutions(backend="sat"), 5))) == 5
    pairs = list(zip(ones, twos, strict=True))
    assert len({str(solution) for pair in pairs for solution in pair}) == 2 * len(pairs) == 144


def test_a_solver_that_starts_afresh_forgets_nothing(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_SPARE_VARIABLES", 0)
    monkeypatch.setattr(engine, "_FEWEST_QUERIES", 2)
    puzzle = puzzlec.loads("var x in 0..3\nvar y in 0..3")
    for n in [*range(7)] * 20:
        assert (
            puzzle.given(f"x + y <= {n}").count(backend="sat").total == [1, 3, 6, 10, 13, 15, 16][n]
        )


def test_a_solver_in_its_own_process(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_CLAUSES_IN_PROCESS", 0)
    puzzle = puzzlec.loads(SHIDOKU)
    assert [puzzle.given(rule).count(backend="sat").total for rule in RULES[:3]] == [72, 216, 0]


@pytest.mark.parametrize("backend", [engine.SatEngine(), CoverEngine()])
def test_a_solver_takes_added_rows_and_assumptions(backend):
    puzzle = puzzlec.loads("var x in 1..4\nvar y in 1..4")
    solver = backend.open(puzzle.problem.model)

    def conditions(text):
        rules = puzzle.given(text).definition.rules
        return conditions_of(puzzle.problem.facts, rules)

    def finished(*assumed):
        run = solver.start(Query(Goal.COUNT, assumed), Resources())
        while not run.finished:
            run.step()
        run.close()
        return run

    assert finished().total == 16
    solver.add(*conditions("x < y"))
    (x_is_4,), (y_is_not_1,) = conditions("x == 4"), conditions("y != 1")
    assert [finished().total, finished(*conditions("x == 2")).total] == [6, 2]
    refuted = finished(y_is_not_1, x_is_4)
    assert refuted.total == 0 and refuted.core in (None, [x_is_4])


def test_a_given_puzzle_exports_explains_and_keeps_its_own_checkpoint(shidoku, tmp_path):
    puzzle = shidoku.given("digit[0, 0] == 1", "digit[0, 1] == 1")
    assert [clue.span.text for clue in puzzle.explain().conflict][:2] == list(
        puzzle.definition.givens
    )
    assert "given: digit[0,0] = 2" in str(shidoku.given("digit[0, 0] == 2").compile("cnf"))
    assert shidoku.count(checkpoint=tmp_path / "c").total == 288
    with pytest.raises(puzzlec.PuzzleError, match="another puzzle"):
        shidoku.given("digit[0, 0] == 1").count(checkpoint=tmp_path / "c")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("digit[0, 0] = 1", "<given>:1:13"),
        ("digt[0, 0] == 1", "did you mean `digit`"),
        ("var x in 1..2", "only rules"),
        ("maximize digit[0, 0]", "only rules"),
        (["digit[0, 0] == 1"], "cannot be a list"),
    ],
)
def test_a_bad_rule_is_refused_and_spoils_nothing(shidoku, rule, message):
    with pytest.raises(puzzlec.PuzzleError, match=message):
        shidoku.given(rule)
    assert shidoku.given("digit[3, 3] == 4").count().total == 72


def test_limits_belong_to_the_puzzle(monkeypatch):
    tight = puzzlec.Settings(limits=puzzlec.Limits(placements=100))
    puzzle = puzzlec.load("scott", tight)
    for ask in (puzzle.count, lambda: next(puzzle.solutions()), lambda: puzzle.compile("cnf")):
        with pytest.raises(puzzlec.PuzzleError, match=r"Limits\(placements="):
            ask()
    monkeypatch.setenv("PUZZLEC_MAX_PLACEMENTS", "100")
    with pytest.raises(puzzlec.PuzzleError, match="PUZZLEC_MAX_PLACEMENTS"):
        puzzlec.load("scott").count()
    roomy = puzzlec.Settings(limits=puzzlec.Limits(placements=10**6))
    assert puzzlec.load("scott", roomy).count().total == 520


def test_the_hosts_recursion_limit_is_left_alone():
    deep = "var x in 0..3\ndef f(n) = x if n == 0 else max(f(n - 1) - 1, 0) + 1\nf(190) == 2"
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        puzzle = puzzlec.loads(deep)
        seen = [(s.variables["x"], sys.getrecursionlimit()) for s in puzzle.solutions()]
        assert seen == [(2, 1000)] and puzzle.count().total == 1 and sys.getrecursionlimit() == 1000
    finally:
        sys.setrecursionlimit(before)
