"""Published answers and our solutions, in one form, so that they can be compared.

An answer is a set. It holds each cell that is shaded or has a star or bulb, each pair of cells or
corners that a line joins, each such cell or pair with its number, or each room's set of cells.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from bench.pencil.clues import Clues
from bench.pencil.grids import Rooms, Unusable, by_cell, filled, read_rooms, sized
from puzzlec import Solution
from puzzlec.genres.statements import Cell

Answer = frozenset[Hashable]
Pair = tuple[Cell, Cell]  # the earlier comes first

_STEPS = {"n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1)}
_BRIDGES = {(0, 1): {"1": 1, "2": 2}, (1, 0): {"a": 1, "b": 2}}  # by step, then by mark


def our_answer(solution: Solution) -> Answer:
    found: set[Hashable] = {frozenset(piece.cells) for piece in solution.pieces}
    for name, value in solution.variables.items():
        index = tuple(map(int, re.findall(r"\d+", name)))
        place = index if len(index) == 2 else (index[:2], index[2:])
        if value:
            found.add(place if value is True else (place, value))
    return frozenset(found)


def published_answer(genre: str, text: str, clues: Clues) -> Answer:
    lines = [line.split() for line in text.strip().split("\n")[1:]]
    if not lines:
        raise Unusable("no answer")
    grid = sized(lines[: clues.size[0]], clues.size)
    marks = by_cell(grid)
    crossed = {cell for cell, mark in marks.items() if mark == "x"}
    match genre:
        case "akari":
            return frozenset(cell for cell, mark in marks.items() if mark == "o")
        case "fillomino" | "kakuro" | "kenken" | "skyscrapers" | "sudoku":
            return frozenset((cell, int(mark)) for cell, mark in marks.items() if mark.isdigit())
        case "hashi":
            return frozenset(_bridges(marks, set(filled(clues.marks))))
        case "lits":
            return frozenset(cell for cell, mark in marks.items() if mark != "-")
        case "masyu" | "numberlink":
            return frozenset(_links(marks))
        case "shikaku":
            return frozenset(_cells_of(read_rooms(grid, clues.size)))
        case "slitherlink":
            return frozenset(_outline(crossed))
        case "yajilin":
            return frozenset([*_links(marks), *crossed.difference(filled(clues.marks))])
        case _:
            return frozenset(crossed)


def _links(marks: Mapping[Cell, str]) -> Iterator[Pair]:
    """A cell's mark lists the compass points by which the line leaves it."""
    for (r, c), mark in marks.items():
        for point, (rise, run) in _STEPS.items():
            if point in mark:
                ends = (r, c), (r + rise, c + run)
                yield min(ends), max(ends)


def _outline(inside: Iterable[Cell]) -> list[Pair]:
    """A corner is named after the cell below it and to its right."""
    borders: Counter[Pair] = Counter()
    for r, c in inside:
        for corner in (r, c + 1), (r + 1, c):
            borders.update([((r, c), corner), (corner, (r + 1, c + 1))])
    return [border for border, uses in borders.items() if uses == 1]


def _bridges(marks: Mapping[Cell, str], islands: set[Cell]) -> Iterator[tuple[Pair, int]]:
    for r, c in islands:
        for (rise, run), counts in _BRIDGES.items():
            end = r + rise, c + run
            if end in islands:
                raise Unusable("adjacent islands, whose bridges the answer cannot show")
            if count := counts.get(marks.get(end, "")):
                while end in marks and end not in islands:
                    end = end[0] + rise, end[1] + run
                yield ((r, c), end), count


def _cells_of(rooms: Rooms) -> list[frozenset[Cell]]:
    members = defaultdict(list)
    for cell, room in by_cell(rooms).items():
        members[room].append(cell)
    return [frozenset(cells) for cells in members.values()]
