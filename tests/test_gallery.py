"""Every bundled spec that is quick gives the counts it expects."""

import pytest

import puzzlec
from puzzlec.expectations import findings
from puzzlec.gallery import bundled

QUICK = {name: path for name, path in bundled().items() if path.parent.name != "long"}
LOGIC = [name for name, path in QUICK.items() if path.parent.name == "logic"]


def check(name, **search):
    found = list(findings(puzzlec.load(name), **search))
    assert found and all(finding.holds for finding in found), list(map(str, found))


@pytest.mark.parametrize("name", QUICK)
def test_expectations(name):
    check(name)


@pytest.mark.parametrize("name", LOGIC)
def test_logic_puzzles_by_sat(name):
    check(name, backend="sat")


@pytest.mark.parametrize("name", ["dominoes-16x16", "tetrominoes-8x8", "y-15x15", "solid-3x4x5"])
def test_long_counts_that_are_quick(name):
    check(name)


@pytest.mark.parametrize(
    ("name", "param", "expected"),
    [
        # Knuth's answers to TAOCP 7.2.2.1-272 and 7.2.2.1-322.
        (
            "one-inside",
            "inner",
            dict(zip("FILNPTUVWXYZ", [47, 0, 3, 16, 9, 8, 3, 1, 30, 22, 5, 11])),
        ),
        ("tetrasticks", "omit", {"H": 72, "J": 382, "L": 607, "N": 530, "Y": 204}),
    ],
)
def test_distinct_counts_by_param(name, param, expected):
    assert {v: puzzlec.load(name, **{param: v}).count().distinct for v in expected} == expected


def test_totals_from_the_oeis():
    queens = [puzzlec.load("queens", n=n).count().total for n in range(1, 11)]
    assert queens == [1, 0, 0, 2, 10, 4, 40, 92, 352, 724]  # A000170
    mats = [puzzlec.load("tatami-mats", n=n).count().total for n in (5, 7, 8)]
    assert mats == [178, 1090, 2562]  # A192091, A192093, A192094
