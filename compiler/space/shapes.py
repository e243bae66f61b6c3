"""Sets of cells, and the figures that each grid can make."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

from puzzlec.compiler.space.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid

COORDINATE_LIMIT = 150_000  # keeps the difference of two sites within 20 bits


@dataclass(frozen=True)
class Shape:
    cells: frozenset[Cell]

    @cached_property
    def ordered(self) -> tuple[Cell, ...]:
        """In reading order."""
        return tuple(sorted(self.cells))

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.ordered)

    def __len__(self) -> int:
        return len(self.cells)


def connected_parts(
    cells: Iterable[Cell], neighbours: Callable[[Cell], Iterable[Cell]]
) -> Iterator[list[Cell]]:
    unseen = set(cells)
    while unseen:
        part = [unseen.pop()]
        for cell in part:
            for neighbour in neighbours(cell):
                if neighbour in unseen:
                    unseen.remove(neighbour)
                    part.append(neighbour)
        yield part


def _box(*sides: int) -> Iterable[Cell]:
    return product(*map(range, sides))


def _staircase(side: int) -> Iterable[Cell]:
    return ((r, c) for r, c in _box(side, side) if c <= r)


def _diamond(width: int) -> Iterable[Cell]:
    return (
        (r, c)
        for r, c in _box(width, width)
        if abs(2 * r - width + 1) + abs(2 * c - width + 1) <= width
    )


def _edges(squares: Iterable[Cell]) -> Iterable[Cell]:
    sides = ((0, 1), (1, 0), (1, 2), (2, 1))
    return ((2 * r + dr, 2 * c + dc) for r, c in squares for dr, dc in sides)


_SQUARE_FIGURES: dict[str, Callable[..., Iterable[Cell]]] = {
    "box": _box,
    "triangle": _staircase,
    "aztec": lambda order: _diamond(2 * order),
}

# On the cube grid these are flat, except a box of three sides.
FIGURES: dict[Grid, dict[str, Callable[..., Iterable[Cell]]]] = {
    SQUARE: _SQUARE_FIGURES,
    CUBE: _SQUARE_FIGURES,
    HEX: {
        "box": _box,
        "triangle": lambda n: ((r, c) for r, c in _box(n, n) if r + c >= n - 1),
        "hexagon": lambda n: (
            (r, c) for r, c in _box(2 * n - 1, 2 * n - 1) if abs(r + c - 2 * n + 2) < n
        ),
    },
    TRIANGLE: {
        "box": lambda rows, columns: _box(rows, columns, 2),
        "triangle": lambda n: ((r, c, k) for r, c, k in _box(n, n, 2) if c + k <= r),
        "hexagon": lambda n: (
            (r, c, k) for r, c, k in _box(2 * n, 2 * n, 2) if -n < c + k - r <= n
        ),
    },
    STICKS: {
        "box": lambda rows, columns: _edges(_box(rows, columns)),
        "triangle": lambda side: _edges(_staircase(side)),
        "aztec": lambda order: _edges(_diamond(2 * order - 1)),
    },
}


def cell_count(grid: Grid, figure: str, sides: Sequence[int]) -> int:
    """Roughly how many cells a figure has, and never more, without making it."""
    cells_per_square = 2 if grid in (TRIANGLE, STICKS) else 1
    side = sides[0]
    squares = {
        "box": prod(sides),
        "triangle": side * side // 2,
        "aztec": 2 * side * (side - 1),
        "hexagon": 3 * side * (side - 1),
    }
    return cells_per_square * squares[figure]
