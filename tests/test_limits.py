"""Input past a limit is refused by name, and real puzzles stay within the limits."""

import re
from pathlib import Path

import pytest

from puzzlec import api
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError

X = "var x in 1..2\n"
PENTOMINOES = "region 6x10\npieces pentominoes\n"


@pytest.mark.parametrize(
    ("limit", "spec"),
    [
        ("SPEC_SIZE", "#" * 2_000_001),
        ("NESTING", "(" * 200 + "1" + ")" * 200),
        ("MACRO_DEPTH", X + "def f(n) = f(n + 1)\nf(0)"),
        ("STEPS", X + "for i in 1..999 for j in 1..9999: x != i + j"),
        ("STEPS", X + "region 50x50\nfor a in cells: for b in cells: a == b or x == 1"),
        ("STEPS", X + "for i in 1..3000 for j in 1..i: x != i + j"),
        ("STEPS", X + "region 2x2\ncells == 0..2**40"),
        ("STEPS", X + "(1..10**12)[x] == 1"),
        ("STEPS", "var x[1..2, 1..2] in bool\nall(x[[1] * 9000, [1] * 9000])"),
        ("STEPS", X + "let a = [0] * 9000\nlet b = [a] * 9000\nb == b"),
        ("STEPS", X + "all_different((x, i) for i in 1..5000)"),
        ("STEPS", PENTOMINOES + "".join(f"for {p} in pieces: " for p in "abcdefg")
         + "a near b or c near d or e near f or g touches top"),
        ("CELLS", "grid triangle\nregion hexagon(999)\npieces hexiamonds"),
        ("CELLS", "region 2000x2000\npieces pentominoes"),
        ("PLACEMENTS", "var x[1..900, 1..1000] in 1..9"),
        ("CLAUSES", "var x[1..3000] in 1..3000\nall_different(x)"),
    ],
    ids=lambda value: value[-30:],
)  # fmt: skip
def test_past_a_limit(run, limit, spec):
    result = run("check", "s.puzzle", spec=spec)
    assert result.exit_code == 2
    assert f"PUZZLEC_MAX_{limit} to raise it" in result.stderr


def test_a_cell_is_in_no_range_however_long(run):
    assert run("count", "s.puzzle", spec=X + "(0, 0, 0) in 0..2**40").stdout == "0 solutions\n"


@pytest.mark.parametrize(
    ("limit", "spec"),
    [
        ("PLACEMENTS", PENTOMINOES),
        ("CLAUSES", PENTOMINOES),
        ("SHAPES", "region 9x9\npieces polyforms(30)"),
        ("STEPS", X + "def f(n) = x if n == 0 else f(n - 1) + f(n - 1)\nf(60) > 0"),
        ("STEPS", X + "def f(n, a) = a if n == 0 else f(n - 1, [a, a])\nf(60, 1) == f(60, 1)"),
    ],
)
def test_a_limit_follows_its_variable(run, monkeypatch, limit, spec):
    monkeypatch.setenv(f"PUZZLEC_MAX_{limit}", "300")
    result = run("check", "s.puzzle", spec=spec)
    assert result.exit_code == 2
    assert "past the limit of 300 " in result.stderr


def test_import_depth(run, tmp_path):
    for number in range(40):
        (tmp_path / f"{number}.puzzle").write_text(f'import "{number + 1}.puzzle"')
    assert "PUZZLEC_MAX_IMPORT_DEPTH" in run("check", "0.puzzle").stderr


def test_dlx_entries(monkeypatch):
    monkeypatch.setenv("PUZZLEC_MAX_CLAUSES", "50")
    with pytest.raises(PuzzleError, match="PUZZLEC_MAX_CLAUSES"):
        api.from_dlx("A B\n" * 30)


@pytest.mark.parametrize(
    "spec",
    [
        "region 2x2\npiece M = 1x1 copies any\nno 99999999999999999999 pieces meet",
        "var x in 1..10**12\nx == len(1..10**9) and x in 5..10**11",
        "var x in 1..1\nfor i in 1..2000 for j in i..i: x <= j",
        "var x in 1..1\nfor i in 1..2000 if i == 1 for j in 1..2000: x <= j",
    ],
)
def test_what_only_looks_large(spec):
    assert api.loads(spec).count().total == 1


def test_the_docs_give_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"(?m)^\| `(PUZZLEC_\w+)` \| ([\d,]+) ", page))
    every = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert rows == {limit.variable: f"{limit.default:,}" for limit in every}
