"""The five grids, as data.

A *cell* is what users write. Its *site* is its centre on an integer lattice that is fine enough to
hold the grid *points* at its corners too. Every motion of a grid is then an integer matrix followed
by a translation by whole periods.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import add, mul, sub

Cell = tuple[int, ...]
Vector = tuple[int, ...]
Matrix = tuple[Vector, ...]


def plus(a: Vector, b: Vector) -> Vector:
    return tuple(map(add, a, b))


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(map(sub, a, b))


@dataclass(frozen=True)
class Turn:
    """A rotation or reflection about the origin."""

    matrix: Matrix
    reflects: bool = False

    def __call__(self, site: Vector) -> Vector:
        return tuple(sum(map(mul, row, site)) for row in self.matrix)

    def after(self, first: Turn) -> Turn:
        columns = [self(column) for column in zip(*first.matrix)]
        return Turn(tuple(zip(*columns)), self.reflects != first.reflects)


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    axes: tuple[str, ...]  # a cell's coordinates
    period: int
    corners: Mapping[Vector, tuple[Vector, ...]]  # per residue of a site: offsets to its points
    side_points: int  # cells that share this many points share a side
    corner_cells: int  # the most cells round a point that still make a convex corner
    named_turns: Mapping[str, Turn]  # these generate all the others
    diagonals: tuple[Vector, ...]  # linear forms of a cell that are constant along a diagonal
    is_edges: bool = False  # cells are edges, written as their sites, and pieces might cross

    @cached_property
    def residues(self) -> tuple[Vector, ...]:
        return tuple(self.corners)

    @cached_property
    def dimension(self) -> int:
        return len(self.residues[0])

    def residue(self, site: Vector) -> Vector:
        return tuple([x % self.period for x in site])

    def is_cell(self, cell: Cell) -> bool:
        if len(cell) != len(self.axes):
            return False
        if self.is_edges:
            return self.residue(cell) in self.corners
        return len(cell) == self.dimension or 0 <= cell[-1] < len(self.residues)

    def site(self, cell: Cell) -> Vector:
        if self.is_edges:
            return cell
        residue = self.residues[cell[-1] if len(cell) > self.dimension else 0]
        return tuple([self.period * x + r for x, r in zip(cell, residue)])

    def cell(self, site: Vector) -> Cell:
        if self.is_edges:
            return site
        place = tuple(x // self.period for x in site)
        if len(self.residues) == 1:
            return place
        return (*place, self.residues.index(self.residue(site)))

    def points(self, cell: Cell) -> list[Vector]:
        site = self.site(cell)
        return [plus(site, offset) for offset in self.corners[self.residue(site)]]

    def neighbours(self, cell: Cell, by_point: bool = False) -> list[Cell]:
        site = self.site(cell)
        offsets = (self.near_offsets if by_point else self.side_offsets)[self.residue(site)]
        return [self.cell(plus(site, offset)) for offset in offsets]

    @cached_property
    def side_offsets(self) -> dict[Vector, list[Vector]]:
        return self._offsets_sharing(self.side_points)

    @cached_property
    def near_offsets(self) -> dict[Vector, list[Vector]]:
        return self._offsets_sharing(1)

    def _offsets_sharing(self, points: int) -> dict[Vector, list[Vector]]:
        def shared(residue: Vector, offset: Vector) -> int:
            theirs = self.corners.get(self.residue(plus(residue, offset)), ())
            return sum(plus(offset, corner) in self.corners[residue] for corner in theirs)

        reach = range(-self.period - 1, self.period + 2)
        window = [offset for offset in product(reach, repeat=self.dimension) if any(offset)]
        return {r: [step for step in window if shared(r, step) >= points] for r in self.residues}

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Every rotation and reflection, the identity first."""
        axes = range(self.dimension)
        found = [Turn(tuple(tuple(int(i == j) for j in axes) for i in axes))]
        for turn in found:
            for generator in self.named_turns.values():
                if (further := generator.after(turn)) not in found:
                    found.append(further)
        return tuple(found)

    def normalised(self, sites: Iterable[Vector]) -> tuple[Vector, ...]:
        """The same for all translations of a shape."""
        ordered = sorted(sites)
        shift = minus(ordered[0], self.residue(ordered[0]))
        return tuple([minus(site, shift) for site in ordered])


_SQUARE_TURNS = {
    "quarter_turn": Turn(((0, 1), (-1, 0))),
    "half_turn": Turn(((-1, 0), (0, -1))),
    "mirror_rows": Turn(((-1, 0), (0, 1)), reflects=True),
    "mirror_columns": Turn(((1, 0), (0, -1)), reflects=True),
    "mirror_diagonal": Turn(((0, 1), (1, 0)), reflects=True),
    "mirror_antidiagonal": Turn(((0, -1), (-1, 0)), reflects=True),
}

SQUARE = Grid(
    name="square",
    axes=("row", "column"),
    period=2,
    corners={(1, 1): ((-1, -1), (-1, 1), (1, 1), (1, -1))},
    side_points=2,
    corner_cells=1,
    named_turns=_SQUARE_TURNS,
    diagonals=((1, -1), (1, 1)),
)

CUBE = Grid(
    name="cube",
    axes=("layer", "row", "column"),
    period=2,
    corners={(1, 1, 1): tuple(product((-1, 1), repeat=3))},
    side_points=4,
    corner_cells=1,
    named_turns={
        **{
            name: Turn(((1, 0, 0), *((0, *row) for row in turn.matrix)), turn.reflects)
            for name, turn in _SQUARE_TURNS.items()
        },
        "mirror_layers": Turn(((-1, 0, 0), (0, 1, 0), (0, 0, 1)), reflects=True),
        "third_turn": Turn(((0, 1, 0), (0, 0, 1), (1, 0, 0))),
    },
    diagonals=((0, 1, -1), (0, 1, 1)),
)

# Each row lies half a cell to the right of the one above.
HEX = Grid(
    name="hex",
    axes=("row", "column"),
    period=3,
    corners={(0, 0): ((-2, 1), (-1, 2), (1, 1), (2, -1), (1, -2), (-1, -1))},
    side_points=2,
    corner_cells=1,
    named_turns={
        "sixth_turn": Turn(((1, 1), (-1, 0))),
        "third_turn": Turn(((0, 1), (-1, -1))),
        "half_turn": Turn(((-1, 0), (0, -1))),
        "mirror_rows": Turn(((-1, 0), (1, 1)), reflects=True),
        "mirror_columns": Turn(((1, 0), (-1, -1)), reflects=True),
    },
    diagonals=((1, 1),),
)

# Each row lies half a side to the left of the one above, so (r, c, 0) is left of (r, c, 1).
TRIANGLE = Grid(
    name="triangle",
    axes=("row", "column", "0 for up or 1 for down"),
    period=3,
    corners={(2, 1): ((-2, -1), (1, 2), (1, -1)), (1, 2): ((-1, -2), (-1, 1), (2, 1))},
    side_points=2,
    corner_cells=2,
    named_turns={
        "sixth_turn": Turn(((0, 1), (-1, 1))),
        "third_turn": Turn(((-1, 1), (-1, 0))),
        "half_turn": Turn(((-1, 0), (0, -1))),
        "mirror_rows": Turn(((-1, 0), (-1, 1)), reflects=True),
        "mirror_columns": Turn(((1, 0), (1, -1)), reflects=True),
    },
    diagonals=((-1, 1, 1),),
)

STICKS = Grid(
    name="sticks",
    axes=("row", "column"),
    period=2,
    corners={(0, 1): ((0, -1), (0, 1)), (1, 0): ((-1, 0), (1, 0))},
    side_points=1,
    corner_cells=0,
    named_turns=_SQUARE_TURNS,
    diagonals=((1, -1), (1, 1)),
    is_edges=True,
)

GRIDS = {grid.name: grid for grid in (SQUARE, CUBE, HEX, TRIANGLE, STICKS)}
