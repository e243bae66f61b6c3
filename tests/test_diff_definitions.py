"""Files of definitions are compared with all that they import and load."""

import json
from pathlib import Path

import pytest

IMPORTS = 'def f(a) = a\nlet k = 1\nimport "other"'


def compared(run, spec, old, new):
    for folder, other in (("a", old), ("b", new)):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, "s.puzzle").write_text(spec)
        Path(folder, "other").write_text(other)
    return run("diff", "a/s.puzzle", "b/s.puzzle", "--check")


@pytest.mark.parametrize(
    ("spec", "old", "new"),
    [
        (IMPORTS, "var x in 1..5", "var x in 1..11"),
        (IMPORTS, "let n = 5", "let n = 11"),
        (IMPORTS, "let n = 5", "let n = 5\nvar x in 1..n"),
        (IMPORTS, "import sudoku", "import kakuro"),
        ('def room() = load("other")', "##", "###"),
        ('def f(a) = a\nlet room = load("other")', "##", "###"),
    ],
)
def test_what_is_read_is_compared(run, spec, old, new):
    result = compared(run, spec, old, new)
    assert result.exit_code == 1 and "No change" not in result.stdout
    assert compared(run, spec, old, old).stdout == "No change in meaning.\n"


def test_a_computed_name(run):
    assert compared(run, 'def room(a) = load("oth" + a)', "##", "###").exit_code == 1
    assert run("diff", "a/s.puzzle", "a/s.puzzle", "--check").exit_code == 0


def test_a_faulty_import_is_an_error(run):
    assert compared(run, IMPORTS, "let n = 1", "let n = )").exit_code == 2
    assert run("check", "b/s.puzzle").exit_code == 2


def test_check_sees_an_imported_puzzle(run):
    compared(run, IMPORTS, "var x in 1..5\nx < 9", "var x in 1..5\ny")
    assert "always holds" in run("check", "a/s.puzzle").stderr
    assert run("check", "b/s.puzzle").exit_code == 2


def test_git_cannot_vouch_for_the_files_that_a_spec_reads(run):
    Path("other").write_text("var x in 1..5")
    versions = ["s.puzzle", "s.puzzle", "0", "100644", "s.puzzle", "1", "100644"]
    result = run("diff", "--check", *versions, spec='import "other"')
    assert result.exit_code == 1 and "No change in meaning" not in result.stdout
    assert json.loads(run("diff", "--json", *versions).stdout)["status"] == "undecided"
