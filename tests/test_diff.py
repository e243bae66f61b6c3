import json
import os
import shlex
import subprocess
import sys
from itertools import combinations, pairwise
from pathlib import Path

import pytest

from puzzlec import loads
from puzzlec.analysis.diff import puzzle_changes
from puzzlec.gallery import bundled

XYZ = "var x in 1..3\nvar y in 1..3\nvar z in 1..3\n"
BOARD = "region 3x4\npieces tetrominoes copies any\n"


@pytest.fixture
def diff(run):
    def compare(old, new, *options, name="b.puzzle"):
        Path(name).write_text(new, encoding="utf-8")
        return run("diff", "s.puzzle", name, *options, spec=old)

    return compare


def sections(result):
    return {change["section"] for change in json.loads(result.stdout)["changes"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "region 2x2\npiece D = 1x2 copies 2",
            'piece D = "#/#" copies 2..2 # hi\nregion  "##/##"\ncover exact',
        ),
        ("region 2x2\npiece D = 1x1 fixed", "region 2x2\npiece D = [(5, 5)]"),
        (XYZ + "x + y == z\nx < y", XYZ + "y > x and z == y + x"),
        (XYZ + "x * y * z > 2 or x == 1", XYZ + "1 == x or z * (y * x) > 2"),
        (XYZ + "x - y == 1", XYZ + "1 == x - y"),
        (XYZ + "for v in [x, y]: v != z", XYZ + "def f(a) = z != a\nf(y)\nf(x)\n1 < 2"),
        ("var x in 1..3", "var x in [3, 1, 2]"),
        (BOARD + "I adjacent only to L, T", BOARD + "every I adjacent only to T, L"),
        ("def f(a) = a\nlet k = 1", "let k  = 1\ndef f( a ) = (a)"),
    ],
)
def test_the_same_meaning(diff, old, new):
    result = diff(old, new, "--check")
    assert (result.stdout, result.exit_code) == ("No change in meaning.\n", 0)


@pytest.mark.parametrize(
    ("old", "new", "section"),
    [
        (BOARD, BOARD + "cover partial", "settings"),
        (BOARD, BOARD + "symmetries none", "settings"),
        ("region 1x2\npiece D = 1x2", "region 2x1\npiece D = 1x2", "cells"),
        ("region 2x2\npiece D = 1x2 fixed", "region 2x2\npiece D = 2x1 fixed", "pieces"),
        ("region 2x2\npiece D = 1x2", "region 2x2\npiece D = 1x2 copies 1..2", "pieces"),
        ("region 2x2\npiece D = 1x2", "region 2x2\npiece E = 1x2", "pieces"),
        ("var x in bool", "var x in 0..1", "variables"),
        ("var x in [1, 3]", "var x in 1..3", "variables"),
        ("region 2x2\nvar x[rows[0]] in bool", "region 2x2\nvar x[0, 0..1] in bool", "variables"),
        (XYZ + "minimize x", XYZ + "maximize x", "objective"),
        ("def f(a) = a", "def f(a) = -a", "definitions"),
    ],
)
def test_a_change_of_meaning(diff, old, new, section):
    result = diff(old, new, "--json", "--check")
    assert (sections(result), result.exit_code) == ({section}, 1)


@pytest.mark.parametrize(
    ("start", "rules"),
    [
        (XYZ, "true; false; x < y; y < x; x <= y; x == y; x != y; x // y == 1; y // x == 1; x % y == 1; x * y == 2; x * x * y == 2; min(x, y) == 2; max(x, y) == 2; min(x, max(y, z)) == 2; min(x, y, z) == 2; x - y == 1; y - x == 1; abs(x - y) == 1; (x, y) in [(1, 2)]; (y, x) in [(1, 2)]; all_different(x, y, z); [x, y][z] == 1; [y, x][z] == 1"),
        (BOARD, "true; I touches top; I touches left; L touches top; some L touches top; no L touches top; L covers (0, 0); L covers (0, 1); L inside 2x3; L overlaps 2x3; L crosses 2x3; L near T; T near L; L adjacent to T; L near only T; no 4 pieces meet; no 3 pieces meet; no 3 corners meet; solution symmetric under half_turn; solution symmetric under mirror_rows; placed(L) == 1; count(p == L for p in pieces) == 2; sum(len(p) for p in pieces) == 1"),
    ],
    ids=["variables", "pieces"],
)  # fmt: skip
def test_different_rules_never_look_alike(start, rules):
    puzzles = [loads(start + rule).definition for rule in rules.split("; ")]
    for old, new in combinations(puzzles, 2):
        assert {change.section for change in puzzle_changes(old, new)} == {"rules"}


def test_the_report(diff):
    old = 'puzzle "A"\nregion 2x2\nvar d[0..1] in 1..4\nfor i in [0]: d[i] == 1\npiece P = 1x2'
    new = 'region "##./.##"\nvar d[0..1] in 1..4\n\nfor i in [1]: d[i] == 1\npiece P = "##/#."'
    result = diff(old, new)
    assert result.exit_code == 0
    assert "      # #\n      - # +\n" in result.stdout
    assert "      old   new\n      # #   # #\n            #\n" in result.stdout
    assert "~ b.puzzle:4: d[i] == 1\n      - d[0] == 1\n      + d[1] == 1\n" in result.stdout
    assert result.stdout.endswith('title\n  - "A"\n')


def test_titles_and_expectations_are_not_meaning(diff):
    new = "puzzle: T\nvariables: {x: 1..3}\nexpect: {solutions: 3}"
    result = diff("var x in 1..3", new, "--json", "--check", name="b.yaml")
    assert (sections(result), result.exit_code) == ({"title", "expectations"}, 0)


def test_params(diff):
    old, new = "param n = 3\nvar x in 1..n", "var x in 1..3"
    assert diff(old, new).stdout.startswith("No change in meaning with n = 3.")
    assert "in 1..4 -> in 1..3" in diff(old, new, "-D", "n=4").stdout
    assert "neither spec has a param `m`" in diff(old, new, "-D", "m=4").stderr
    assert diff(old, new, "-D", "n=4,5").exit_code == 2


def test_bad_input(diff, run):
    result = diff("var x in 1..3", "var x in")
    assert (result.exit_code, result.stderr[:11]) == (2, "b.puzzle:1:")
    assert run("diff", "clarke").exit_code == 2


def test_the_gallery(run):
    for old, new in pairwise(bundled()):
        assert sections(run("diff", new, new, "--json")) == set(), new
        result = run("diff", old, new)
        assert (result.exit_code, bool(result.stdout)) == (0, True), new
    assert run("diff", "clarke", "clarke.yaml", "--check").exit_code == 0


def test_as_gits_driver(tmp_path, program):
    def git(*arguments):
        command = [
            program("git"),
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.org",
            *arguments,
        ]
        own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        own |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(
            command, cwd=tmp_path, env=own, check=True, capture_output=True, text=True
        ).stdout

    def commit(files):
        for name, text in files.items():
            path = tmp_path / "in here" / name
            path.unlink() if text is None else path.write_text(text)
        git("add", "-A")
        git("commit", "-m", "specs")

    git("init")
    git("config", "diff.puzzle.command", f"{shlex.quote(sys.executable)} -m puzzlec diff --")
    (tmp_path / "in here").mkdir()
    spec = 'import "shapes.puzzle"\nregion load("board.txt")\npiece D = domino copies '
    commit({".gitattributes": "*.puzzle diff=puzzle\n*.yaml diff=puzzle", "shapes.puzzle": "let domino = 1x2", "board.txt": "##\n##", "a.puzzle": spec + "2", "bad.puzzle": "var x in 1..2\n", "gone.yaml": "variables: {g: bool}", "old.puzzle": XYZ})  # fmt: skip
    commit({"a.puzzle": spec + "any", "bad.puzzle": "var x in\n", "gone.yaml": None, "fresh.puzzle": "var f in 5..6", "old.puzzle": None, "renamed.puzzle": XYZ + "# hi"})  # fmt: skip
    shown = git("diff", "-M", "HEAD~", "HEAD")
    assert "copies 2 -> 2 cells, free (2 orientations), copies any" in shown
    assert "from the work tree" in shown
    assert "b/in here/bad.puzzle:1:" in shown
    assert "-var x in 1..2\n+var x in\n" in shown
    assert "- g: in bool" in shown
    assert "+ f: in 5..6" in shown
    assert "a/in here/old.puzzle b/in here/renamed.puzzle\nNo change in meaning." in shown
