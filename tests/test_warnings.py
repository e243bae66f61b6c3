"""Every command shows the warnings of `check`, once, and without compiling for them."""

import pytest

import puzzlec
from puzzlec.solving import problems

IDLE = "param n = 3\nvar x in 1..n\nx < 10\nexpect 3 solutions"
ALWAYS = "s.puzzle:3:1: warning: this rule always holds"
LARGE = "region 300x300\npiece D = 1x2 copies any\n1 < 2"
COMMANDS = ["solve", "count", "show", "explain", "estimate", "test", "decode", "compile --to cnf", "diff s.puzzle"]  # fmt: skip


@pytest.fixture
def lowerings(monkeypatch):
    calls, lower = [], problems.lower
    monkeypatch.setattr(problems, "lower", lambda *a, **k: calls.append(1) or lower(*a, **k))
    return calls


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_warns_once(run, lowerings, command):
    result = run(*command.split(), "s.puzzle", spec=IDLE, input="s UNKNOWN\n")
    assert result.stderr.count(ALWAYS) == 1 and "warning" not in result.stdout
    assert len(lowerings) == (2 if command.startswith("diff") else 1)


@pytest.mark.parametrize("command", ["solve", "count", "compile --to cnf -o out"])
def test_a_sweep_warns_once(run, command):
    result = run(*command.split(), "s.puzzle", "-D", "n=12,3,4", spec=IDLE)
    assert result.stderr.count(ALWAYS) == 1 and "first seen with n=3" in result.stderr


@pytest.mark.parametrize("command", ["solve", "count", "explain", "show", "compile --to cnf"])
def test_a_refutation_is_told_once(run, command):
    result = run(*command.split(), "s.puzzle", spec="region 1x3\npiece D = 1x2")
    assert result.output.count("the pieces have only 2 cells") == 1


def test_a_large_puzzle_is_not_compiled_to_be_shown(run, lowerings):
    assert ALWAYS in run("show", "s.puzzle", spec=LARGE).stderr
    assert not lowerings


def test_compile_blames_a_rule_in_a_large_puzzle(run):
    spec = "var x[1..100] in 1..900\nx[1] == 1\nx[1] == 2"
    warnings = run("check", "s.puzzle", spec=spec).stderr
    assert "there is no solution" in warnings
    assert run("compile", "s.puzzle", "-o", "a.cnf").stderr == warnings


def test_the_api():
    (warning,) = puzzlec.loads(IDLE).warnings
    assert (warning.message, warning.span.line) == (
        "this rule always holds, so it has no effect",
        3,
    )


def test_a_warning_about_a_librarys_region_points_at_the_call(run):
    warned = run("check", "s.puzzle", spec='import shikaku\nshikaku("4../..3")').output
    assert "s.puzzle:2:1" in warned and "libraries" not in warned
