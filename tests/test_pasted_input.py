"""Input as forums, spreadsheets and other programs have it is read rightly, or refused."""

import csv
import io
import json

import pytest

import puzzlec
from puzzlec.pictures.givens import Givens


@pytest.fixture
def loaded(tmp_path):
    def load(spec, name, text):
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / "s.puzzle").write_text(spec.replace("FILE", f'load("{name}")'))
        return puzzlec.load(tmp_path / "s.puzzle").definition

    return load


def refusal(read, *arguments):
    with pytest.raises(puzzlec.PuzzleError) as caught:
        read(*arguments)
    (fault,) = caught.value.diagnostics
    assert fault.span and fault.help
    return f"{fault.message}; {fault.help}"


def sheet(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SUDOKU = "import sudoku\nsudoku(3, 3)\ngivens(FILE)"
# The first column, a middle row and the last row are empty, as those are easily lost.
GRID = [".3..7....", "...195...", ".98....6.", "....6...3", ".........", ".1..2...6", ".6....28.", "...419..5", "........."]  # fmt: skip
GIVENS = {
    f"digit[{r},{c}]": int(mark)
    for r, row in enumerate(GRID)
    for c, mark in enumerate(row)
    if mark != "."
}
FIELDS = [[mark.strip(".") for mark in row] for row in GRID]
NUMBERS = [[int(field or 0) for field in row] for row in FIELDS]


def drawn(form="#########", blank=".", top=None, ruler=None, bottom=None):
    rows = [form.replace("#", "{}").format(*row.replace(".", blank)) for row in GRID]
    lines = [top, *rows[:3], ruler, *rows[3:6], ruler, *rows[6:], bottom]
    return "".join(f"{line}\n" for line in lines if line is not None)


LINE = "".join(GRID)
SPACED = "| # # # | # # # | # # # |"
PLUSES = "+-------+-------+-------+"
SUDOKUS = {
    "numbered-title.txt": "Grid 01\n" + drawn(blank="0"),
    "one-line.sdm": LINE.replace(".", "0"),
    "one-line-titled.txt": f"Hard, from Sunday's paper\n\n{LINE}\n",
    "one-line-dashes.txt": LINE.replace(".", "-"),
    "slashes.txt": "/".join(GRID),
    "dashes.txt": drawn(blank="-"),
    "dashes-in-blocks.txt": drawn("### ### ###", "-", ruler=""),
    "dashes-framed.txt": drawn(SPACED, "-", PLUSES, PLUSES, PLUSES),
    "underscores.txt": drawn("# # #  # # #  # # #", "_", ruler=""),
    "comments.sdk": "#AA setter\n#B03-08-2006\n#Uhttp://example.org/\n" + drawn(),
    "section.sdk": "[Puzzle]\r\n" + drawn().replace("\n", "\r\n"),
    "bangs.ss": drawn("###!###!###", ruler="---!---!---"),
    "starred.ss": drawn("|###|###|###|", ".", "*-----------*", "|---+---+---|", "*-----------*") + "\nVersion 4.2n",
    "round-corners.txt": drawn(SPACED, ".", PLUSES.replace("+", "."), ":-------+-------+-------:", PLUSES.replace("+", "'")),
    "box-drawing.txt": drawn("║###│###│###║", "·", "╔═══╤═══╤═══╗", "╟───┼───┼───╢", "╚═══╧═══╧═══╝"),
    "forum.txt": "[code]\n" + drawn(SPACED, ".", PLUSES, PLUSES, PLUSES) + "[/code]\n",
    "markdown.txt": "```\n" + drawn() + "```\n",
    "lettered-columns.txt": "A B C D E F G H I\n" + drawn("# # # # # # # # #"),
    "program.json": json.dumps(NUMBERS),
    "python.txt": "board = [\n" + "".join(f"    {row},\n" for row in NUMBERS) + "]\n",
    "numpy.txt": "[" + "\n ".join(str(row).replace(",", "") for row in NUMBERS) + "]",
    "commas.csv": "\ufeff" + sheet(FIELDS),
    "semicolons.csv": "sep=;\r\n" + sheet(FIELDS, delimiter=";"),
    "quoted.csv": sheet(FIELDS, quoting=csv.QUOTE_ALL),
    "zeros.csv": sheet(NUMBERS),
    "decimals.csv": sheet([[field and f"{field}.0" for field in row] for row in FIELDS]),
    "headed.csv": sheet([[f"V{n}" for n in range(1, 10)], *FIELDS]),
    "titled.csv": sheet([["Monday, easy", *[""] * 8], *FIELDS]),
    "tabs.tsv": sheet(FIELDS, delimiter="\t"),
    "commas.txt": sheet(FIELDS),
    "tabs-and-dots.txt": drawn("#\t#\t#\t\t#\t#\t#\t\t#\t#\t#"),
}  # fmt: skip
UNCLEAR_SUDOKUS = {
    "collection.sdm": (f"{LINE}\n{LINE}\n", "give one puzzle"),
    "rated.sdm": (f"{LINE} easy\n{LINE}\n", "give one puzzle"),
    "saved-game.sdk": (f"[Puzzle]\n{drawn()}[State]\n{drawn()}", "give one puzzle"),
    "with-solution.csv": (f"quizzes,solutions\n{LINE},{LINE}\n", "each of its 81 cells"),
    "candidates.sdx": (drawn("# # # # # # # # #").replace(".", "124"), "'124' is not a value"),
    "program-indented.json": (json.dumps(NUMBERS, indent=2), "81 rows"),
    "crosses.txt": (drawn(blank="X"), "'X' is not a value"),
    "letter-for-one.txt": ("l" + drawn()[1:], "'l' is not a value"),
    "short-row.txt": (drawn()[1:], "each of its 9 cells"),
    "lost-row.txt": ("\n".join(["-" * 9, *GRID[1:]]), "8 rows"),
    "spaces-for-open.txt": (drawn(SPACED, " "), "a mark for each cell"),
    "numbered-columns.csv": (sheet([range(9), *FIELDS]), "no row or column numbers"),
    "numbered-from-one.csv": (sheet([range(1, 10), *FIELDS]), "no row or column numbers"),
    "numbered-rows.csv": (sheet([n, *row] for n, row in enumerate(FIELDS)), "leave out labels"),
    "ragged.csv": (sheet(FIELDS).replace(",,\r", "\r"), "as many fields"),
    "unclear-margin.csv": (sheet([*row, ""] for row in FIELDS), "each of its 9 cells"),
}  # fmt: skip


@pytest.mark.parametrize("name", SUDOKUS)
def test_sudoku(loaded, name):
    assert Givens(loaded(SUDOKU, name, SUDOKUS[name])).values == GIVENS


@pytest.mark.parametrize("name", UNCLEAR_SUDOKUS)
def test_unclear_sudoku(loaded, name):
    text, words = UNCLEAR_SUDOKUS[name]
    assert words in refusal(loaded, SUDOKU, name, text)


def givens(domain, picture):
    spec = f"var x[0..1, 0..2] in {domain}\nx matches FILE".replace("FILE", f"'''{picture}'''")
    values = Givens(puzzlec.loads(spec).definition).values
    return [values.get(f"x[{r},{c}]") for r in range(2) for c in range(3)]


@pytest.mark.parametrize(
    ("domain", "picture", "values"),
    [
        ("0..2", "0.1/-2-", [0, None, 1, None, 2, None]),
        ("1..2", "012/---", [None, 1, 2, None, None, None]),
        ("-1..1", "-1 - 1 / 0 . -1", [-1, None, 1, 0, None, -1]),
        ("1..16", "10,,16/,1,", [10, None, 16, None, 1, None]),
        ("1..16", "\n    \t10\t\n    1\t\t2\n    ", [None, 10, None, 1, None, 2]),
        ("1..2", "\n,,,,\n,1,,2,\n,,2,,\n,,,,\n", [1, None, 2, None, 2, None]),
        ("1..2", "\n1, 2, 1,\n2, 1, 2,\n", [1, 2, 1, 2, 1, 2]),
        ('["-", "o"]', "\n---\no.-\n", ["-", "-", "-", "o", None, "-"]),
        ('["/", "!"]', "/.!..!", ["/", None, "!", None, None, "!"]),
        ('["A", "B"]', "\nMonday\nA.B\n..A\n", ["A", None, "B", None, None, "A"]),
    ],
)
def test_the_values_settle_what_a_mark_is(domain, picture, values):
    assert givens(domain, picture) == values


@pytest.mark.parametrize(
    ("domain", "picture"),
    [("1..16", "10 ./. . ."), ("1..16", "12 ./. . ."), ("-1..1", "-1./..."), ("1..4", "7../...")],
)
def test_a_value_is_never_cut_up_or_out_of_range(domain, picture):
    assert refusal(givens, domain, picture)


REGION = "region FILE\npiece M = 1x1 copies any"
F_PENTOMINO = ((0, 1), (0, 2), (1, 0), (1, 1), (2, 1))
SHAPES = {
    "crosses.txt": ".XX\nXX.\n.X.",
    "crosses-and-spaces.txt": " xx\nxx\n x",
    "rings.txt": ".OO\nOO.\n.O.",
    "underscores.txt": "_##\n##_\n_#_",
    "bits.txt": "011\n110\n010",
    "spaced-bits.txt": "0 1 1\n1 1 0\n0 1 0",
    "widely-spaced.txt": "  0  1  1\n  1  1  0\n  0  1  0",
    "spaced.txt": ". # #\n# # .\n. # .",
    "spaced-without-last-gaps.txt": ". # #\n# #\n. #",
    "squares.txt": "□■■\n■■□\n□■□",
    "emoji.txt": "⬜\ufe0f⬛\ufe0f⬛\ufe0f\n⬛\ufe0f⬛\ufe0f⬜\ufe0f\n⬜\ufe0f⬛\ufe0f⬜\ufe0f",
    "web-page.txt": "\xa0██\n██\n\xa0█",
    "slashes.txt": ".## / ##. / .#.",
    "spaced-slashes.txt": ". # # / # # . / . # .",
    "commas.csv": ",x,x\r\nx,x,\r\n,x,\r\n,,\r\n",
    "ragged.csv": ",X,X\nX,X\n,X\n",
    "bits.csv": "0;1;1\n1;1;0\n0;1;0\n",
    "decimals.csv": ",1.0,1.0\n1.0,1,\n,1.0,\n",
    "quoted.csv": '"","#","#"\n"#","#",""\n"","#",""\n',
    "tabs.tsv": "\tx\tx\nx\tx\n\tx\n",
    "tabs.txt": "\tx\tx\nx\tx\t\n\tx\t\n",
}
UNCLEAR_SHAPES = {
    "noughts.txt": ("OXX\nXXO\nOXO", "'X' beside 'O'"),
    "solved.txt": ("LLP\nLPP\nLPP", "'L' could be a cell or a gap"),
    "three-roles.txt": ("■□.\n■■□", "'.' beside '■' and '□'"),
    "white-only.txt": (" □□\n□□\n □", "'□' could be"),
    "zeros-and-dots.txt": (".00\n00.\n.0.", "'0' beside '.'"),
    "spaced-block.txt": ("# #\n# #", '"##/##" if they only separate, or "#.#/#.#"'),
    "spaced-slash.txt": ("## / ##", '"##/##" if they only separate, or "##/.##"'),
    "uneven.txt": (". # #\n#  # .\n. # .", "out of line"),
    "brackets.txt": ("  [][]\n[][]\n  []", "'[' could be"),
    "titled.txt": ("F pentomino\n.##\n##.\n.#.", "'F'"),
    "framed.txt": ("+--+\n|##|\n+--+", "'+'"),
    "tabbed.txt": ("\t##\n##\n\t#", "a tab"),
    "coordinates.csv": ("0,0\n0,1\n1,0\n", "list of cells"),
    "more-coordinates.csv": ("0,1\n0,2\n1,0\n1,1\n2,1\n", "'2'"),
    "headed.csv": ("row,column\n0,1\n", "no headings"),
    "double-spaced.csv": (",x,x\r\r\nx,x,\r\r\n,x,\r\r\n", "blank line"),
    "name.txt": ("X", "a name or a picture"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shape(loaded, name):
    assert loaded(REGION, name, SHAPES[name]).space.cells == F_PENTOMINO


@pytest.mark.parametrize("name", UNCLEAR_SHAPES)
def test_unclear_shape(loaded, name):
    text, words = UNCLEAR_SHAPES[name]
    assert words in refusal(loaded, REGION, name, text)


@pytest.mark.parametrize(
    ("grid", "picture", "cells"),
    [
        ("square", "##/ ##", [(0, 0), (0, 1), (1, 1), (1, 2)]),
        ("square", "# #/###", [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]),
        ("square", "#.#", [(0, 0), (0, 2)]),
        ("cube", "1 1//0 1", [(0, 0, 0), (0, 0, 1), (1, 0, 1)]),
        ("cube", "x,x//,x", [(0, 0, 0), (0, 0, 1), (1, 0, 1)]),
        ("hex", "X X/ X", [(0, 0), (0, 1), (1, 0)]),
    ],
)
def test_spaces_that_are_gaps_and_other_grids(grid, picture, cells):
    spec = f"grid {grid}\n" + REGION.replace("FILE", f'"{picture}"')
    assert list(puzzlec.loads(spec).definition.space.cells) == cells


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("slash.txt", "a.1/.b2"),
        ("words.txt", "a . 1 / . b 2"),
        ("commas.csv", "a,,1\r\n,b,2\r\n"),
        ("hinted.csv", "sep=;\na;;1\n;b;2\n"),
        ("full-width.txt", "a.１\n.b２"),
        ("commas.txt", "a, , 1\n, b, 2\n"),
        ("tabs.tsv", "a\t\t1\n\tb\t2\n"),
    ],
)
def test_marks(loaded, name, text):
    found = loaded("param found = marks(FILE)\nvar x in bool", name, text).params["found"]
    assert found == '[((0, 0), "a"), ((0, 1), "."), ((0, 2), 1), ((1, 0), "."), ((1, 1), "b"), ((1, 2), 2)]'  # fmt: skip


@pytest.mark.parametrize("text", ["1,2,3\n10,11", "1,2;3,4", "", "\n"])
def test_unclear_marks(loaded, text):
    assert refusal(loaded, "let found = marks(FILE)\nvar x in bool", "m.txt", text)


GRAPH = "let graph = FILE\nparam found = (vertices(graph), edges(graph))\nvar x in bool"
GRAPHS = {
    "clique.clq": ("c a path\np col 4 2\ne 2 1\ne 3 2\n", None),
    "download.txt": ("c a path\r\np edge  4  2\r\ne\t1\t2\r\ne\t2\t3\r\n", None),
    "no-extension": ("p edges 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", None),
    "counted-twice.col": ("p edge 4 4\ne 1 2\ne 2 3\n", None),
    "weights.dimacs": ("p edge 4 2\nn 1 7\ne 1 2 0.5\ne 2 3 -1e3\n", None),
    "generated.col": ("p edge 4 2\nd 2 L2\nv 1 0 0\nx MINLENGTH 1\ne 1 2\ne 2 3\n", None),
    "loops.col": ("p edge 4 4\ne 1 2\ne 4 4\ne 2 3\ne 4 4\n", "2 self-loops from"),
    "cut-short.col": ("p edge 4 5\ne 1 2\ne 2 3\n", "lists 2 of its 5 edges"),
}
UNCLEAR_GRAPHS = {
    "edge-list.txt": ("1 2\n2 3\n", "`p edge VERTICES EDGES`"),
    "edge-list.col": ("1 2\n2 3\n", "`p edge VERTICES EDGES`"),
    "adjacency.csv": ("0,1\n1,0\n", "`p edge VERTICES EDGES`"),
    "from-zero.col": ("p edge 3 1\ne 0 1\n", "add 1"),
    "bare-pairs.col": ("p tw 3 1\n1 2\n", "`e A B`"),
    "two-graphs.col": ("p edge 2 1\ne 1 2\np edge 2 0\n", "its own file"),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_graph(loaded, name):
    text, words = GRAPHS[name]
    puzzle = loaded(GRAPH, name, text)
    assert puzzle.params["found"] == "(1..4, [(1, 2), (2, 3)])"
    assert len(puzzle.warnings) == bool(words)
    assert all(words in each.message and name in each.message for each in puzzle.warnings)


@pytest.mark.parametrize("name", UNCLEAR_GRAPHS)
def test_unclear_graph(loaded, name):
    text, words = UNCLEAR_GRAPHS[name]
    assert words in refusal(loaded, "param found = edges(FILE)\nvar x in bool", name, text)


def yaml_region(tmp_path, shape):
    (tmp_path / "s.yaml").write_text(f"region: {shape}\npieces: polyforms(1) copies any\n")
    return puzzlec.load(tmp_path / "s.yaml").definition


@pytest.mark.parametrize(
    "shape", ["['011', '110', '010']", "|\n  0 1 1\n  1 1 0\n  0 1 0", "'.##/##./.#.'"]
)
def test_matrix_as_a_picture_in_yaml(tmp_path, shape):
    assert yaml_region(tmp_path, shape).space.cells == F_PENTOMINO


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("[[1, 0], [1, 0], [1, 1]]", '"#./#./##"'),
        ("[[1, 1, 1], [0, 1, 0], [0, 1, 0]]", '"###/.#./.#."'),
        ("[[1, 1, 1, 1], [1, 0, 0, 0]]", '"####/#..."'),
        ("'[[1, 0], [1, 1]]'", '"#./##"'),
        ("[(0, 1), (2, 2), (0, 1)]", "(0, 1) twice"),
        ("[10, 10]", "`6x10`"),
        ("\n- 0, 1\n- 1, 1", "rows in quotes"),
    ],
)
def test_unclear_matrix(tmp_path, shape, words):
    assert words in refusal(yaml_region, tmp_path, shape)


@pytest.mark.parametrize(
    ("shape", "warnings"),
    [("[[1, 1, 1], [0, 1, 0]]", 1), ("[[1, 0], [1, 1]]", 1), ("[[0, 0], [0, 1]]", 0), ("[(1, 0), (1, 1)]", 0)],
)  # fmt: skip
def test_cells_that_could_be_a_matrix(tmp_path, shape, warnings):
    puzzle = yaml_region(tmp_path, shape)
    assert (len(puzzle.space.cells), len(puzzle.warnings)) == (2, warnings)


def test_converting_keeps_a_pasted_sheet(run):
    spec = 'region """\n  x\tx\n  \t\n  x\t\n"""\npiece M = 1x1 copies any\n'
    assert run("convert", "s.puzzle", "-o", "s.json", spec=spec).exit_code == 0
    for name in ("s.puzzle", "s.json"):
        assert puzzlec.load(name).definition.space.cells == ((0, 0), (0, 1), (2, 0))


@pytest.mark.parametrize(
    ("region", "picture", "found"),
    [
        ("2x1", "12/13", "[12, 13]"),
        ("2x1", "12/.", '[12, "."]'),
        ("2x2", "12/13", "[1, 2, 1, 3]"),
        ("3x1", "12/13", "[1, 2, 1, 3]"),
        ('[c for c, m in marks("1#/2#") if m != "#"]', "1#/2#", '[1, "#", 2, "#"]'),
    ],
)
def test_the_region_settles_a_column_of_words(region, picture, found):
    spec = f'region {region}\nparam found = [m for c, m in marks("{picture}")]\nvar x in bool'
    assert puzzlec.loads(spec).definition.params["found"] == found


@pytest.mark.parametrize("margin", ["", "    ", "\t"])
@pytest.mark.parametrize("drawn", ["3./.3", "2../.../..2", ".1./..2/3.."])
def test_a_sheet_with_one_mark_a_row(drawn, margin):
    rows = [margin + "\t".join(row).replace(".", "") for row in drawn.split("/")]
    pasted = "\n".join(["", *rows, margin])
    spec = f'param a = marks("""{pasted}""")\nparam b = marks("{drawn}")\nvar x in bool'
    params = puzzlec.loads(spec).definition.params
    assert params["a"] == params["b"]
