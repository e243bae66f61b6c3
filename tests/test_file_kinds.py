"""A file whose extension does not say what it is."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["cover.txt", "cover.dat", "cover"])
@pytest.mark.parametrize(("text", "total"), [("| hi\na b | c\na c\nb\na b\n", 2), ("a\na\n", 1)])
def test_dlx_is_refused_with_the_way_to_give_it(run, name, text, total):
    Path(name).write_text(text)
    result = run("count", name)
    assert (result.exit_code, result.stderr.count("error:")) == (2, 1)
    assert f"puzzlec count - < {name}" in result.stderr
    assert run("count", "-", input=text).stdout.startswith(f"{total} solution")


def test_a_faulty_dlx_file_gets_the_hint_too(run):
    Path("cover.txt").write_text("a b\na z\n")
    assert "if it is a DLX file" in run("count", "cover.txt").stderr


def test_a_spec_that_is_also_sound_dlx_is_a_spec(run):
    Path("s.txt").write_text("var x in bool\nx\n")
    assert run("count", "s.txt").stdout == "1 solution\n"
