"""Nonograms in `.non` files."""

import pytest
from support.addresses import calls_in

import puzzlec

SIZE = "width 3\nheight 3\n"
RUNS = {"nonogram": [[[1, 1], [], [2]], [[1, 1], [1], [1]]]}
PLAIN = SIZE + "rows\n1,1\n0\n2\ncolumns\n1,1\n1\n1\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").rstrip(),
        PLAIN.replace("0", "").replace("columns", "\ncolumns"),
        'title "T"\ncolumns\n\n1 1\n1\n1\n\nrows\n 1, 1\n0\n2\n\ngoal "101000110"\nnovel 7\n'
        + SIZE,
    ],
)
def test_layouts(tmp_path, text):
    (path := tmp_path / "a.NON").write_bytes(text.encode())
    assert calls_in(path) == RUNS


def test_convert_keeps_the_title_and_the_credits(run, tmp_path):
    (tmp_path / "a.non").write_text('title "&quot;Eyes&quot;"\nby "A. Setter"\n' + PLAIN)
    assert run("convert", "a.non", "-o", "a.puzzle").exit_code == 0
    assert calls_in("a.puzzle") == RUNS
    text = (tmp_path / "a.puzzle").read_text()
    assert text.startswith("# by: A. Setter\npuzzle ")
    assert "Eyes" in text and "&quot;" not in text


@pytest.mark.parametrize("command", [["fmt"], ["test", "--update"]])
def test_the_file_is_never_rewritten(run, tmp_path, command):
    (tmp_path / "a.non").write_text(PLAIN)
    result = run(*command, "a.non")
    assert result.exit_code == 2
    assert "puzzlec convert" in result.stderr
    assert (tmp_path / "a.non").read_text() == PLAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("color a #ff0000\n" + PLAIN, "coloured nonograms"),
        (PLAIN.replace("2", "2b"), "coloured nonograms"),
        (PLAIN.replace("width 3\n", ""), "has no `width` line"),
        (PLAIN.replace("height 3", "height 0"), "positive whole number"),
        (PLAIN + PLAIN, "`width` is given twice"),
        (PLAIN + "1\n", "asks for 3 lines of runs here, but there are 4"),
        (PLAIN.removesuffix("1\n"), "asks for 3 lines of runs here, but there are 2"),
        (PLAIN.replace("2\n", "\n"), "seems to be missing"),
        (PLAIN.replace("2", "2;1"), "not lengths of runs"),
        (PLAIN.replace("2", "2,0"), "cannot have length 0"),
        ("1,2\n" + PLAIN, "has no keyword"),
    ],
)
def test_refusal(tmp_path, text, message):
    (path := tmp_path / "a.non").write_text(text)
    with pytest.raises(puzzlec.PuzzleError) as raised:
        puzzlec.load(path)
    (fault,) = raised.value.diagnostics
    assert message in fault.message
    assert fault.help
