"""Input as people save it gives the same puzzle, or an error."""

import pytest

from puzzlec import api
from puzzlec.basics.diagnostics import PuzzleError

SAMPLES = {
    "s.puzzle": 'puzzle "Carré"\nregion """\n  ###\n  ###\n"""\npiece D = 1x2 copies any\n'
    'var d[1..2, 1..2] in 1..2\nd matches """\n  12\n  2.\n"""\n',
    "s.yaml": "puzzle: Carré\nregion: |\n  ###\n  ###\npieces:\n"
    "  - {name: NO, shape: 1x2, copies: any}\nvariables:\n  ON: 1..2\n",
    "s.dlx": "| six\nA B | X\nA X:a\nA\nA X:a\nB X:a\nB\n",
}
CHANGES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no final newline": str.rstrip,
    "blank rows": lambda text: text.replace("  ###\n  ###\n", "\n  ###\n  ###\n\n"),
    "capital x": lambda text: text.replace("1x2", "1X2"),
    "times sign": lambda text: text.replace("1x2", "1 × 2"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", SAMPLES)
def test_same_count(tmp_path, name, change):
    (tmp_path / name).write_bytes(CHANGES[change](SAMPLES[name]).encode())
    assert api.load(tmp_path / name).count().total == 6


@pytest.mark.parametrize("text", ["A B\n| from C:\\\nA B\n", "A \\\n | X \\\n Y\nA \\\nX Y\n"])
def test_dlx_continues_lines_but_not_comments(text):
    assert api.from_dlx(text).count().total == 1


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("region '''##\n          ##'''\npiece M = 1x1 copies any", "on the next line"),
        ("var x in 0..1\n[(x, 1), (x, 1, 2)][x] == (1, 1)", "different lengths"),
    ],
)
def test_ambiguous_input_is_refused(spec, words):
    with pytest.raises(PuzzleError, match=words):
        api.loads(spec)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("```yaml\nregion: 2x2\n```\n", "Markdown fence"),
        ("puzzle:\xa0Two\nregion: 2x2\n", "non-breaking space"),
    ],
)
def test_pasted_yaml_names_the_cause(run, tmp_path, text, words):
    (tmp_path / "s.yaml").write_text(text, encoding="utf-8")
    assert words in run("check", "s.yaml").stderr
