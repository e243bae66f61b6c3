"""Colours and short labels for pieces, the same in every kind of picture."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, count, cycle, product
from string import ascii_letters

from puzzlec.compiler.definition import Definition, Placed
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.space import Space

# Paul Tol's light and muted schemes, which readers with colour blindness can tell apart.
COLOURS = (
    "#77AADD", "#EE8866", "#EEDD88", "#44BB99", "#FFAABB", "#99DDFF",
    "#AAAA00", "#CC6677", "#BBCC33", "#DDDDDD", "#AA88CC", "#DDAA33",
)  # fmt: skip


@lru_cache(4)
def labels(definition: Definition) -> dict[str, str]:
    """A short name stands for itself. A long one gets its initial, its index or a spare letter."""
    names = [piece.name for piece in definition.pieces]
    found = {name: name for name in names if len(name) <= 2}
    spare = ("".join(word) for size in count(1) for word in product(ascii_letters, repeat=size))
    for name in names:
        if name not in found:
            initial = [name[0]] if sum(other[0] == name[0] for other in names) == 1 else []
            initial += re.findall(r"\[(\w\w?)\]", name)
            taken = set(found.values())
            found[name] = next(label for label in chain(initial, spare) if label not in taken)
    return found


def own_colours(definition: Definition) -> dict[str, str]:
    return dict(zip((piece.name for piece in definition.pieces), cycle(COLOURS)))


@lru_cache(256)
def shaded(colour: str, light: float) -> str:
    """Darker below 1, and paler above."""
    channels = bytes.fromhex(colour[1:])
    mixed = (x * light if light <= 1 else x + (255 - x) * (light - 1) for x in channels)
    return "#" + bytes(map(round, mixed)).hex()


@lru_cache(1 << 12)
def _rim(space: Space, cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return tuple({other for cell in cells for other in space.neighbours(cell)}.difference(cells))


def copy_numbers(space: Space, pieces: Sequence[Placed]) -> Mapping[Placed, int]:
    """Small numbers that differ between copies of one piece that touch."""
    owner: dict[Cell, Placed] = {}
    numbers: dict[Placed, int] = {}
    for placed in pieces:
        near = map(owner.get, _rim(space, placed.cells))
        taken = {numbers[other] for other in near if other and other.name == placed.name}
        numbers[placed] = next(number for number in count() if number not in taken)
        owner.update(dict.fromkeys(placed.cells, placed))
    return numbers


def piece_colours(definition: Definition, pieces: Sequence[Placed]) -> dict[Placed, str]:
    """A piece keeps its colour. Where a puzzle has few pieces, touching copies use spare ones."""
    places = {piece.name: place for place, piece in enumerate(definition.pieces)}
    has_spare_colours = 3 * len(places) <= len(COLOURS)
    space = definition.space
    numbers = copy_numbers(space, pieces) if space and has_spare_colours else {}
    return {
        placed: COLOURS[(places[placed.name] + numbers.get(placed, 0) * len(places)) % len(COLOURS)]
        for placed in pieces
    }
