"""Reads a problem of the dataset into clues, from which both sides are given their input."""

from collections import Counter
from dataclasses import dataclass, field

from bench.pencil.grids import Rooms, Size, Unusable, by_cell, filled, read_marks, read_rooms, sized
from puzzlec.genres.statements import BLANK, Cell, Grid

_YAJILIN_MARKS = str.maketrans("nswex@", "^v<>??")


@dataclass(frozen=True)
class Clues:
    """Marks are those of our libraries. A genre leaves empty what it does not use."""

    size: Size
    marks: Grid = field(default_factory=list)
    rooms: Rooms = field(default_factory=list)
    stars: int = 0
    row_runs: list[list[int]] = field(default_factory=list)
    column_runs: list[list[int]] = field(default_factory=list)
    sides: Grid = field(default_factory=list)  # top, bottom, left and right
    white: frozenset[Cell] = frozenset()
    across: dict[Cell, int] = field(default_factory=dict)  # totals, by their run's first cell
    down: dict[Cell, int] = field(default_factory=dict)


def read_clues(genre: str, text: str) -> Clues:
    header, *lines = [line.split() for line in text.strip().split("\n")]
    height, _ = size = int(header[0]), int(header[1])
    match genre:
        case "akari":
            return Clues(size, read_marks(lines, size, "[0-4#]", {"x": "#", "5": "#"}))
        case "heyawake" | "kenken":
            return _clued_rooms(genre, lines, size)
        case "kakuro":
            return _kakuro(lines, size)
        case "lits":
            return Clues(size, rooms=read_rooms(lines, size))
        case "masyu":
            return Clues(size, read_marks(lines, size, "[wb]", {"1": "w", "2": "b"}))
        case "nonogram":
            return _nonogram(lines, size)
        case "norinori":
            if any(mark != "-" for line in lines[:height] for mark in line):
                raise Unusable("givens")
            return Clues(size, rooms=read_rooms(lines[height:], size))
        case "numberlink":
            marks = read_marks(lines, size)
            if set(Counter(filled(marks).values()).values()) != {2}:
                raise Unusable("an end without a partner")
            return Clues(size, marks)
        case "skyscrapers":
            if header[2:] != [str(height)]:
                raise Unusable("parks or diagonals")
            sides = read_marks(lines[:4], (4, height), renamed={"0": BLANK})
            return Clues(size, read_marks(lines[4:], size), sides=sides)
        case "star_battle":
            return Clues(size, rooms=read_rooms(lines, size), stars=int(header[2]))
        case "yajilin":
            arrows = [[mark.translate(_YAJILIN_MARKS) for mark in line] for line in lines]
            return Clues(size, read_marks(arrows, size, r"\d+[v<>^]|\?"))
        case _:
            return Clues(size, read_marks(lines, size, r"\d+|\?"))


def _clued_rooms(genre: str, lines: Grid, size: Size) -> Clues:
    marks = read_marks(lines[: size[0]], size, r"\d+[-+*/x]?" if genre == "kenken" else r"\d+")
    rooms = read_rooms(lines[size[0] :], size)
    clued = [rooms[r][c] for r, c in filled(marks)]
    if len(set(clued)) < len(clued):
        raise Unusable("two clues in a room")
    if genre == "kenken" and set(clued) != set(by_cell(rooms).values()):
        raise Unusable("a cage without a clue")
    return Clues(size, marks, rooms)


def _kakuro(lines: Grid, size: Size) -> Clues:
    """An empty white cell is `0`, and a black one with totals is `down,across`."""
    marks = by_cell(sized(lines, size))
    white = frozenset(cell for cell, mark in marks.items() if mark.isdigit())
    if any(marks[cell] != "0" for cell in white):
        raise Unusable("givens")
    totals = {
        cell: [int(total or 0) for total in mark.split(",")]
        for cell, mark in marks.items()
        if "," in mark
    }
    down = {(r + 1, c): total for (r, c), (total, _) in totals.items() if total}
    across = {(r, c + 1): total for (r, c), (_, total) in totals.items() if total}
    if not {*down, *across} <= white:
        raise Unusable("a total without a run")
    return Clues(size, white=white, across=across, down=down)


def _nonogram(lines: Grid, size: Size) -> Clues:
    height, width = size
    if len(lines) != height + width:
        raise Unusable("wrong size")
    runs = [[int(length) for length in line if length != "0"] for line in lines]
    return Clues(size, column_runs=runs[:width], row_runs=runs[width:])
