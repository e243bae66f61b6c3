"""The manual's new constraint is one module and one line of registration."""

import re
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from support.flat_models import assignments
from support.outside import exported_solutions

import puzzlec
from puzzlec.basics.source import Source
from puzzlec.compiler import constraints
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.lowering import lower
from puzzlec.compiler.symmetry.motions import symmetry_of
from puzzlec.editor.completion import completions

MANUAL = Path(__file__).parent.parent / "docs" / "architecture.md"
MODULE = f"{constraints.__name__}.some_sum"
COINS = "region 2x2\nvar coin[cells] in 1..4\n"


@pytest.fixture(autouse=True)
def registered(tmp_path, monkeypatch):
    text = re.search(r"(?s)## Adding a constraint.*?```python\n(.*?)```", MANUAL.read_text())[1]
    (tmp_path / "some_sum.py").write_text(text)
    monkeypatch.setattr(constraints, "__path__", [*constraints.__path__, str(tmp_path)])
    monkeypatch.setattr(constraints, "MODULES", [*constraints.MODULES, "some_sum"])
    yield
    del sys.modules[MODULE]


def can_pay(target, coins):
    return target == 0 or any(
        can_pay(target - coin, coins[n + 1 :]) for n, coin in enumerate(coins)
    )


def images(coins):
    a, b, c, d = coins
    for _ in range(4):
        a, b, c, d = c, a, d, b
        yield from [(a, b, c, d), (b, a, d, c)]


def plain(solutions):
    return Counter(tuple(solution.variables.values()) for solution in solutions)


@pytest.mark.parametrize(
    ("rule", "meaning"),
    [
        ("some_sum(7, coin)", lambda coins: can_pay(7, coins)),
        ("not some_sum(7, coin)", lambda coins: not can_pay(7, coins)),
        ("some_sum(5, coin[rows[0]]) != some_sum(3, coin)", lambda coins: can_pay(5, coins[:2]) != can_pay(3, coins)),
        ("not some_sum(2, [4 // (coin[0, 0] - 1), 1])", lambda coins: coins[0] < 3),
    ],
)  # fmt: skip
def test_it_agrees_with_brute_force(rule, meaning):
    expected = list(filter(meaning, product(range(1, 5), repeat=4)))
    distinct = len({min(images(coins)) for coins in expected})
    puzzle = puzzlec.loads(COINS + rule)
    for backend in ("auto", "cover", "sat"):
        assert plain(puzzle.solutions(backend=backend)) == Counter(expected)
        count = puzzle.count(backend=backend)
        assert (count.total, count.distinct) == (len(expected), distinct)
    for target in ("cnf", "dlx"):
        assert plain(exported_solutions(puzzle, target)) == Counter(expected)
    model = lower(Facts(puzzle.definition), frozenset([sys.modules[MODULE].SomeSum]))
    assert model.constraints and len(list(assignments(model))) == len(expected)


def test_its_key_proves_the_symmetries():
    assert (
        len(symmetry_of(Facts(puzzlec.loads(COINS + "some_sum(7, coin)").definition)).keeping) == 8
    )


def test_the_editor_offers_it():
    text = COINS + "some_"
    assert completions(Source("s.puzzle", text), len(text))[1]["some_sum"] == "Function"
