"""The named sets of pieces, which each grid lists for itself."""

from __future__ import annotations

from puzzlec.compiler.space.grid import Grid
from puzzlec.compiler.space.grids import GRIDS
from puzzlec.compiler.space.pictures import read_picture
from puzzlec.compiler.space.vectors import Cell

SET_NAMES = tuple(name for grid in GRIDS.values() for name in (*grid.polyform_sets, *grid.sets))


def home_of(name: str, preferred: Grid) -> Grid:
    """The grid that lists a set. If several do, the preferred one or its flat grid comes first."""
    grids = [preferred, preferred.flat, *GRIDS.values()]
    return next(own for own in grids if own and (name in own.sets or name in own.polyform_sets))


def drawn_set(grid: Grid, name: str) -> dict[str, list[Cell]]:
    """The cells of each piece."""
    return {piece: _cells(grid, picture) for piece, picture in grid.sets[name].items()}


def _cells(grid: Grid, picture: str) -> list[Cell]:
    layers = read_picture(picture.replace("/", "\n"), grid)
    if not grid.has_layers:
        return layers[0]
    return [(depth, *cell) for depth, layer in enumerate(layers) for cell in layer]
