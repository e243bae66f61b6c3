"""What makes two runs the same puzzle, and which variables a symmetry moves."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import puzzlec
from puzzlec.long_runs.locks import locked

SETS = "param set = tetrominoes\nregion 4x6\npieces set copies any\n"
SHAPES = 'param shape = tetrominoes["I"]\nregion 4x6\npiece P = shape copies any\n'
RULES = "var x in 1..9\nparam rule = x > 2\nrule\n"
PICTURES = """region load("a.txt") + load("b.txt") at (0, 4) + load("c.txt") at (0, 4)
piece D = 1x2 copies any"""


@pytest.mark.parametrize(
    ("spec", "total", "setting"),
    [
        (SETS, 2003, "set=trominoes"),
        (SHAPES, 4, 'shape=trominoes["I"]'),
        (RULES, 7, "rule=x > 5"),
    ],
)
def test_a_checkpoint_is_refused_for_other_params(run, spec, total, setting):
    command = ["count", "s.puzzle", "--checkpoint", "c"]
    assert run(*command, spec=spec).stdout == f"{total} solutions\n"
    other = run(*command, "-D", setting)
    assert other.exit_code == 2 and "another puzzle" in other.stderr
    assert run(*command).stdout == f"{total} solutions\n"


def test_a_checkpoint_is_refused_when_one_picture_becomes_a_copy_of_another(run):
    small, large = "##\n##\n", "####\n####\n"
    for name, text in (("a", large), ("b", small), ("c", small)):
        Path(f"{name}.txt").write_text(text)
    assert run("count", "s.puzzle", "--checkpoint", "c", spec=PICTURES).stdout == "13 solutions\n"
    Path("c.txt").write_text(large)
    assert run("count", "s.puzzle", "--checkpoint", "c").exit_code == 2


@pytest.mark.parametrize(
    ("spec", "params", "comment"),
    [
        (SETS, {"set": "trominoes"}, "set = trominoes"),
        (SHAPES, {}, 'shape = tetrominoes["I"]'),
        (RULES, {"rule": "x>5"}, "rule = x > 5"),
    ],
)
def test_exports_record_every_kind_of_param(spec, params, comment):
    for target in ("cnf", "dlx"):
        assert f"puzzlec param: {comment}\n" in str(puzzlec.loads(spec, **params).compile(target))


def test_two_runs_cannot_share_a_checkpoint(run):
    command = [sys.executable, "-m", "puzzlec", "count", "scott", "--checkpoint", "c"]
    with locked(Path("c")):
        second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 2 and "another run is using c" in second.stderr
    assert run(*command[3:]).stdout == "520 solutions\n"
    assert os.listdir() == ["c"]


@pytest.mark.parametrize(
    ("declaration", "distinct"),
    [
        ("var x[cells] in bool", 21),
        ("for r, c in cells: var x[r, c] in bool", 21),
        ("var x[0..3, 0..3] in bool", 21),
        ("var x[[7], 0..3, 0..3] in bool", 21),
        ('var x[0..3, 0..3, ["a"]] in bool', 21),
        ("var x[1..4, 1..4] in bool", 120),
        ("var x[0..15] in bool", 120),
    ],
)
def test_an_index_that_is_the_regions_cells_moves_with_them(declaration, distinct):
    count = puzzlec.loads(f"region 4x4\n{declaration}\ncount(x) == 2").count()
    group = "D4, order 8" if distinct == 21 else "C1, order 1"
    assert (count.total, count.distinct, count.group) == (120, distinct, group)


def test_an_unclear_cell_index_is_named_and_no_group_is_claimed():
    puzzle = puzzlec.loads("region 2x2\nvar x[0..1, 0..1, 0..1] in bool\ncount(x) == 1")
    assert "unclear which indices" in str(puzzle.warnings[0])
    assert (puzzle.count().distinct, puzzle.count().group) == (8, "C1, order 1")


def test_a_count_of_any_length_has_a_repr():
    count = puzzlec.Count(10**5000, 10**4999)
    assert repr(count).startswith(f"Count(total=1{'0' * 5000}, distinct=1{'0' * 4999}, group=None")


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_auto_answers_when_the_kernels_cannot_be_built(tmp_path, package):
    (tmp_path / f"{package}.py").write_text("raise ImportError('this build is broken')")
    settings = os.environ | {"PYTHONPATH": str(tmp_path), "PUZZLEC_CACHE": str(tmp_path / "cache")}

    def counted(*options):
        command = [sys.executable, "-m", "puzzlec", "count", "queens", "-D", "n=10", *options]
        return subprocess.run(command, env=settings, capture_output=True, text=True)

    assert counted().stdout == "724 solutions\n"
    refused = counted("--backend", "cover")
    assert refused.returncode == 2 and "this build is broken" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize(
    ("name", "settings", "total"),
    [
        ("set", [], 2003),
        ("givens", [], 72),
        ("rules", [], 8),
        ("matrix", [], 125),
        ("clues", [], 103),
        ("variable-index", [], 312),
        ("blank-mark", [], None),
        ("set", ["-D", "set=trominoes"], None),
        ("row-and-column", [], None),
        ("spaced", [], None),
    ],
)
def test_checkpoints_of_the_first_release_answer_only_for_the_same_meaning(
    run, monkeypatch, name, settings, total
):
    """Release 0.1 wrote these files. They are never to be made again."""
    shutil.copytree(Path(__file__).parent / "checkpoints/1-finished", ".", dirs_exist_ok=True)
    monkeypatch.delattr("puzzlec.solving.driver.Driver.steps")
    result = run("count", f"{name}.puzzle", "--distinct", "--checkpoint", name, *settings)
    if total is None:
        assert result.exit_code == 2 and "another puzzle" in result.stderr
    else:
        assert result.stdout.startswith(f"{total} solutions\n")
