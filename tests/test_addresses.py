"""puzz.link addresses: what each genre decodes to, what is refused, and the commands."""

import json
from itertools import groupby
from random import Random

import pytest
from support import addresses as encode
from support.addresses import calls_in, flat, grid, renumbered

import puzzlec
from puzzlec.genres.address import source_of_address
from puzzlec.genres.catalogue import GENRES
from puzzlec.grammar.formatting.formatter import formatted

SITE = "https://puzz.link/p?"
SUDOKU = SITE + "sudoku/4/4/1j2k3j"
UNIQUE_SUDOKU = SITE + "sudoku/4/4/1l2g3k4"
SEEDS = range(25)

EXAMPLES = {
    "slither/4/2/3.6cg": {"slitherlink": [grid("3 ? 1 ./2 . . .")]},
    "slither/3/1/hd": {"slitherlink": [grid(". . 3")]},
    "akari/1/3/.g4": {"akari": [grid("#/./4")]},
    "masyu/4/2/b69": {"masyu": [grid("w . b ./b . w .")]},
    "yajilin/3/2/42a103.21a": {"yajilin": [grid("2> . 0^/? 1v .")]},
    "yajilin/b/2/1/81133": {"yajilin": [grid("17< 3<")]},
    "numlin/3/2/1gcc1g": {"numberlink": [grid("1 . 12/12 1 .")]},
    "hashi/3/1/8g.": {"hashi": [grid("8 . ?")]},
    "nurikabe/3/2/-10i.2": {"nurikabe": [grid("16 . ./. ? 2")]},
    "kurodoko/2/2/3h.": {"kurodoko": [grid("3 ./. ?")]},
    "shikaku/2/1/+100g": {"shikaku": [grid("256 .")]},
    "fillomino/2/2/3h1": {"fillomino": [grid("3 ./. 1")]},
    "fillomino/2/2/3h100": {"fillomino": [grid("3 ./. 1")]},
    "hitori/2/2/1a.-10": {"hitori": [grid("1 10/. 36")]},
    "lits/3/2/c8": {"lits": [grid("a a b/a b b")]},
    "lits/c/3/2/c8": {"lits": [grid("a a b/a b b")]},
    "norinori/1/1/": {"norinori": [grid("a")]},
    "heyawake/3/2/c8.2": {"heyawake": [grid("a a b/a b b"), grid(". . 2/. . .")]},
    "starbattle/3/2/2/c8": {"star_battle": [grid("a a b/a b b"), 2]},
    "tapa/3/2/0bqa19.g": {"tapa": [grid("0 1+2+2 ?+1/1+1+1+1 ? .")]},
    "statuepark/3/1/b//p": {"statue_park": [grid("w . b")]},
    "statuepark/2/1///t": {"statue_park": [grid(". .")]},
    "nonogram/4/2/1g1121h": {"nonogram": [[[1, 2], []], [[1], [], [1], [1]]]},
    "skyscrapers/2/2/1i2i": {"skyscrapers": [[1, "?"], ["?", "?"], [2, "?"], ["?", "?"]]},
    "skyscrapers/2/2/i1i2g1h": {
        "skyscrapers": [["?", "?"], ["?", 1], ["?", "?"], ["?", 2]],
        "heights": [grid(". 1/. .")],
    },
    "sudoku/4/4/1j2k3j": {"sudoku": [2, 2], "givens": [grid("1 . . ./. 2 . ./. . . 3/. . . .")]},
    "kakuro/3/2/l.m-30A": {"kakuro": [grid("# # ./# # #"), ["?", 20], ["?", 3]]},
}


@pytest.mark.parametrize("tail", EXAMPLES)
def test_example(tail):
    assert calls_in(SITE + tail) == EXAMPLES[tail]
    source = source_of_address(SITE + tail)
    assert formatted(source) == source.text


def test_every_genre_has_an_example_and_imports_its_library():
    imports = {source_of_address(SITE + tail).text.splitlines()[2] for tail in EXAMPLES}
    assert imports == {f"import {next(iter(calls))}" for calls in EXAMPLES.values()}
    assert len(imports) == len(GENRES)


LARGE = [1, 9, 10, 15, 16, 255, 256, 4095, 4096, 8191, 8192, 12239, 12240, 77775, 77776]
PICTURED = {
    "slitherlink": ([0, 1, 2, 3, 4, "?"], encode.numbers_to_four),
    "akari": ([0, 1, 2, 3, 4, "#"], encode.numbers_to_four),
    "masyu": (["w", "b"], lambda marks: encode.circles([marks])),
    "numberlink": (LARGE, encode.numbers),
    "hashi": ([*range(1, 9), "?"], encode.numbers),
    "nurikabe": ([*LARGE, "?"], encode.numbers),
    "kurodoko": ([*LARGE, "?"], encode.numbers),
    "fillomino": ([*LARGE, "?"], encode.numbers),
    "shikaku": ([*LARGE, "?"], encode.numbers),
    "hitori": ([1, 9, 10, 35, 36, 99], lambda marks: "".join(map(encode.hitori_number, marks))),
    "yajilin": (
        ["?", *(f"{n}{way}" for n in (0, 3, 15, 16, 255, 256) for way in "^v<>")],
        lambda marks: encode.with_gaps(map(encode.arrow, marks), "a"),
    ),
    "tapa": (
        [0, 3, 8, "?", "1+5", "?+?", "3+?", "1+1+3", "?+2+2", "1+1+1+1", "?+1+?+1", "?+?+?+?"],
        lambda marks: encode.with_gaps(map(encode.tapa_clue, marks), "g"),
    ),
}


def random_marks(random, height, width, clues):
    share = random.choice([0.02, 0.3, 0.7, 1])
    return [
        [random.choice(clues) if random.random() < share else "." for _ in range(width)]
        for _ in range(height)
    ]


@pytest.mark.parametrize("genre", PICTURED)
def test_round_trip_of_a_picture(genre):
    clues, written = PICTURED[genre]
    for random in map(Random, SEEDS):
        height, width = random.randint(1, 12), random.randint(2, 12)
        marks = random_marks(random, height, width, clues)
        address = f"{SITE}{genre}/{width}/{height}/{written(flat(marks))}"
        assert calls_in(address) == {genre: [marks]}


@pytest.mark.parametrize("seed", SEEDS)
def test_round_trip_of_rooms(seed):
    random = Random(seed)
    height, width = random.randint(1, 20), random.randint(1, 20)
    rooms = encode.random_rooms(random, height, width)
    size, borders = f"{width}/{height}", encode.borders(rooms)
    for genre in "lits", "norinori":
        (labels,) = calls_in(f"{SITE}{genre}/{size}/{borders}")[genre]
        assert renumbered(labels) == rooms
    labels, stars = calls_in(f"{SITE}starbattle/{size}/{seed + 1}/{borders}")["star_battle"]
    assert (renumbered(labels), stars) == (rooms, seed + 1)
    (clues,) = random_marks(random, 1, max(flat(rooms)) + 1, [0, 2, 9])
    labels, marks = calls_in(f"{SITE}heyawake/{size}/{borders}{encode.numbers(clues)}")["heyawake"]
    assert renumbered(labels) == rooms
    found = [(room, mark) for room, mark in zip(flat(rooms), flat(marks)) if mark != "."]
    assert found == [(room, clue) for room, clue in enumerate(clues) if clue != "."]


@pytest.mark.parametrize("seed", SEEDS)
def test_round_trip_of_clues_outside_the_board(seed):
    random = Random(seed)
    height, width = random.randint(1, 30), random.randint(1, 30)
    image = random_marks(random, height, width, ["#"])
    rows, columns = (
        [[len(list(run)) for mark, run in groupby(line) if mark == "#"] for line in lines]
        for lines in (image, zip(*image))
    )
    slots = encode.nonogram_slots(columns, height) + encode.nonogram_slots(rows, width)
    address = f"{SITE}nonogram/{width}/{height}/{encode.numbers(slots)}"
    assert calls_in(address) == {"nonogram": [rows, columns]}

    sides = random_marks(random, 4, width, range(1, width + 1))
    address = f"{SITE}skyscrapers/{width}/{width}/{encode.numbers(flat(sides))}"
    lists = [["?" if mark == "." else mark for mark in side] for side in sides]
    assert calls_in(address) == {"skyscrapers": lists}


@pytest.mark.parametrize(("height", "width"), [(2, 2), (2, 3), (3, 3), (4, 4)])
def test_a_sudoku_is_solved_to_the_grid_that_it_was_cut_from(height, width):
    side = height * width
    digits = {
        (r, c): (r * width + r // height + c) % side + 1 for r in range(side) for c in range(side)
    }
    # A first row of 1, 2, 3... must not be taken for a heading.
    givens = ["." if r == c > 0 else digit for (r, c), digit in digits.items()]
    puzzle = puzzlec.load(f"{SITE}sudoku/{side}/{side}/{encode.numbers(givens)}")
    (solution,) = puzzle.solutions()
    assert solution.variables == {f"digit[{r},{c}]": digit for (r, c), digit in digits.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_round_trip_of_kakuro(seed):
    random = Random(seed)
    height, width = random.randint(1, 9), random.randint(1, 9)
    cells = [(r, c) for r in range(height) for c in range(width)]
    white = {cell for cell in cells if random.random() < 0.7} | {cells[-1]}

    def totals(rise, run):
        starts = [(r, c) for r, c in sorted(white) if (r - rise, c - run) not in white]
        long = [(r, c) for r, c in starts if (r + rise, c + run) in white]
        return {cell: random.choice(["?", *range(3, 46)]) for cell in long}

    across, down = totals(0, 1), totals(1, 0)

    def code(totals, cell):
        return encode.kakuro_total(totals.get(cell, "?"))

    inner = [
        ""
        if (r, c) in white
        else (code(down, (r + 1, c)) + code(across, (r, c + 1))).replace("--", ".")
        for r, c in cells
    ]
    outer = [code(down, (r, c)) for r, c in sorted(white) if r == 0]
    outer += [code(across, (r, c)) for r, c in sorted(white) if c == 0]
    address = f"{SITE}kakuro/{width}/{height}/{encode.with_gaps(inner, 'k')}{''.join(outer)}/"
    picture = [["#" if (r, c) in white else "." for c in range(width)] for r in range(height)]
    assert calls_in(address) == {"kakuro": [picture, [*across.values()], [*down.values()]]}


@pytest.mark.parametrize(
    ("tail", "total"),
    [
        ("kakuro/2/1/l--3", 2),  # 1 2 and 2 1
        ("kakuro/2/1/l1-3", 1),  # a run of one cell keeps its total
        ("kakuro/2/1/l7-3", 0),
        ("kakuro/2/1/l00-/", 72),  # 0 and - both mean no total
        ("kakuro/3/2/.2-.-3l", 1),  # the white cells start neither in row 0 nor in column 0
    ],
)
def test_kakuro_counts(tail, total):
    assert puzzlec.load(SITE + tail).count().total == total


@pytest.mark.parametrize(
    ("bank", "lines"),
    [
        ("/p", ["pieces pentominoes"]),
        ("/t", ["pieces tetrominoes"]),
        ("/d", ["pieces tetrominoes copies 2"]),
        ("2/11g/22u", ['piece P1 = "#"', 'piece P2 = "##/##"']),
        ("3/21o/11g/12o", ['piece P1 = "##" copies 2', 'piece P2 = "#"']),
        ("3/23f/32pg/23mg", ['piece P1 = "##./.##" copies 3']),  # turned and flipped
    ],
)
def test_bank_of_pieces(bank, lines):
    text = source_of_address(f"{SITE}statuepark/3/1/0/{bank}").text
    assert [line for line in text.splitlines() if line.startswith("piece")] == lines


@pytest.mark.parametrize(
    "spelling",
    [
        "http://pzv.jp/p.html?sudoku/4/4/1j2k3j",
        "puzz.link/p?sudoku_edit/4/4/1j2k3j",
        "pzplus.tck.mn/p.html?sudoku_play/4/4/1j2k3j",
        "https://pzprxs.vercel.app/p?type=editor&sudoku/4/4/1j2k3j#top",
        " HTTPS://WWW.Puzz.Link/p?sudoku%2F4%2F4%2F1j2k3j\n",
        "https%3A%2F%2Fpuzz.link%2Fp%3Fsudoku%2F4%2F4%2F1j2k3j",
    ],
)
def test_spellings(spelling):
    assert calls_in(spelling) == calls_in(SUDOKU)
    assert source_of_address(spelling).text == source_of_address(SUDOKU).text


@pytest.mark.parametrize(
    ("names", "rest"),
    [
        ("slither slitherlink", "1/1/2"),
        ("masyu mashu pearl", "1/1/9"),
        ("akari lightup bijutsukan", "1/1/2"),
        ("hashi hashikake bridges", "1/1/2"),
        ("yajilin yajirin", "2/1/12a"),
        ("kurodoko kuromasu", "1/1/2"),
        ("numlin numberlink", "2/1/11"),
        ("heyawake heyawacky", "1/1/1"),
        ("skyscrapers skyscraper building", "1/1/j"),
    ],
)
def test_aliases(names, rest):
    assert len({source_of_address(f"{SITE}{name}/{rest}").text for name in names.split()}) == 1


REFUSALS = {
    "https://example.org/p?sudoku/4/4/v": "cannot read an address at `example.org`",
    "puzz.link.example.org/p?sudoku/4/4/v": "cannot read an address at `puzz.link.example.org`",
    "https://puzz.link/db/": "is not a puzzle's",
    "": "cut short",
    "kenken/4/4/v": "the genre `kenken` is not supported",
    "yajilin-regions/2/2/00g": "the genre `yajilin-regions` is not supported",
    "pzprv3/sudoku/4/./": "holds a saved game",
    "sudoku/v:/4/4/v": "`v:` marks a variant",
    "sudoku/v:killer/4/4/v": "`v:killer` marks a variant",
    "v:/pzprv3/sudoku/4": "`v:` marks a variant",
    "slither/f/2/2/j": "flag `f` of Slitherlink is not supported: the loop visits every point",
    "masyu/f/2/2/00": "flag `f` of Masyu",
    "yajilin/bo/2/2/d": "flag `o` of Yajilin",
    "fillomino/t/2/2/j": "flag `t` of Fillomino",
    "lits/d/2/2/0000": "LITS has no known flag `d`",
    "sudoku": "cut short",
    "sudoku/4": "cut short",
    "sudoku/4/4": "cut short",
    "sudoku/0/4/v": "the width must be",
    "sudoku/4/²/v": "the height must be",
    f"sudoku/4/{'9' * 5000}/v": "the height must be",
    "nurikabe/5000/5000/z": "past the limit of 1,000,000 cells",
    "sudoku/4/4/v1": "goes on after the end",
    "sudoku/4/4/v/1": "goes on after the end",
    "sudoku/4/4/w": "gap runs past the end",
    "slither/2/2/k": "gap runs past the end",
    "masyu/2/2/01": "character runs past the end",
    "lits/2/2/10": "character runs past the end",
    "sudoku/4/4/1!u": "`!` cannot stand here",
    "sudoku/4/4/1Gu": "`G` cannot stand here",
    "sudoku/4/4/1%1Bu": "'\\x1b' cannot stand here",
    "slither/2/2/fi": "`f` cannot stand here",
    "slither/2/2/~i": "`~` cannot stand here",
    "masyu/3/1/r": "`r` cannot stand here",
    "nurikabe/2/1/-1gg": "`g` cannot stand here",
    "yajilin/2/1/+a": "`+` cannot stand here",
    "tapa/2/1/fzg": "no Tapa clue",
    "sudoku/4/4/5u": "cannot have the clue 5",
    "sudoku/4/4/0u": "cannot have the clue 0",
    "hashi/2/1/9g": "cannot have the clue 9",
    "hitori/2/1/01": "cannot have the clue 0",
    "hitori/2/1/@1": "cannot have the clue ?",
    "numlin/2/1/1.": "cannot have the clue ?",
    "nonogram/1/1/.1": "cannot have the clue ?",
    "skyscrapers/2/2/3m": "cannot have the clue 3",
    "yajilin/2/1/02a": "the clue 2 without an arrow",
    "heyawake/2/2/g0g": "a border inside a room, between (0, 0) and (0, 1)",
    "fillomino/2/2/jg0": "given borders in Fillomino",
    "sudoku/5/5/zk": "no Sudoku of 5x5",
    "sudoku/9/4/zv": "no Sudoku of 4x9",
    "skyscrapers/3/2/p": "Skyscrapers board of 2x3",
    "starbattle/2/2/0/00": "the number of stars must be",
    "kakuro/1/1/.": "without white cells",
    "kakuro/2/1/k-5--": "the total 5 without a white cell",
    "statuepark/3/1/0//z": "an empty bank",
    "statuepark/3/1/0//q": "`q` cannot stand here",
    "statuepark/3/1/0/1/22i": "a piece that is not connected",
    "statuepark/3/1/0/1/22o": "does not have the size that it states",
    "statuepark/3/1/0/1/00g": "does not have the size that it states",
    "statuepark/3/1/0/2/11g": "cut short",
    "nurikabe/1/2/ab": "a board of one column cannot have a mark of several characters",
}


@pytest.mark.parametrize("tail", REFUSALS, ids=lambda tail: tail[:40])
def test_refusal(tail):
    with pytest.raises(puzzlec.PuzzleError) as raised:
        puzzlec.load(tail if "." in tail.partition("/")[0] or "://" in tail else SITE + tail)
    (fault,) = raised.value.diagnostics
    assert REFUSALS[tail] in fault.message
    assert fault.help


def test_an_address_that_is_cut_anywhere_is_refused():
    """Except before a part that the site may leave out."""
    whole = {"fillomino/2/2/3h1", "skyscrapers/2/2/i1i2", "norinori/1/1"}
    accepted = set()
    for tail in EXAMPLES:
        for length in range(len(tail)):
            try:
                source_of_address(SITE + tail[:length])
            except puzzlec.PuzzleError:
                continue
            accepted.add(tail[:length])
    assert accepted == whole


def test_an_error_points_into_the_address(run):
    result = run("count", SITE + "sudoku/4/4/1j7k3j")
    assert result.exit_code == 2
    assert result.stderr.splitlines()[:3] == [
        "<address>:1:34: error: this puzzle cannot have the clue 7",
        "  1 | https://puzz.link/p?sudoku/4/4/1j7k3j",
        "    |                                  ^",
    ]


@pytest.mark.parametrize("suffix", ["puzzle", "yaml", "json"])
def test_convert(run, tmp_path, suffix):
    assert run("convert", SUDOKU, "-o", f"s.{suffix}").exit_code == 0
    assert run("diff", SUDOKU, f"s.{suffix}", "--check").exit_code == 0
    assert run("diff", UNIQUE_SUDOKU, f"s.{suffix}", "--check").exit_code == 1
    if suffix == "puzzle":
        assert (tmp_path / "s.puzzle").read_text() == source_of_address(SUDOKU).text


def test_commands_take_an_address_too_long_to_be_a_file_name(run, tmp_path):
    digits = [(4 * r + r // 4 + c) % 16 + 1 for r in range(16) for c in range(16)]
    address = f"{SITE}sudoku/16/16/{encode.numbers(['.', *digits[1:]])}"
    for output in "s.svg", "s.cnf":
        (tmp_path / output).write_text("old")
    for command, *options in [
        ["check"],
        ["test"],
        ["show"],
        ["solve", "--unique", "-o", "s.svg"],
        ["compile", "-o", "s.cnf"],
        ["convert", "-o", "s.yaml"],
    ]:
        assert run(command, address, *options).exit_code == 0, command
    assert "old" not in {path.read_text() for path in tmp_path.glob("s.*")}


def test_a_checkpoint_knows_its_address(run):
    def count(address):
        return run("count", address, "--checkpoint", "state", "--json")

    assert json.loads(count(UNIQUE_SUDOKU).stdout)["total"] == 1
    assert json.loads(count(UNIQUE_SUDOKU.replace("puzz.link", "pzv.jp")).stdout)["total"] == 1
    assert count(SUDOKU).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fmt"], "cannot format an address"),
        (["test", "--update"], "cannot update an address"),
        (["copy"], "cannot copy an address"),
        (
            ["compile", "-D", "n=1..2", "--to", "cnf", "-o", "out"],
            "<Sudoku address> has no param `n`",
        ),
    ],
)
def test_what_an_address_cannot_do(run, tmp_path, arguments, message):
    result = run(*arguments, SUDOKU)
    assert result.exit_code == 2
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_converting_an_address_keeps_an_edited_spec(run, tmp_path):
    command = ["convert", "puzz.link/p?sudoku/4/4/1j2k3j", "-o", "s.puzzle"]
    assert run(*command).exit_code == run(*command).exit_code == 0
    edited = (tmp_path / "s.puzzle").read_text() + "digit[0, 1] == 2\n"
    assert "already there" in run(*command, spec=edited).stderr
    assert (tmp_path / "s.puzzle").read_text() == edited


def test_a_library_that_is_not_imported(run):
    assert "import masyu" in run("count", "s.puzzle", spec='masyu("b../..w")').stderr
