"""The same command gives the same bytes, whatever the cache, the threads and the hash seed."""

import os
import subprocess
import sys

import pytest

import puzzlec


def output(*arguments, **environment):
    command = [sys.executable, "-m", "puzzlec", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)


@pytest.mark.parametrize(
    "command",
    [
        "solve clarke",
        "solve hexominoes",
        "solve pentominoes-6x10 --limit 2000 --json",
        "solve fewest-touch --limit 5",
        "solve battleships-no-hints --all",
        "solve queens -D n=9 --all --distinct",
        "explain battleships",
    ],
)
def test_threads_and_hashing_change_nothing(command):
    runs = [output(*command.split(), "--jobs", n, PYTHONHASHSEED=str(n)) for n in (1, 2, 5)]
    assert len({run.stdout for run in runs}) == 1


def test_a_cold_cache_changes_nothing(tmp_path):
    cold = {"PUZZLEC_CACHE": str(tmp_path)}
    assert output("solve", "soma", **cold).stdout == output("solve", "soma").stdout
    assert not list(tmp_path.glob("kernels*"))
    listing = ["solve", "pentominoes-6x10", "--limit", 300]
    compiling = output(*listing, **cold)
    assert b"Compiling" in compiling.stderr and compiling.stdout == output(*listing).stdout


def test_a_puzzle_answers_alike_whatever_it_was_asked_before():
    fresh, used = puzzlec.load("battleships-no-hints"), puzzlec.load("battleships-no-hints")
    used.count(), used.compile("cnf"), used.given("filled((0, 1))").solve()
    assert list(fresh.solutions()) == list(used.solutions())


def test_stats_name_the_methods_the_winner_and_the_stages(run):
    result = run("count", "scott", "--stats")
    assert result.stdout == "520 solutions\n" and "winner: search" in result.stderr
    first_words = {line.split()[0] for line in result.stderr.splitlines() if line}
    assert {"reading", "evaluating", "placing", "lowering", "symmetry", "search"} <= first_words


@pytest.mark.parametrize("method", ["glance", "search", "frontier", "sat", "generate-and-test"])
def test_one_method_counts_alone(run, method):
    spec = "region 4x4\npiece D = 1x2 copies any"
    result = run("count", "s.puzzle", "--distinct", "--method", method, "--stats", spec=spec)
    assert result.stdout.startswith("36 solutions\n9 distinct")
    assert f"winner: {method}\n" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "--method", "frontier"], "`frontier` is not made for solving"),
        (["count", "--method", "restarts"], "`restarts` is not made for counting"),
        (["count", "--method", "serch"], "did you mean `search`"),
        (["count", "--method", "sat", "--backend", "cover"], "no method `sat`"),
    ],
)
def test_a_method_that_cannot_answer_says_so(run, arguments, message):
    result = run(*arguments, "scott")
    assert result.exit_code == 2 and message in result.stderr


def test_stats_do_not_call_a_refused_search_needless(run):
    result = run("solve", "scott", "--method", "frontier", "--stats")
    assert "No search was started." in result.stderr
