"""The grids in ordinary Euclidean coordinates, written apart from the product's own geometry."""

from functools import cache
from itertools import permutations, product
from math import cos, pi, sin, sqrt

import numpy as np

HEIGHT = sqrt(3) / 2


def _rounded(point):
    return tuple(round(float(x), 8) + 0.0 for x in point)


@cache
def corners(grid, cell):
    """Points are (y, x) or (z, y, x), with y downwards."""
    if grid in ("square", "cube"):
        points = product(*((x, x + 1) for x in cell))
    elif grid == "sticks":
        points = {
            (round_(cell[0]), round_(cell[1]))
            for round_ in (lambda n: n // 2, lambda n: -(-n // 2))
        }
    elif grid == "hex":
        y, x = cell[0] * HEIGHT, cell[1] + cell[0] / 2
        points = [(y + cos(k * pi / 3) / sqrt(3), x + sin(k * pi / 3) / sqrt(3)) for k in range(6)]
    else:
        r, c, down = cell
        lattice = [(r, c), (r + 1, c + 1), (r, c + 1) if down else (r + 1, c)]
        points = [(a * HEIGHT, b - a / 2) for a, b in lattice]
    return frozenset(map(_rounded, points))


def _centre(grid, cell):
    return np.mean(list(corners(grid, cell)), axis=0)


@cache
def window(grid):
    """Enough cells to hold any test region with a margin."""
    if grid == "cube":
        return list(product(range(-1, 5), repeat=3))
    if grid == "sticks":
        return [(r, c) for r, c in product(range(-2, 10), repeat=2) if (r + c) % 2]
    return list(product(range(-2, 8), range(-2, 8), *[range(2)] * (grid == "triangle")))


@cache
def touching(grid, cell, by_point=False):
    needed = 1 if by_point else {"cube": 4, "sticks": 1}.get(grid, 2)
    own = corners(grid, cell)
    return {
        other
        for other in window(grid)
        if other != cell and len(own & corners(grid, other)) >= needed
    }


@cache
def turns(grid):
    if grid in ("hex", "triangle"):
        spins = [np.array([[cos(a), sin(a)], [-sin(a), cos(a)]]) for a in np.arange(6) * pi / 3]
        return spins + [spin @ np.diag([1, -1]) for spin in spins]
    size = 3 if grid == "cube" else 2
    return [
        np.eye(size)[list(order)] * signs
        for order in permutations(range(size))
        for signs in product((1, -1), repeat=size)
    ]


def reflects(turn):
    return np.linalg.det(turn) < 0


def pose(grid, cells, turn):
    """A turned shape, whatever its position: its corners, about their own mean."""
    points = np.array([sorted(corners(grid, cell)) for cell in cells]) @ turn.T
    points -= points.mean(axis=(0, 1))
    return frozenset(
        frozenset(tuple(round(x * 997 + 0.1234) for x in p) for p in cell)
        for cell in points.tolist()
    )


def cell_map(grid, region, turn):
    """Where a turn about the region's centre takes each cell, or None if not onto the region."""
    if pose(grid, region, turn) != pose(grid, region, turns(grid)[0]):
        return None
    centres = np.array([_centre(grid, cell) for cell in region])
    centres -= centres.mean(axis=0)
    distances = np.abs((centres @ turn.T)[:, None] - centres).sum(axis=2)
    return {cell: region[image] for cell, image in zip(region, distances.argmin(axis=1))}
