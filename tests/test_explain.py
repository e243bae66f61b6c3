import json
from pathlib import Path

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.packings import random_packing
from support.piece_rules import PieceRules

import puzzlec
from puzzlec.gallery import bundled


def explained(spec):
    return puzzlec.loads(spec.replace("; ", "\n")).explain()


def test_a_minimal_conflict_with_its_lines():
    explanation = explained(
        "var x[1..3] in 1..3; x[1] < x[2]; x[3] != 1; x[2] < x[3]; x[1] + x[3] == 5"
    )
    assert [clue.span.line for clue in explanation.conflict] == [2, 4, 5]
    assert "  <string>:4: x[2] < x[3]" in str(explanation)


def test_conflicting_givens_are_named_one_by_one():
    explanation = explained('import sudoku; sudoku(2, 2); givens("1..1 .2.. .... ...3")')
    details = [clue.detail for clue in explanation.conflict]
    assert len(details) == 3 and details[1:] == ["digit[0,0] = 1", "digit[0,3] = 1"]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (
            'region "##./.##"; piece S = ".##/##." one-sided',
            "S fits nowhere in the region.\nIt is solvable if pieces may be flipped.",
        ),
        (
            "region 3x2; piece D = 1x2 copies 2 fixed; piece I = 2x1 fixed",
            "It is solvable if pieces may be turned.",
        ),
        ("region 6x11; pieces pentominoes", "It is solvable if cells may stay empty"),
        ("grid hex; region triangle(7); pieces tetrahexes", "a full search shows"),
        ("var a in 1..3; var b in 1..3; a == 2", "share this, where ? varies:\n\na = 2\nb = ?"),
        ("var a in 0..5000; var b in bool; a == 4000", "a = 4000\nb = ?"),
        ("var a in 1..4; var b in 1..4; a + b <= 5; maximize 2 * a + 0 * b", "unique"),
    ],
)
def test_words(spec, words):
    assert words in str(explained(spec))


@given(st.randoms(use_true_random=True))
def test_against_brute_force(random):
    packing = random_packing(random)
    PieceRules(random, packing).add_rules(most=4)
    note(packing.text())
    explanation, solutions = puzzlec.loads(packing.text()).explain(), packing.solutions()
    first_line = len(packing.text().split("\n")) - len(packing.rules) + 1
    rules = {line: holds for line, (_, holds) in enumerate(packing.rules, first_line)}

    def count(lines):
        return sum(all(rules[line](s) for line in lines) for s in packing.tilings)

    assert explanation.status == ["unsolvable", "unique", "several"][min(len(solutions), 2)]
    if not solutions:
        conflict = {clue.span.line for clue in explanation.conflict}
        assert count(conflict) == 0 and all(count(conflict - {line}) for line in conflict)
        return
    shared = {(name, frozenset(cells)) for name, cells in explanation.shared.pieces}
    assert shared == frozenset.intersection(*solutions)
    if len(solutions) == 1:
        live = {
            rule.span.line for rule in explanation.definition.rules if rule.condition is not True
        }
        redundant = {line for line in live if count(rules.keys() - {line}) == 1}
        assert {clue.span.line for clue in explanation.redundant} == redundant


@pytest.mark.parametrize(
    "name", [n for n, path in bundled().items() if path.parent.name != "long" and n != "fifteen"]
)
def test_the_gallery(run, name):
    report = json.loads(run("explain", name, "--json").stdout)
    total = puzzlec.load(name).count(distinct=False).total
    assert report["status"] == ["unsolvable", "unique", "several"][min(total, 2)]


def test_check_passes_the_gallery(run):
    result = run("check", bundled()["clarke"].parent.parent, "--json")
    warned = {Path(s["spec"]).stem for s in json.loads(result.stdout)["specs"] if s["diagnostics"]}
    assert (result.exit_code, warned) == (0, {"mutilated"})


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "s.puzzle",
            b"var x in 1..3\r\nexpect  1 solution # ?\r\n",
            b"var x in 1..3\r\nexpect  3 solutions # ?\r\n",
        ),
        (
            "s.puzzle",
            b"\xef\xbb\xbfvar x in 1..3\nminimize -x",
            b"\xef\xbb\xbfvar x in 1..3\nminimize -x\n\nexpect optimum -3\nexpect 1 solution\n",
        ),
        (
            "s.puzzle",
            b"var x in 1..3\nminimize -x\nexpect optimum 7",
            b"var x in 1..3\nminimize -x\nexpect optimum -3",
        ),
        (
            "s.yaml",
            b"variables: {x: 1..3}\nexpect:\n  solutions: 9 # no\n",
            b"variables: {x: 1..3}\nexpect:\n  solutions: 3 # no\n",
        ),
        ("s.yaml", b"variables: {x: 1..3}", b"variables: {x: 1..3}\nexpect: {solutions: 3}\n"),
        (
            "s.json",
            b'{"variables": {"x": "1..3"}}\n',
            b'{"variables": {"x": "1..3"},\n  "expect": {"solutions": 3}}\n',
        ),
    ],
)
def test_update_changes_only_the_results(run, name, before, after):
    Path(name).write_bytes(before)
    assert run("test", name, "--update").exit_code == 0
    assert Path(name).read_bytes() == after
    assert "1 passed" in run("test", name).stdout


def test_a_stopped_update_writes_nothing(run):
    spec = "region 9x10\npieces pentominoes with mirrors\nexpect 1 solution\n"
    assert run("test", "s.puzzle", "--update", "--timeout", 0.3, spec=spec).exit_code == 3
    assert Path("s.puzzle").read_text() == spec
