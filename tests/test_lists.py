"""Lists, indices, the `if` statement and the built-ins that list parts of the region."""

from itertools import product

import pytest

import puzzlec
from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.grammar.reading import spec_from_text

TOUR = """\
region 2x3
pieces trominoes except I suffix "3" copies 0..2
cover partial
var line[links] in bool
var x[0..3] in 0..4 by 2
for c in cells: if c[0] == 0: {
    if c[1] < 2: count(line[links_at(c)]) == 1
}
x[:2] < x[2:] and x[::-1][1:3:1] != [0, 0]
"""


def total(text):
    return puzzlec.loads(text).count().total


@pytest.mark.parametrize(
    "claim",
    [
        "links[:3] == [((0, 0), (0, 1)), ((0, 0), (1, 0)), ((0, 1), (0, 2))] and len(links) == 7",
        "links_at((1, 0)) == [((0, 0), (1, 0)), ((1, 0), (1, 1))] and links_at((2, 0)) == []",
        "points == [(r, c) for r in 0..2 for c in 0..3] and len(borders) == 17",
        "borders_of((1, 2))[0] == ((1, 2), (1, 3)) and borders_of((1, 2))[3] == ((2, 2), (2, 3))",
        "ray((1, 2), (0, -1)) == [(1, 1), (1, 0)] and ray((0, -1), (0, 2)) == [(0, 1)]",
        'rooms("baa/b.a") == [[(0, 0), (1, 0)], [(0, 1), (0, 2), (1, 2)]]',
        "subsets([3, 1, 2], 2) == [(3, 1), (3, 2), (1, 2)] and subsets([1], 2) == []",
        'product(1..2, ["a"]) == [(1, "a"), (2, "a")]',
        "reversed(1..3) == [3, 2, 1] and sorted(reversed(links)) == links",
        '(0..9)[1:3] == [1, 2] and "abc"[1:] == "bc" and (1, 2, 3)[:-1] == (1, 2)',
        "0..8 by 4 == [0, 4, 8] and 5..0 by -2 == [5, 3, 1] and 3 not in 0..8 by 2",
        "[1, 2] < [1, 3] and [1] < [1, 0] and [] <= [] and not [2] < [1, 5] and [[2]] > [[1]]",
        "unique(links + links) == links and links - links[1:] == [links[0]] and links[2] in links",
        "(0, 0) not in links and 1 not in links",
        'names(trominoes) == ["I", "L"] and len(orientations(pentominoes["F"])) == 8',
        "orientations(1x2) == [1x2, 2x1] and all(o - 2x2 == [] for o in orientations(triangle(2)))",
        "len(placements(1x2)) == 7 and len(placements(trominoes)) == 10",
        "count(c for c in cells if c[0] == 0) == 3 and runs([true, true, false, true]) == [2, 1]",
    ],
)
def test_constants(claim):
    assert total(f"region 2x3\nvar x in bool\nx and ({claim})") == 1


@pytest.mark.parametrize(
    ("setting", "claim"),
    [
        ("region 2x1x2", 'rooms("ab//ac")[0] == [(0, 0, 0), (1, 0, 0)]'),
        ("region 2x1x2", "ray((0, 0, 1), (1, 0, 0)) == [(1, 0, 1)]"),
        ("grid hex\nregion hexagon(2)", 'rooms(" a a/b c c/ b b")[1] == [(1, 0), (2, 0), (2, 1)]'),
        (
            "grid hex\nregion 1x1",
            "points == [(-2, 1), (-1, -1), (-1, 2), (1, -2), (1, 1), (2, -1)]",
        ),
        ("grid triangle\nregion 1x2", 'len(rooms("aabb")) == 2 and points[-1] == (1, 2)'),
        ("grid triangle\nregion 1x2", "ray((0, 0, 1), (0, 1)) == [(0, 1, 1)]"),
        ("grid sticks\nregion 1x1", 'rooms("+a+/a b/+b+")[0] == [(0, 1), (1, 0)]'),
        ("grid sticks\nregion 1x1", "borders_of((0, 1)) == [((0, 0), (0, 2))]"),
    ],
)
def test_other_grids(setting, claim):
    assert total(f"{setting}\nvar x in bool\nx and ({claim})") == 1


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        ("region 2x2\nvar x[links] in bool\nx[(0, 1), (0, 0)] and x[((1, 1), (1, 0))]", 4),
        ("region 2x2\nvar x[links] in bool\nall(x[(1, 1)]) and count(x) == 2", 1),
        ("region 2x2\nvar x[links] in bool\nvar c in cells\nx[(1, 1), c] and count(x) == 1", 2),
        ("region 1x2\nvar x[borders] in bool\nall(x[borders_of((0, 0))])", 8),
        ("region 2x2\nvar x[cells] in bool\ncount(c for c in cells if x[c]) == 2", 6),
        (
            "region 2x3\nlet ways = placements(1x2)\nvar x[ways] in bool\n"
            "for c in cells: count(x[w] for w in ways if c in w) == 1",
            3,
        ),
        ("param n = 2\nvar x in 1..3\nif n > 1: x > 1\nif n > 2: nonsense", 2),
        ("for i in 1..3: if i != 2: var x[i] in bool", 4),
        ("var x in 1..3\ndef big(n) = if n > 0: x > n\nnot big(2) and big(0)", 2),
        ("region 1x3\ncover partial\npiece D = 1x2\nfor p in pieces: for c in p: c != (0, 0)", 1),
        ("region 1x3\ncover partial\npiece D = 1x2\nsum(c[1] for c in cells_of(D)) == 1", 1),
        ("region 2x2\npiece D = 1x2 copies 2\nall(len(cells_of(p)) == 2 for p in pieces)", 2),
        ('region 1x2\nlet rooms = rooms("ab")\nvar x in 1..len(rooms)', 2),
    ],
)
def test_totals(text, solutions):
    assert total(text) == solutions


@pytest.mark.parametrize(("left", "right"), [(1, 1), (3, 3), (2, 3), (3, 2)])
@pytest.mark.parametrize("sign", ["<", "<=", ">", ">="])
def test_dictionary_order(left, right, sign):
    pairs = product(product(range(3), repeat=left), product(range(2), repeat=right))
    wanted = sum(eval(f"{a} {sign} {b}") for a, b in pairs)
    assert total(f"var a[1..{left}] in 0..2\nvar b[1..{right}] in 0..1\na {sign} b") == wanted


def test_a_suffix_lets_sets_be_mixed():
    sets = 'pieces trominoes copies 0..1\npieces tetrominoes except T suffix "4" with mirrors'
    text = f"region 1x4\ncover partial\n{sets} copies 0..1\n"
    names = [piece.name for piece in puzzlec.loads(text).definition.pieces]
    assert names == ["I", "L", "I4", "O4", "S4", "S4'", "L4", "L4'"]
    assert total(text + "placed(tetrominoes) == 1") == 1
    assert total(text + "any(p in tetrominoes for p in pieces)") == 1
    assert total(text + "placed(trominoes) == 1") == 2


@pytest.mark.parametrize("word", ["links", "points", "by", "names", "runs", "product", "suffix"])
def test_no_new_word_is_reserved(word):
    assert total(f"var {word} in 1..3\n{word} > 1") == 2
    assert total(f"let {word} = 2\nvar x in {word}..{word} * {word} by {word}") == 2
    assert total(f"def {word}(n) = n + 1\nvar x in 1..{word}(2)") == 3
    assert total(f"region 1x3\npiece {word} = 1x2\npiece M = 1x1\nM near {word}") == 2
    assert total(f"region 1x3\nlet {word} = 1\npieces trominoes except L copies {word}") == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("if x[1]: x[2]", "`a implies b`"),
        ("if true x[1]", "missing after the condition"),
        ("x[1] xor x[2]", "`a != b`"),
        ("xor(x[1], x[2])", "`a != b`"),
        ("any(x[1:2])", "a slice counts from 0"),
        ("len(0..3 by 0) == 0", "cannot go by 0"),
        ("len(subsets(1..900000, 450000)) > 0", "past the limit"),
        ("len(product(1..999, 1..999, 1..999)) > 0", "past the limit"),
        ("len(0..10 ** 15 by 2) > 0", "past the limit"),
        ('sorted([1, "a"]) == []', "no order"),
        ("ray((0, 0), (0, 0)) == []", "never end"),
        ("sum(runs(x)) == 1", "fixed list"),
        ("runs(x) == 2", "a list of lengths"),
        ("regular(x, [(0, 1)], 0, [0])", "is not a move"),
        ("regular(x, [(0, 1, 0)], 0, 0)", "write `[0]`"),
        ("count(2 * v for v in x) == 1", "expected a rule"),
        ("pieces trominoes suffix 3", 'suffix "4"'),
        ("grid cube\nlen(points) > 0", "has no points"),
        ('grid hex\nlen(rooms("ab/abc")) > 0', "3 labels for 2 cells"),
    ],
)
def test_faults(line, words):
    with pytest.raises(PuzzleError) as caught:
        puzzlec.loads(f"region 2x2\nvar x[1..2] in bool\n{line}")
    (fault,) = caught.value.diagnostics
    assert fault.span and words in f"{fault.message} {fault.help}"


def test_names_are_flattened():
    puzzle = puzzlec.loads("region 1x2\nvar line[links] in bool")
    assert list(puzzle.solve().variables) == ["line[0,0,0,1]"]


def test_formatting(run, tmp_path):
    untidy = TOUR.replace(":2]", " : 2 ]").replace("::-1", ": : - 1").replace("if c", "if  c")
    run("fmt", "s.puzzle", spec=untidy)
    assert (tmp_path / "s.puzzle").read_text() == TOUR


@pytest.mark.parametrize("name", ["s.yaml", "s.json"])
def test_converting_there_and_back(run, name):
    assert run("convert", "s.puzzle", "-o", name, spec=TOUR).exit_code == 0
    assert run("convert", name, "-o", "back.puzzle").exit_code == 0
    assert run("diff", "--check", "s.puzzle", "back.puzzle").exit_code == 0
    assert run("diff", "--check", name, "s.puzzle", spec=TOUR.replace("<", "<=")).exit_code == 1


def test_yaml_forms():
    written = "pieces:\n  - {set: trominoes, suffix: 3}\nconstraints:\n  - if n > 1: x[1:] < y\n"
    text = 'pieces trominoes suffix "3"\nif n > 1: x[1:] < y'
    assert spec_from_text(written, yaml=True) == spec_from_text(text)
