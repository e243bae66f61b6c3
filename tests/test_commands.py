import json
import signal
import subprocess
import sys
import time

import pytest

PUZZLEC = [sys.executable, "-m", "puzzlec"]
ENDLESS = "region 9x10\npieces pentominoes with mirrors\n"
PIGEONS = "var x[1..40] in 1..39\nfor i in 1..40 for j in 1..i - 1: x[i] != x[j] or x[i] > 99\n"


def test_count(run):
    assert run("count", "scott").stdout == "520 solutions\n"
    assert json.loads(run("count", "scott", "--distinct", "--json").stdout) == {
        "status": "complete", "total": 520, "distinct": 65, "group": "D4, order 8",
    }  # fmt: skip


def test_solve_draws_and_lists(run):
    spec = "region 2x2\npiece L = [(0, 0), (0, 1), (1, 0)] fixed\npiece M = 1x1\nvar n in [7]"
    assert run("solve", "s.puzzle", spec=spec).stdout == "L L\nL M\n\nn = 7\n"
    pieces = [{"name": "L", "cells": [[0, 0], [0, 1], [1, 0]]}, {"name": "M", "cells": [[1, 1]]}]
    assert json.loads(run("solve", "s.puzzle", "--json").stdout) == {
        "status": "solved", "solutions": [{"pieces": pieces, "variables": {"n": 7}}],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("options", "listed"),
    [([], 1), (["--all"], 520), (["--limit", 7], 7), (["--all", "--distinct"], 65)],
)
def test_how_many_are_listed(run, options, listed):
    result = run("solve", "scott", "--json", *options)
    solutions = json.loads(result.stdout)["solutions"]
    assert (result.exit_code, len(solutions), len(set(map(str, solutions)))) == (0, listed, listed)


def test_no_solution(run):
    solved, counted = run("solve", "mutilated", "--json"), run("count", "mutilated", "--json")
    assert (solved.exit_code, json.loads(solved.stdout)) == (
        1,
        {"status": "unsolvable", "solutions": []},
    )
    assert (counted.exit_code, json.loads(counted.stdout)) == (
        0,
        {"status": "complete", "total": 0},
    )


def test_unique(run):
    assert run("solve", "sudoku", "--unique").stdout.endswith("Unique.\n")
    result = run("solve", "s.puzzle", "--unique", spec="var a in 1..2\nvar b in [5]")
    assert result.exit_code == 1
    assert {"a = 1*", "a = 2*", "b = 5"} <= set(result.stdout.splitlines())


def test_optimum(run):
    spec = "var a in 1..5\nvar b in 1..5\na + b == 5\nmaximize a * b"
    assert json.loads(run("count", "s.puzzle", "--json", spec=spec).stdout) == {
        "status": "complete", "total": 2, "optimum": 6,
    }  # fmt: skip
    assert json.loads(run("solve", "s.puzzle", "--json").stdout)["optimum"] == 6


def test_sweeps(run):
    table = [line.split() for line in run("count", "queens", "-D", "n=4..5,8").stdout.splitlines()]
    assert table == [["n", "total"], ["4", "2"], ["5", "10"], ["8", "92"]]
    runs = json.loads(run("solve", "one-inside", "-D", "inner=I,V", "--json").stdout)["runs"]
    assert [(r["params"], r["status"]) for r in runs] == [
        ({"inner": "I"}, "unsolvable"),
        ({"inner": "V"}, "solved"),
    ]


def test_a_param_that_is_a_range_is_not_swept(run):
    spec = "param digits = 1..9\nvar x in digits"
    assert run("count", "s.puzzle", "-D", "digits=1..4", spec=spec).stdout == "4 solutions\n"


def test_test(run):
    assert run("test", "s.puzzle", spec="var x in 1..3\nexpect 3 solutions").exit_code == 0
    result = run("test", ".", spec="var x in 1..3\nexpect 4 solutions")
    assert result.exit_code == 1 and "expected 4 solutions, found 3" in result.stdout


def test_errors_name_the_place_and_the_nearest_name(run):
    result = run("count", "s.puzzle", spec="region 6x10\npieces pentominos\n")
    assert result.exit_code == 2 and result.stdout == ""
    assert result.stderr == (
        "s.puzzle:2:8: error: unknown name `pentominos`\n"
        "  2 | pieces pentominos\n"
        "    |        ^^^^^^^^^^\n"
        "  help: did you mean `pentominoes`?\n"
    )


@pytest.mark.parametrize("backend", ["auto", "cover", "sat"])
def test_a_timeout_is_never_complete(run, backend):
    result = run(
        "count", "s.puzzle", "--timeout", 0.3, "--backend", backend, "--json", spec=ENDLESS
    )
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (3, "incomplete")
    result = run(
        "solve", "s.puzzle", "--timeout", 0.3, "--backend", backend, "--json", spec=PIGEONS
    )
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (3, "incomplete")


@pytest.mark.parametrize("backend", ["cover", "sat"])
def test_ctrl_c(tmp_path, backend):
    (tmp_path / "s.puzzle").write_text("region 12x12\npiece D = 1x2 copies any")
    command = [*PUZZLEC, "solve", tmp_path / "s.puzzle", "--all", "--json", "--backend", backend]
    with (tmp_path / "out").open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True)
        while not (tmp_path / "out").stat().st_size and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "Interrupted: the result is incomplete.\n"
    assert process.returncode == 130
    assert json.loads((tmp_path / "out").read_text())["status"] == "incomplete"


def test_touching_copies_are_outlined(run):
    spec = 'region "##./###/.##"\npiece D = 1x2 copies 2 fixed\npiece I = 1x3'
    assert run("solve", "s.puzzle", spec=spec).stdout == "D D\nI I I\n  D D\n"
    assert run("solve", "s.puzzle", spec='region "##./.##"\npiece D = 1x2 copies 2').stdout == (
        "┌───────┐\n│ D   D │\n└───┬───┴───┐\n    │ D   D │\n    └───────┘\n"
    )


@pytest.mark.parametrize("command", [["check"], ["show"], ["compile", "--to", "dlx"]])
def test_every_command_takes_the_shared_options(run, command):
    assert run(*command, "scott", "--jobs", 1, "--backend", "sat", "--timeout", 60).exit_code == 0


def test_output_never_replaces_an_input(run, tmp_path):
    (tmp_path / "room.txt").write_text("##")
    result = run(
        "solve", "s.puzzle", "-o", "room.txt", spec='region load("room.txt")\npiece D = 1x2'
    )
    assert (result.exit_code, (tmp_path / "room.txt").read_text()) == (2, "##")
