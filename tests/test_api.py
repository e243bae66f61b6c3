import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pysat.solvers import Minisat22

import puzzlec

PUZZLEC = [sys.executable, "-m", "puzzlec"]


def test_every_public_name_exists():
    assert all(getattr(puzzlec, name) for name in puzzlec.__all__)


def test_params_of_each_kind():
    spec = 'param n = 1\nparam holes = []\nparam word = "a"\nregion box(n, n) - holes\nvar x[cells] in [word]'
    solution = puzzlec.loads(spec, n=2, holes=[(0, 0), (1, 1)], word="two words").solve()
    assert solution.variables == {"x[0,1]": "two words", "x[1,0]": "two words"}
    assert puzzlec.load("one-inside", inner="X").count().distinct == 22


def test_from_a_dict():
    puzzle = puzzlec.from_dict(
        {
            "params": {"n": 2},
            "region": "box(2, n)",
            "pieces": [{"name": "D", "shape": "1x2", "copies": "any"}],
        },
        n=10,
    )
    assert puzzle.count().total == 89


def test_solutions_are_lazy():
    endless = puzzlec.loads("region 30x30\npiece D = 1x2 copies any").solutions()
    assert len(set(islice(endless, 5))) == 5


def test_errors_carry_their_diagnostics():
    with pytest.raises(puzzlec.PuzzleError) as fault:
        puzzlec.loads("var x in 1..3\nx == y\nx < z")
    assert [(d.span.line, d.span.column) for d in fault.value.diagnostics] == [(2, 6), (3, 5)]


def test_a_timeout_raises_with_lower_bounds():
    with pytest.raises(puzzlec.Timeout) as stop:
        puzzlec.load("queens", n=30).count(timeout=0.3)
    assert isinstance(stop.value.at_least, puzzlec.Count)


def test_handing_over_to_pysat():
    cnf = puzzlec.load("queens").compile("cnf")
    with Minisat22(bootstrap_with=cnf.to_pysat()) as solver:
        assert solver.solve()
        assert len(cnf.decode(solver.get_model()).solutions[0].pieces) == 8


def test_notebook_drawings():
    puzzle = puzzlec.load("scott")
    for thing in (puzzle, puzzle.solve()):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("name", ["x.svg", "x.html", "x.txt", "x.json"])
def test_solve_writes_files(run, name):
    assert run("solve", "tetrahexes", "--all", "-o", name).stdout == "18 solutions in all.\n"
    text = Path(name).read_text()
    assert (
        len(json.loads(text)["solutions"]) == 18
        if name == "x.json"
        else "18 solutions in all." in text
    )


def test_list_and_copy(run):
    names = [entry["name"] for entry in json.loads(run("list", "--json").stdout)["specs"]]
    assert {"clarke", "soma", "sudoku"} <= set(names) and "Soma cube" in run("list").stdout
    assert run("copy", "soma").exit_code == 0 and run("test", "soma.puzzle").exit_code == 0
    Path("soma.puzzle").write_text("mine")
    assert run("copy", "soma").exit_code == 2 and Path("soma.puzzle").read_text() == "mine"


def test_shell_completion_and_version(run):
    words = {
        "_PUZZLEC_COMPLETE": "bash_complete",
        "COMP_WORDS": "puzzlec solve sco",
        "COMP_CWORD": "2",
    }
    result = subprocess.run(PUZZLEC, env=os.environ | words, capture_output=True, text=True)
    assert result.stdout.split() == ["plain,scott"]
    assert run("--version").stdout.startswith("puzzlec 0.")


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "s.puzzle").write_text("region 12x12\npiece D = 1x2 copies any")
    command = [*PUZZLEC, "solve", tmp_path / "s.puzzle", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"Solution 1\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    "command", [["check", "clarke"], ["compile", "clarke", "--to", "dlx"], ["count", "clarke"]]
)
def test_numba_is_not_loaded(command):
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *PUZZLEC[1:], *command], capture_output=True, text=True
    ).stderr
    assert "numpy" in imports and "numba" not in imports


@pytest.mark.parametrize(
    "option",
    [
        {"timeout": "3"},
        {"timeout": float("nan")},
        {"jobs": 0},
        {"jobs": 1.5},
        {"method": 1},
        {"backend": None},
    ],
)
def test_a_bad_search_option_is_named(option):
    with pytest.raises(puzzlec.PuzzleError, match=f"`{next(iter(option))}` takes"):
        puzzlec.loads("var x in 1..2").count(**option)


@pytest.mark.parametrize(
    "keyword", [{"settings": puzzlec.Settings()}, {"limits": puzzlec.Limits()}]
)
def test_settings_go_by_position(keyword):
    with pytest.raises(puzzlec.PuzzleError, match="by position"):
        puzzlec.load("queens", **keyword)


@pytest.mark.parametrize(
    "target", ["json:Nope", "no_such_module:Engine", "json:loads", "builtins:dict"]
)
def test_a_broken_entry_point_is_an_error(run, monkeypatch, target):
    from importlib import metadata

    entry = metadata.EntryPoint("broken", target, "puzzlec.backends")
    monkeypatch.setattr(metadata, "entry_points", lambda group: [entry])
    result = run("count", "queens", "--backend", "broken")
    assert result.exit_code == 2 and target in result.stderr
