"""Pieces and their orientations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.source import Span
from puzzlec.compiler.space.grid import Grid
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.vectors import Cell, Turn, Vector, plus

Freedom = Literal["free", "one-sided", "fixed"]
Orientation = tuple[Vector, ...]  # normalised sites


@dataclass(frozen=True)
class Piece:
    name: str
    shape: Shape
    freedom: Freedom
    orientations: frozenset[Orientation]
    least: int
    most: int | None  # None for any number
    span: Span = field(compare=False)

    @cached_property
    def poses(self) -> tuple[Orientation, ...]:
        """The orientations in a fixed order. A pose is a place in it."""
        return tuple(sorted(self.orientations))


def default_freedom(grid: Grid) -> Freedom:
    return "one-sided" if grid.has_layers else "free"


def _turned(grid: Grid, sites: Sequence[Vector], turns: Sequence[Turn]) -> frozenset[Orientation]:
    """The normalised image under each turn, all worked out at once."""
    images = np.array(sites) @ np.array([turn.matrix for turn in turns]).transpose(0, 2, 1)
    order = np.lexsort(images.transpose(2, 0, 1)[::-1])
    images = np.take_along_axis(images, order[:, :, None], axis=1)
    images -= images[:, :1] // grid.period * grid.period
    return frozenset(tuple(map(tuple, image)) for image in images.tolist())


def _allowed_turns(grid: Grid, freedom: Freedom) -> Sequence[Turn]:
    if freedom == "fixed":
        return grid.turns[:1]
    return [turn for turn in grid.turns if freedom == "free" or not turn.reflects]


def orientations(grid: Grid, cells: Iterable[Cell], freedom: Freedom) -> frozenset[Orientation]:
    return _turned(grid, [grid.site(cell) for cell in cells], _allowed_turns(grid, freedom))


def shape_of(grid: Grid, sites: Iterable[Vector]) -> Shape:
    return Shape(frozenset(map(grid.cell, sites)))


def mirrored(grid: Grid, shape: Shape) -> Shape:
    return shape_of(grid, grid.normalised(grid.mirror(grid.site(cell)) for cell in shape))


def traded_names(grid: Grid, pieces: Sequence[Piece], turn: Turn) -> dict[str, str]:
    """What each piece is called after a turn: a reflection trades mirror twins."""
    names = {piece.name: piece.name for piece in pieces}
    alike: dict[frozenset[Orientation], list[str]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: piece.name):
        if turn.reflects and piece.freedom != "free":
            alike[piece.orientations].append(piece.name)
    # A fixed piece and a one-sided one may share an orientation, but are not twins.
    holder = {(len(allowed), one): allowed for allowed in alike for one in allowed}
    for allowed, own in alike.items():
        image = grid.normalised(map(turn, min(allowed)))
        if twin := holder.get((len(allowed), image)):
            names.update(zip(own, alike[twin]))
    return names


def polyforms(grid: Grid, size: int, span: Span | None = None) -> list[Shape]:
    """Every connected shape of so many cells, once up to the grid's default freedom."""
    turns = _allowed_turns(grid, default_freedom(grid))
    forms = {min(_turned(grid, [site], turns)) for site in grid.residues}
    for _ in range(size - 1):
        grown: set[Orientation] = set()
        for form in forms:
            rim = {plus(s, step) for s in form for step in grid.side_offsets[grid.residue(s)]}
            grown.update(min(_turned(grid, [*form, site], turns)) for site in rim - set(form))
            limits.SHAPES.check(len(grown), span)
        forms = grown
    return [shape_of(grid, form) for form in sorted(forms)]
