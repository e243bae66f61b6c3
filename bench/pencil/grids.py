"""The dataset's grids: a line of marks for each row."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from puzzlec.genres.encodings import numbered_parts
from puzzlec.genres.statements import BLANK, Cell, Grid

T = TypeVar("T")
Size = tuple[int, int]  # rows and columns
Rooms = list[list[int]]  # each cell's room, by rows


class Unusable(Exception):
    """The entry is a variant of its genre, or is malformed."""


def by_cell(grid: Sequence[Sequence[T]]) -> dict[Cell, T]:
    return {(r, c): mark for r, row in enumerate(grid) for c, mark in enumerate(row)}


def filled(grid: Grid) -> dict[Cell, str]:
    return {cell: mark for cell, mark in by_cell(grid).items() if mark != BLANK}


def sized(lines: Grid, size: Size) -> Grid:
    if len(lines) != size[0] or any(len(line) != size[1] for line in lines):
        raise Unusable("wrong size")
    return lines


def read_marks(
    lines: Grid, size: Size, pattern: str = r"\d+", renamed: Mapping[str, str] | None = None
) -> Grid:
    """Once it is renamed, each mark must be blank or fit the pattern."""
    names = {"-": BLANK, **(renamed or {})}
    grid = [[names.get(mark, mark) for mark in line] for line in sized(lines, size)]
    if not all(re.fullmatch(pattern, mark) for mark in filled(grid).values()):
        raise Unusable("unknown mark")
    return grid


def read_rooms(lines: Grid, size: Size) -> Rooms:
    """Numbered from 0 by first cell, as the dataset may use one label for several rooms."""
    labels = by_cell(sized(lines, size))
    if {"@", "#", "-"} & set(labels.values()):
        raise Unusable("holes")
    walls = {
        ((r, c), other)
        for (r, c), label in labels.items()
        for other in ((r + 1, c), (r, c + 1))
        if labels.get(other, label) != label
    }
    room_of = numbered_parts(list(labels), walls)
    return [[room_of[r, c] for c in range(size[1])] for r in range(size[0])]
