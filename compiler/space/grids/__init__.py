"""The grids, one to a module. The module `hex` defines `HEX`, and so on."""

from __future__ import annotations

from importlib import import_module

from puzzlec.compiler.space.grid import Grid
from puzzlec.compiler.space.vectors import Cell, Turn, Vector, minus, plus

__all__ = ["Cell", "Grid", "Turn", "Vector", "minus", "plus"]

_MODULES = ("square", "cube", "hex", "triangle", "sticks")

GRIDS: dict[str, Grid] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.upper()) for name in _MODULES
}

# For a spec that names no grid.
DEFAULT_GRID, DEFAULT_SOLID_GRID = GRIDS["square"], GRIDS["cube"]
