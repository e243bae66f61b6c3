"""A rule that cannot mean what it says is refused, and its sound neighbours keep their counts."""

import json

import pytest

import puzzlec
from puzzlec.grammar.reading import spec_from_text

COLOURS = 'var c[1..2] in ["red", "green"]; '
ARRAYS = "var a[1..2] in 1..4; var b[1..2] in 1..4; "
FLAGS = "var x[1..2] in bool; var i in 2..3; "  # 4 of the 8 assignments have `i` in range
PIECES = "region 1x3; piece A = 1x1; piece B = 1x2; "


def loads(spec):
    return puzzlec.loads(spec.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (COLOURS + 'c[1] != "gren"', "did you mean `green`?"),
        (COLOURS + '"Red" == c[1]', "did you mean `red`?"),
        (COLOURS + 'c[1] not in ["red", "blue"]', 'its values are ["red", "green"]'),
        (COLOURS + '"gren" in c', "`green`"),
        (COLOURS + 'c == ["red", "gren"]', "`green`"),
        (COLOURS + '(c[1], c[2]) in [("red", "red"), ("gren", "red")]', "`green`"),
        (COLOURS + 'var i in 1..2; c[i] == "gren"', "`green`"),
        (COLOURS + 'let warm = ["red", "gren"]; c[1] in warm', "`green`"),
        (COLOURS + 'var d in ["blue"]; c[1] != "blue"', '`c` is never "blue"'),
        ('import mastermind; mastermind(2, ["red", "green"]); guess(["red", "gren"], 1, 0)', "`green`"),
        ('var x in 1..2; for c, m in marks("1.") if m != "1": x == 1', "write 1 without quotes"),
        ('var x in 1..2; for c, m in marks("1.") if m in ["1", "2"]: x == 1', "write 1 without"),
        ('var x in 1..2; for c, m in marks("1.") if m in "12": x == 1', "write 1 without"),
        (ARRAYS + "all_different(a, b)", "`all_different(a + b)`"),
        (ARRAYS + "all_different([a, b])", "`all_different(a + b)`"),
        (ARRAYS + "all_different(a[1..2], b[1..2])", "`all_different(a + b)`"),
        (PIECES + 'any(str(p) == "A" for p in pieces)', "`p == X`"),
        (PIECES + 'str(pentominoes) == ""', "a set of pieces"),
        ('var x in 1..2; str(x) == "1"', "`str` takes a fixed value"),
        ('var x in 1..2; str([(0, x + 1)]) == "1"', "`str` takes a fixed value"),
        ("region [[1, 0], [1, 1]]; piece M = 1x1", 'write "#./##"'),
        ("region 2x2; piece D = [(0, 0), (0, 1), (0, 0)] copies 2", "(0, 0) twice"),
    ],
)  # fmt: skip
def test_refused(spec, words):
    with pytest.raises(puzzlec.PuzzleError) as caught:
        loads(spec)
    (fault,) = caught.value.diagnostics
    assert fault.span and words in str(fault)


@pytest.mark.parametrize(
    ("spec", "total"),
    [
        ('var x in 1..3; for total in [2, "?"] if total != "?": x != total', 2),
        ('for i, own in enumerate([["a"], ["a", "b"]]): var x[i] in own; for v in x: v != "b"', 1),
        (COLOURS + 'var d in ["red", "blue"]; for k in ["red", "blue"]: c[1] != k or d != k', 6),
        (COLOURS + 'var d in ["blue"]; "blue" in [c[1], d]', 4),
        ('var i in 0..1; for row in ["ab", "cd"]: row[i] != "a"', 1),
        ('var x in 1..2; for c, m in marks("1.") if str(m) == "1": x == m', 1),
        (ARRAYS + "all_different(a + b)", 24),
        (ARRAYS + "all_different((a[1], a[2]), (b[1], b[2]))", 16 * 15),
        ("var m[1..3, 1..2] in bool; all_different(m[r] for r in 1..3)", 4 * 3 * 2),
        (PIECES + 'str(A) + str((0, 1)) == "A(0, 1)"', 2),
        ('region 1x3; piece A[1] = 1x1; piece A[2] = 1x2; some "A" covers (0, 0)', 2),
        ("region 2x2; piece D = unique([(0, 0), (0, 1), (0, 0)]) copies 2", 2),
        (FLAGS + "x[i] == false", 2),
        (FLAGS + "x[i] != true", 2),
        (FLAGS + "x[i] + 1 < 5", 4),
        (FLAGS + "x[i] in [false]", 2),
        (FLAGS + "count(x[i], x[2]) == 0", 2),
        (FLAGS + "all_different(x[i], x[1])", 2),
        (FLAGS + "[7, 8][x[i]] == 7", 2),
        (FLAGS + "(x[i] if x[1] else false) == false", 4 + 1),
        (FLAGS + "not (x[i] == false)", 6),
        (FLAGS + "x[i]", 2),
        (FLAGS + "not x[i]", 6),
        (FLAGS + "(1 if x[i] else 2) == 2", 6),
        (FLAGS + "minimize x[i]", 2),
        ("var m[1..1, 1..2] in bool; var i in 1..2; m[i, i] == false", 2),
        ("var m[1..1, 1..2] in bool; var i in 1..2; sum(m[i]) == 0", 1),
        ("var m[1..1, 1..2] in bool; var i in 1..2; len(m[i]) < 9", 4),
        ("var m[1..1, 1..2] in bool; var i in 1..2; all(m[i])", 1),
    ],
)  # fmt: skip
@pytest.mark.parametrize("backend", ["cover", "sat"])
def test_counted(spec, total, backend):
    assert loads(spec).count(backend=backend).total == total


@pytest.mark.parametrize(
    ("spec", "warnings"),
    [
        ("region 3x3 - [(1, 1), (3, 3)]", ["(3, 3) is not there to subtract"]),
        ("region 3x3 - 1x2 at (3, 0)", ["(3, 0) is not there to subtract, nor is (3, 1)"]),
        ("def board(n) = region box(n, n) - [(n, n)]; board(3)", ["(3, 3) is not there to subtract"]),
        ("region 3x3; piece L = 2x2 - [(2, 2)]", ["(2, 2) is not there to subtract"]),
        ("region [(0, n) for n in 0..2] - [(0, 3)]", ["(0, 3) is not there to subtract"]),
        ("region 3x3 - 2x2 at (2, 2)", []),
        ("region 3x3; for c in cells: covered(neighbours(c) - [(1, 1)]) > 0", []),
        ("region 3x3; " + COLOURS + 'for cell, m in marks("r"): c[1] != m', ['`c` is never "r"']),
    ],
)  # fmt: skip
def test_warned(spec, warnings):
    puzzle = loads(f"{spec}; piece M = 1x1 copies any").definition
    assert [warning.message for warning in puzzle.warnings] == warnings


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("constraints:\n  - x != 2\n   - y != 3", "3:4"),
        ("constraints:\n- for a in b: x != 2\n    - y != 3", "3:5"),
        ("constraints: x != 2\n  - y != 3", "2:3"),
        ("constraints: |\n  - x != 2\n  - y != 3", "2:3"),
        ("def:\n  f():\n    - x != 2\n     - y != 3", "4:6"),
        ("region:\n  - (0, 0)\n   - (0, 1)", "3:4"),
        ("variables:\n  x:\n    - 5\n     - 3", "4:6"),
        ("pieces:\n  - soma copies 2\n   - 1", "3:4"),
    ],
)
def test_a_yaml_item_indented_too_far(text, place):
    with pytest.raises(puzzlec.PuzzleError, match=f"{place}: error: YAML takes this `-`"):
        spec_from_text(text, yaml=True)


@pytest.mark.parametrize(
    ("written", "language"),
    [
        ("constraints:\n- x == 2 -\n  y", "x == 2 - y"),
        ("constraints:\n- x == (2\n  - y)", "x == (2 - y)"),
        ("constraints:\n- -x == 2", "-x == 2"),
        ("region: 8x8\n  - 2x2", "region 8x8 - 2x2"),
        ('constraints:\n- |\n  x matches """\n  - 1\n  """', 'x matches """\n- 1\n"""'),
        (r"""puzzle: '\ud83e\udde9'""", r'puzzle "\\ud83e\\udde9"'),
        (r'puzzle: "\\ud83e \uD83E\uDDE9 "', r'puzzle "\\ud83e 🧩 "'),
    ],
)
def test_yaml_that_is_no_slip(written, language):
    assert spec_from_text(written, yaml=True) == spec_from_text(language)


def test_json_with_surrogate_pairs(run, tmp_path):
    data = {"puzzle": "🧩", "variables": {"x": ["🔴", "🟢"]}, "constraints": ['x != "🔴"']}
    (tmp_path / "s.json").write_text(json.dumps(data))
    assert run("fmt", "s.json").exit_code == 0
    assert puzzlec.load("s.json").definition.title == "🧩"
    assert puzzlec.load("s.json").solve().variables == {"x": "🟢"}
    data["constraints"] = ['x != "🔴" and lost']
    with pytest.raises(puzzlec.PuzzleError) as caught:
        (tmp_path / "s.json").write_text(json.dumps(data))
        puzzlec.load("s.json")
    assert caught.value.diagnostics[0].span.text == "lost"


def test_a_swallowed_yaml_item_with_no_space_after_its_dash():
    with pytest.raises(puzzlec.PuzzleError, match="for a minus"):
        spec_from_text("constraints:\n  - x <= 4\n    -y <= 2", yaml=True)


def test_a_small_sheet_with_row_and_column_numbers():
    with pytest.raises(puzzlec.PuzzleError, match="row and column numbers"):
        puzzlec.loads('region ",0,1/0,1,1/1,1,0"\npiece M = 1x1 copies any')


def test_givens_in_braces():
    puzzle = puzzlec.loads('region 2x2\nvar x[cells] in 1..2\nx matches """\n{1,0},\n{0,2}\n"""')
    assert puzzle.count().total == 4


def test_an_array_over_the_box_of_a_region_with_a_hole_is_named():
    puzzle = puzzlec.loads("region 3x3 - [(1, 1)]\nvar x[0..2, 0..2] in bool\nnot x[1, 1]")
    assert "no symmetry moves `x`" in str(puzzle.warnings[0])


def test_hidden_needs_var():
    with pytest.raises(puzzlec.PuzzleError, match="hidden var"):
        loads("region 2x2; hidden b[cells] in bool")


def test_only_numbers_are_in_a_range_however_long():
    spec = 'var x in 1..2; "x" not in 1..10**9; (1, 2) not in 1..10**9'
    assert loads(spec).count().total == 2
    with pytest.raises(puzzlec.PuzzleError, match="without quotes"):
        loads('var x in 1..2; "7" in 1..10**9')
