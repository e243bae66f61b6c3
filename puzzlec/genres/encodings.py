"""The ways of packing a board into text that several genres share.

A *mark* is what a cell shows, as a spec's picture writes it. Cells come in reading order.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import TypeVar

from puzzlec.genres.cursor import DIGITS, Cursor
from puzzlec.genres.statements import BLANK, UNKNOWN, Cell, Grid

Item = TypeVar("Item")

# For each prefix of a large number: how many hexadecimal digits follow, and what they are added to.
_LARGE_NUMBERS = {
    "-": (2, 0),
    "+": (3, 0),
    "=": (3, 4096),
    "@": (3, 8192),
    "*": (4, 12240),
    "$": (5, 77776),
}


@dataclass(frozen=True)
class Size:
    rows: int
    columns: int

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def cells(self) -> list[Cell]:
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    def grid(self, marks: Sequence[str]) -> Grid:
        return in_groups(marks, self.columns)


def in_groups(items: Sequence[Item], length: int) -> list[list[Item]]:
    return [list(items[start : start + length]) for start in range(0, len(items), length)]


def with_gaps(
    cursor: Cursor, length: int, first_gap: str, clue: Callable[[], Item]
) -> dict[int, Item]:
    """The clues by place. The letter `first_gap` skips one place, the next letter two, up to z."""
    gaps = DIGITS[DIGITS.index(first_gap) :]
    clues: dict[int, Item] = {}
    place = 0
    while place < length:
        if cursor.at_end or cursor.peek() not in gaps:
            clues[place] = clue()
            place += 1
        else:
            place += _gap(cursor, gaps, length - place)
    return clues


def marks_with_gaps(
    cursor: Cursor, length: int, first_gap: str, mark: Callable[[], str]
) -> list[str]:
    marks = with_gaps(cursor, length, first_gap, mark)
    return [marks.get(place, BLANK) for place in range(length)]


def _gap(cursor: Cursor, gaps: str, room: int) -> int:
    length = gaps.index(cursor.take(gaps)) + 1
    if length > room:
        raise cursor.damaged("this gap runs past the end of the board", cursor.place - 1)
    return length


def numbers(
    cursor: Cursor, length: int, allowed: Container[int], unknown: str | None = UNKNOWN
) -> list[str]:
    """Hexadecimal clues. `unknown` is the mark for a question mark, if the genre can have one."""

    def mark() -> str:
        start = cursor.place
        first = cursor.take(DIGITS[:16] + "." + "".join(_LARGE_NUMBERS))
        if first == ".":
            if unknown is None:
                raise cursor.impossible("the clue ?", start)
            return unknown
        if first in _LARGE_NUMBERS:
            digits, offset = _LARGE_NUMBERS[first]
            value = cursor.number(16, digits) + offset
        else:
            value = int(first, 16)
        if value not in allowed:
            raise cursor.impossible(f"the clue {value}", start)
        return str(value)

    return marks_with_gaps(cursor, length, "g", mark)


def numbers_to_four(cursor: Cursor, length: int, unknown: str) -> list[str]:
    """One digit holds a clue and up to two blanks after it. Those may lie past the last cell."""
    marks: list[str] = []
    while len(marks) < length:
        if cursor.skip("."):
            marks.append(unknown)
        elif cursor.peek() >= "g":
            marks += [BLANK] * _gap(cursor, DIGITS[16:], length - len(marks))
        else:
            blanks, clue = divmod(cursor.number(15), 5)
            marks += [str(clue)] + [BLANK] * blanks
    return marks[:length]


def packed(cursor: Cursor, length: int, base: int, per_character: int) -> list[int]:
    """Small digits, several to a character, the highest first. The last is padded with zeros."""
    digits: list[int] = []
    while len(digits) < length:
        value = cursor.number(base**per_character)
        digits += [value // base**power % base for power in reversed(range(per_character))]
    if any(digits[length:]):
        raise cursor.damaged("this character runs past the end of the board", cursor.place - 1)
    return digits[:length]


def circles(cursor: Cursor, size: Size) -> Grid:
    return size.grid([(BLANK, "w", "b")[digit] for digit in packed(cursor, size.area, 3, 3)])


def walls(cursor: Cursor, size: Size) -> set[tuple[Cell, Cell]]:
    """The neighbours that a border parts, the earlier cell first. Upright borders come first."""
    across = [((r, c), (r, c + 1)) for r, c in size.cells if c + 1 < size.columns]
    down = [((r, c), (r + 1, c)) for r, c in size.cells if r + 1 < size.rows]
    bits = packed(cursor, len(across), 2, 5) + packed(cursor, len(down), 2, 5)
    return {pair for pair, bit in zip(across + down, bits) if bit}


def rooms(cursor: Cursor, size: Size) -> list[list[int]]:
    """Each cell's room. They are numbered from 0, in reading order of their first cells."""
    start = cursor.place
    parted = walls(cursor, size)
    room_of = numbered_parts(size.cells, parted)
    for first, second in sorted(parted):
        if room_of[first] == room_of[second]:
            raise cursor.impossible(f"a border inside a room, between {first} and {second}", start)
    return in_groups([room_of[cell] for cell in size.cells], size.columns)


def numbered_parts(
    cells: Sequence[Cell], parted: Container[tuple[Cell, Cell]] = ()
) -> dict[Cell, int]:
    """Each cell's connected part, numbered from 0 in the order of the cells."""
    part_of: dict[Cell, int] = {}
    unseen, part = set(cells), 0
    for seed in cells:
        if seed not in unseen:
            continue
        unseen.remove(seed)
        stack = [seed]
        while stack:
            row, column = cell = stack.pop()
            part_of[cell] = part
            for other in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
                if other in unseen and (min(cell, other), max(cell, other)) not in parted:
                    unseen.remove(other)
                    stack.append(other)
        part += 1
    return part_of
