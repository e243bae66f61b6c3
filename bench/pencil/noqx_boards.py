"""Writes clues as the board that noqx would decode from Penpa+. None of this is timed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from noqx.puzzle import Color, Point, Puzzle

from bench.pencil.clues import Clues
from bench.pencil.grids import by_cell, filled

# These assume more than the rules say, so they could hide a second solution.
_SHORT_CUTS = ("fast_mode", "no_2x2", "visit_all")
_ARROWS = {"^": "arrow_top", "v": "arrow_bottom", "<": "arrow_left", ">": "arrow_right"}
_PEARLS = {"w": "circle_L__1", "b": "circle_L__2"}


def board_of(genre: str, clues: Clues, parameters: dict[str, Any]) -> Puzzle:
    """The parameters are those that the solver declares."""
    settings = {name: parameter["default"] for name, parameter in parameters.items()}
    settings |= {name: False for name in _SHORT_CUTS if name in settings}
    if clues.stars:
        settings["stars"] = str(clues.stars)
    board = Puzzle(genre, "", settings)
    board.row, board.col = clues.size
    board.problem = defaultdict(list)  # no cages, arrows or thermometers
    board.edge = dict.fromkeys(_walls(clues), True)
    board.text |= _outside_numbers(clues)
    _add_marks(board, genre, clues)
    if genre == "kakuro":
        _add_totals(board, clues)
    return board


def _walls(clues: Clues) -> Iterator[Point]:
    """Those of the rooms, with the board's rim."""
    room_of = by_cell(clues.rooms)
    for r in range(clues.size[0] + 1):
        for c in range(clues.size[1] + 1):
            if room_of.get((r, c)) != room_of.get((r, c - 1)):
                yield Point(r, c, "left")
            if room_of.get((r, c)) != room_of.get((r - 1, c)):
                yield Point(r, c, "top")


def _outside_numbers(clues: Clues) -> Iterator[tuple[Point, int]]:
    for r, runs in enumerate(clues.row_runs):
        yield from ((Point(r, c), length) for c, length in enumerate(runs, -len(runs)))
    for c, runs in enumerate(clues.column_runs):
        yield from ((Point(r, c), length) for r, length in enumerate(runs, -len(runs)))
    height, width = clues.size
    for (side, line), mark in filled(clues.sides).items():
        cell = [(-1, line), (height, line), (line, -1), (line, width)][side]
        yield Point(*cell), int(mark)


def _add_marks(board: Puzzle, genre: str, clues: Clues) -> None:
    for (r, c), mark in filled(clues.marks).items():
        value = int(mark) if mark.isdigit() else mark
        if genre == "masyu":
            board.symbol[Point(r, c)] = _PEARLS[mark]
        elif genre == "yajilin" and mark != "?":
            board.text[Point(r, c, "center", _ARROWS[mark[-1]])] = int(mark[:-1])
        elif genre == "kenken":
            board.text[Point(r, c, "center", "corner_top_left")] = value
        elif mark != "#":
            board.text[Point(r, c)] = value
        if genre == "akari":
            board.surface[Point(r, c)] = Color.BLACK


def _add_totals(board: Puzzle, clues: Clues) -> None:
    for r in range(clues.size[0]):
        for c in range(clues.size[1]):
            if (r, c) not in clues.white:
                board.symbol[Point(r, c)] = "kakuro__1"
    for (r, c), total in clues.across.items():
        board.text[Point(r, c - 1, "center", "corner_top_right")] = total
    for (r, c), total in clues.down.items():
        board.text[Point(r - 1, c, "center", "corner_bottom_left")] = total
