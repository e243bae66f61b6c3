"""The marks and rooms that a spec read from pictures of its region."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.grids import DEFAULT_GRID, Cell
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.pictures.words import written


class Clues(NamedTuple):
    marks: Mapping[Cell, str]  # some may be in the region's holes
    rooms: Sequence[Shape]

    @property
    def room_numbers(self) -> dict[Cell, int]:
        return {cell: number for number, room in enumerate(self.rooms) for cell in room.cells}


NO_CLUES = Clues({}, ())


@lru_cache(4)
def clues(definition: Definition) -> Clues:
    """Where two pictures compete for a place, nothing says which is meant, so neither is drawn."""
    space = definition.space
    if space is None:
        return NO_CLUES
    layouts = [
        rooms
        for rooms in definition.rooms
        if rooms and all(room.cells <= space.region.cells for room in rooms)
    ]
    pictures = [own for own in definition.marks if _fits(space, own)]
    return Clues(_merged(pictures), layouts[0] if len(layouts) == 1 else ())


def _fits(space: Space, picture: Mapping[Cell, int | str]) -> bool:
    """It has every cell of the region, and says more than which cells those are."""
    if space.grid is not DEFAULT_GRID or not all(cell in picture for cell in space.cells):
        return False
    marked = {cell for cell, mark in picture.items() if mark != "."}
    if marked == space.region.cells and {picture[cell] for cell in marked} == {"#"}:
        return False
    has_same_size = tuple(map(max, zip(*space.cells))) == max(picture)
    return has_same_size or marked.union(space.cells) == picture.keys()


def _merged(pictures: Sequence[Mapping[Cell, int | str]]) -> dict[Cell, str]:
    marks: dict[Cell, str] = {}
    for picture in pictures:
        for cell, mark in picture.items():
            if mark != "." and marks.setdefault(cell, written(mark)) != written(mark):
                return {}
    return marks
