"""For each genre: from the clues in an address to the statements of a spec."""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from string import ascii_uppercase

from puzzlec.basics.diagnostics import error
from puzzlec.genres import encodings, statements
from puzzlec.genres.bank import bank
from puzzlec.genres.cursor import DIGITS, Cursor
from puzzlec.genres.encodings import Size, in_groups, marks_with_gaps, numbers
from puzzlec.genres.statements import BLANK, UNKNOWN, Cell, labelled, pictured

Decoder = Callable[[Cursor, Size], list[str]]

_ANY = range(2**32)
_POSITIVE = _ANY[1:]
_ARROWS = " ^v<>"  # by the site's numbers, where 0 is no arrow
_KAKURO_TOTALS = DIGITS[:20] + ascii_uppercase  # 0 to 45
# Two base-36 digits hold a Tapa clue of several runs: the first code, the runs, and their base.
_TAPA_CODES = ((360, 2, 6), (396, 3, 4), (460, 4, 2))


def numbered(macro: str, allowed: range = _POSITIVE, unknown: str | None = UNKNOWN) -> Decoder:
    def decode(cursor: Cursor, size: Size) -> list[str]:
        return pictured(macro, size.grid(numbers(cursor, size.area, allowed, unknown)))

    return decode


def numbered_to_four(macro: str, unknown: str) -> Decoder:
    def decode(cursor: Cursor, size: Size) -> list[str]:
        return pictured(macro, size.grid(encodings.numbers_to_four(cursor, size.area, unknown)))

    return decode


def in_rooms(macro: str) -> Decoder:
    def decode(cursor: Cursor, size: Size) -> list[str]:
        return pictured(macro, labelled(encodings.rooms(cursor, size)))

    return decode


def masyu(cursor: Cursor, size: Size) -> list[str]:
    return pictured("masyu", encodings.circles(cursor, size))


def yajilin(cursor: Cursor, size: Size) -> list[str]:
    def mark() -> str:
        start = cursor.place
        if cursor.skip("-"):
            direction, value = cursor.number(5), cursor.number(16, 3)
        else:
            extra_digits, direction = divmod(cursor.number(10), 5)
            if not extra_digits and cursor.skip("."):
                return UNKNOWN
            value = cursor.number(16, 1 + extra_digits)
        if not direction:
            raise cursor.impossible(f"the clue {value} without an arrow", start)
        return f"{value}{_ARROWS[direction]}"

    return pictured("yajilin", size.grid(marks_with_gaps(cursor, size.area, "a", mark)))


def hitori(cursor: Cursor, size: Size) -> list[str]:
    def mark() -> str:
        start = cursor.place
        if cursor.skip("."):
            return BLANK
        if cursor.skip("@"):
            raise cursor.impossible("the clue ?", start)
        value = cursor.number(36, 2 if cursor.skip("-") else 1)
        if not value:
            raise cursor.impossible("the clue 0", start)
        return str(value)

    return pictured("hitori", size.grid([mark() for _ in range(size.area)]))


def heyawake(cursor: Cursor, size: Size) -> list[str]:
    rooms = encodings.rooms(cursor, size)
    unplaced = dict(enumerate(numbers(cursor, max(map(max, rooms)) + 1, _ANY, unknown=BLANK)))
    clues = [[unplaced.pop(room, BLANK) for room in row] for row in rooms]
    return pictured("heyawake", labelled(rooms), clues)


def tapa(cursor: Cursor, size: Size) -> list[str]:
    def mark() -> str:
        start = cursor.place
        if cursor.skip("."):
            return UNKNOWN
        first = cursor.number(16)
        if first < 9:
            return str(first)
        if first == 9:
            return "1+1+1+1"
        code = 36 * first + cursor.number(36)
        for least, runs, base in _TAPA_CODES:
            if 0 <= code - least < base**runs:
                lengths = [(code - least) // base**power % base for power in reversed(range(runs))]
                return "+".join(str(length or UNKNOWN) for length in lengths)
        raise cursor.damaged("this is no Tapa clue", start)

    return pictured("tapa", size.grid(marks_with_gaps(cursor, size.area, "g", mark)))


def statue_park(cursor: Cursor, size: Size) -> list[str]:
    if cursor.peek() == "/":
        circles = size.grid([BLANK] * size.area)
    else:
        circles = encodings.circles(cursor, size)
    return statements.statue_park(circles, bank(cursor))


def fillomino(cursor: Cursor, size: Size) -> list[str]:
    clues = size.grid(numbers(cursor, size.area, _POSITIVE))
    start = cursor.place
    if not cursor.at_end and encodings.walls(cursor, size):
        help = "remove them in the site's editor, convert that address, and add them as rules"
        raise error("given borders in Fillomino are not supported", cursor.since(start), help)
    return pictured("fillomino", clues)


def star_battle(cursor: Cursor, size: Size) -> list[str]:
    stars = cursor.count("the number of stars")
    return statements.star_battle(labelled(encodings.rooms(cursor, size)), stars)


def nonogram(cursor: Cursor, size: Size) -> list[str]:
    """Each line has a slot for as many runs as could fit, from the board's edge outwards."""
    column_slots, row_slots = (size.rows + 1) // 2, (size.columns + 1) // 2
    above = size.columns * column_slots
    marks = numbers(cursor, above + size.rows * row_slots, _POSITIVE, unknown=None)
    column_runs, row_runs = (
        [[int(mark) for mark in reversed(line) if mark != BLANK] for line in lines]
        for lines in (in_groups(marks[:above], column_slots), in_groups(marks[above:], row_slots))
    )
    return statements.nonogram(row_runs, column_runs)


def skyscrapers(cursor: Cursor, size: Size) -> list[str]:
    side = size.rows
    if size.columns != side:
        raise error(
            f"a Skyscrapers board of {size.rows}x{size.columns} is not supported",
            help="the board must be square",
        )
    allowed = range(1, side + 1)
    sides = in_groups(numbers(cursor, 4 * side, allowed, unknown=BLANK), side)
    # The site leaves out the cells if none is given.
    heights = [] if cursor.at_end else numbers(cursor, size.area, allowed, unknown=BLANK)
    return statements.skyscrapers(sides, size.grid(heights))


def sudoku(cursor: Cursor, size: Size) -> list[str]:
    side = size.rows
    height, width = (2, 3) if side == 6 else (isqrt(side), isqrt(side))
    if size.columns != side or height * width != side:
        raise error(
            f"the site has no Sudoku of {size.rows}x{size.columns}",
            help="its boards are square, with a side of 4, 6, 9, 16 or 25",
        )
    givens = numbers(cursor, size.area, range(1, side + 1), unknown=BLANK)
    return statements.sudoku(height, width, size.grid(givens))


def kakuro(cursor: Cursor, size: Size) -> list[str]:
    """The black cells, each with its totals down and across; then the totals outside the board."""

    def total() -> int:
        """0 for none."""
        return 0 if cursor.skip("-") else _KAKURO_TOTALS.index(cursor.take(_KAKURO_TOTALS))

    def black_cell() -> tuple[int, int]:
        return (0, 0) if cursor.skip(".") else (total(), total())

    start = cursor.place
    black = encodings.with_gaps(cursor, size.area, "k", black_cell)
    white = frozenset(cell for place, cell in enumerate(size.cells) if place not in black)
    if not white:
        raise cursor.impossible("a board without white cells", start)
    down: dict[Cell, int] = {}
    across: dict[Cell, int] = {}
    for place, totals in black.items():
        row, column = divmod(place, size.columns)
        down[row + 1, column], across[row, column + 1] = totals
    down |= {(0, column): total() for column in range(size.columns) if (0, column) in white}
    across |= {(row, 0): total() for row in range(size.rows) if (row, 0) in white}
    across, down = ({cell: n for cell, n in totals.items() if n} for totals in (across, down))
    for cell, stray in (*across.items(), *down.items()):
        if cell not in white:
            raise cursor.impossible(f"the total {stray} without a white cell at {cell}", start)
    return statements.kakuro(white, across, down)
