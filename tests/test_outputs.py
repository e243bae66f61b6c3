"""No output replaces an input, another output, or a whole listing with part of one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from puzzlec.solution import Interrupted, Timeout
from puzzlec.solving.problems import Problem

DOMINOES = "\npiece D = 1x2 copies any"


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("compile --to cnf -o {}", "in.txt"),
        ("show -o {}", "in.svg"),
        ("solve -o {}", "in.txt"),
        ("solve --proof {}", "in.txt"),
        ("solve --proof in", "in.cnf"),
        ("count --checkpoint {}", "in.txt"),
        ("solve --all --checkpoint c -o {}", "in.txt"),
        ("decode -o {}", "in.txt"),
        ("convert -o {}", "in.puzzle"),
    ],
)
@pytest.mark.parametrize(
    ("reads", "text"),
    [
        ('import "{}"', "region 1x3"),
        ('region load("{}")', "###"),
        ('region load("" + "{}")', "###"),
    ],
)
def test_an_input_is_never_replaced(run, command, output, link, reads, text):
    name = "real" if link else output
    Path(name).write_text(text)
    if link:
        link(Path(output), name)
    first, *others = command.format(output).split()
    result = run(first, "s.puzzle", *others, spec=reads.format(name) + DOMINOES)
    assert (result.exit_code, Path(output).read_text()) == (2, text)
    assert "would replace the input" in result.stderr


def test_the_answer_is_never_replaced(run):
    answer = Path("answer.txt")
    answer.write_text("s UNSATISFIABLE\n")
    assert run("decode", "queens", answer, "-o", answer).exit_code == 2
    with answer.open() as stream:
        command = [sys.executable, "-m", "puzzlec", "decode", "queens", "-o", answer]
        assert subprocess.run(command, stdin=stream, capture_output=True).returncode == 2
    assert answer.read_text() == "s UNSATISFIABLE\n"


def test_a_sweep_does_not_replace_what_a_later_run_loads(run):
    Path("s-n=1.cnf").write_text("##")
    spec = 'param n = 1\nregion load("s-n=1.cnf") if n == 2 else 2x2' + DOMINOES
    result = run("compile", "s.puzzle", "-D", "n=1,2", "--to", "cnf", "-o", ".", spec=spec)
    assert (result.exit_code, Path("s-n=1.cnf").read_text()) == (2, "##")


@pytest.mark.parametrize(
    ("default", "values"),
    [("1", "2+3,2*3,7"), ('"a"', "a,A,b"), ("1", "4,4,5"), ('"a"', f"{'é' * 200}1,{'é' * 200}2,b")],
)
def test_sweep_files_have_distinct_names(run, default, values):
    spec = f"param k = {default}\nvar x in [k]"
    result = run("compile", "s.puzzle", "-D", f"k={values}", "--to", "cnf", "-o", "out", "--json", spec=spec)  # fmt: skip
    assert len({path.name.lower() for path in Path("out").iterdir()}) == 3
    for row, value in zip(json.loads(result.stdout)["runs"], values.split(","), strict=True):
        assert str(row["params"]["k"]) == value and Path(row["file"]).exists()


@pytest.fixture
def stop_after(monkeypatch):
    """Stops the search once, when it has given so many solutions."""
    checked = Problem.checked

    def arrange(solutions, stop=Timeout):
        calls = iter(range(10**9))

        def stopping(self, facts):
            if next(calls) == solutions:
                raise stop
            return checked(self, facts)

        monkeypatch.setattr(Problem, "checked", stopping)

    return arrange


@pytest.mark.parametrize(("stop", "code"), [(Timeout, 3), (Interrupted, 130)])
@pytest.mark.parametrize("suffix", [".txt", ".json", ".svg", ".html"])
def test_a_stopped_listing_goes_beside_an_earlier_one(run, stop_after, suffix, stop, code):
    output = Path(f"all{suffix}")
    output.write_text("earlier")
    for partial in (f"all.partial{suffix}", f"all.partial-2{suffix}"):
        stop_after(3, stop)
        result = run("solve", "queens", "--all", "-o", output)
        assert (result.exit_code, output.read_text()) == (code, "earlier")
        assert f"{partial} has 3 solutions" in result.stderr
        assert f"{output} was left in place" in result.stderr
        assert Path(partial).stat().st_size
    assert run("solve", "queens", "--limit", 2, "-o", output).exit_code == 0
    assert output.read_text() != "earlier"


def test_a_stopped_listing_takes_a_free_name(run, stop_after):
    stop_after(3)
    run("solve", "queens", "--all", "-o", "all.json")
    assert len(json.loads(Path("all.json").read_text())["solutions"]) == 3


def test_a_checkpointed_listing_replaces_an_earlier_one_when_complete(run, stop_after):
    output = Path("all.json")
    output.write_text("earlier")
    command = ["solve", "queens", "-D", "n=8", "--all", "-o", output, "--checkpoint", "run.ckpt"]
    stop_after(3)
    assert (run(*command).exit_code, output.read_text()) == (3, "earlier")
    for _ in range(2):
        assert run(*command).exit_code == 0
        assert len(json.loads(output.read_text())["solutions"]) == 92
        assert {path.name for path in Path().iterdir()} == {"all.json", "run.ckpt"}


def test_an_unfinished_answer_keeps_an_earlier_listing(run):
    Path("all.txt").write_text("earlier")
    result = run("decode", "queens", "-o", "all.txt", input="s UNKNOWN\n")
    assert (result.exit_code, Path("all.txt").read_text()) == (1, "earlier")


def test_no_solution_leaves_an_older_picture(run):
    assert "left in place" not in run("solve", "mutilated", "-o", "a.svg").stderr
    Path("a.svg").write_text("earlier")
    assert (
        "older picture a.svg was left in place" in run("solve", "mutilated", "-o", "a.svg").stderr
    )
    assert Path("a.svg").read_text() == "earlier"


def test_a_listing_that_breaks_off_keeps_an_earlier_one(run):
    Path("out.txt").write_text("earlier")
    answer = "s SATISFIABLE\nv 1 0\ns SATISFIABLE\n"
    result = run("decode", "s.puzzle", "-o", "out.txt", spec="var x in bool", input=answer)
    assert result.exit_code == 1 and "breaks off" in result.stdout
    assert Path("out.txt").read_text() == "earlier"
