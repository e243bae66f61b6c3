import json
from pathlib import Path

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.packings import random_packing
from support.piece_rules import PieceRules

import puzzlec
from puzzlec.analysis.clues import clues_of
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
    assert len(details) == 3 and details[:2] == ["digit[0,0] = 1", "digit[0,3] = 1"]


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


def test_a_setters_clues_come_before_a_librarys_rules():
    redundant = explained('import sudoku; sudoku(2, 2); givens("1234 3412 2143 43..")').redundant
    is_given = [clue.detail.startswith("digit[") for clue in redundant]
    assert is_given == sorted(is_given, reverse=True) and is_given[0] and not is_given[-1]


def test_a_long_chain_takes_few_questions(run):
    spec = "var x[0..2000] in 1..3\nfor i in 0..1999: x[i] != x[i + 1]\nx[7] == 1\nx[9] < 3"
    result = run("explain", "s.puzzle", "--json", "--stats", "--backend", "sat", spec=spec)
    assert json.loads(result.stdout)["shared"]["variables"] == {"x[7]": 1}
    queries = next(line.split()[1] for line in result.stderr.splitlines() if line.startswith("sat"))
    assert int(queries) < 30


@pytest.mark.parametrize(
    ("spec", "verdict", "words"),
    [
        ("var a in 1..3\na > 1\na < 3\na != 1", "unique", "The solution is unique."),
        ("var a in 1..3\na > 2\na < 3", "unsolvable", "There is no solution."),
        ("var a[1..9] in 1..3\na[1] == 2", "several", "Those seen so far share"),
    ],
)
def test_a_stopped_explanation_shows_what_it_has(run, monkeypatch, spec, verdict, words):
    def out_of_time(*arguments):
        raise puzzlec.Timeout

    monkeypatch.setattr("puzzlec.solving.searches.Searches.first", out_of_time)
    result = run("explain", "s.puzzle", spec=spec)
    assert result.exit_code == 3 and words in result.stdout and "Incomplete" in result.stdout
    assert "Every clue" not in result.stdout and "full search" not in result.stdout
    report = json.loads(run("explain", "s.puzzle", "--json").stdout)
    assert (report["status"], report["verdict"]) == ("incomplete", verdict)


def test_units_that_start_alike_are_different_clues():
    spec = 'import sudoku\nsudoku(2, 2)\ngivens("1... ..1. .1.. ....")\ndigit[3, 3] == 2'
    details = [clue.detail for clue in clues_of(puzzlec.loads(spec).definition)]
    for last in ("(0, 3)", "(3, 0)", "(1, 1)"):
        assert any(detail.endswith(f"[(0, 0), ..., {last}]") for detail in details)
    assert all(len(clue.rules) == 1 for clue in puzzlec.loads(spec).explain().conflict)


@pytest.mark.parametrize(
    "rules",
    [
        "for own in [[1, 2, 5], [1, 3, 5], [1, 4, 5]]: x != own[1]",
        "def avoid(n) = {\n  x != n\n}\navoid(2)\navoid(3)\navoid(4)",
    ],
)
def test_rules_with_one_label_are_numbered_and_not_merged(rules):
    conflict = puzzlec.loads(f"var x in [2, 4]\n{rules}").explain().as_json()["conflict"]
    assert [clue["detail"][-15:] for clue in conflict] == ["(number 1 of 3)", "(number 3 of 3)"]


def test_given_rules_are_numbered():
    puzzle = puzzlec.loads("var x in 1..5").given("x > 3", "x > 0").given("x < 2")
    explanation = puzzle.explain()
    assert "<given 1>:1: x > 3\n  <given 3>:1: x < 2" in str(explanation)
    assert [own["source"] for own in explanation.as_json()["conflict"]] == [
        "<given 1>",
        "<given 3>",
    ]
