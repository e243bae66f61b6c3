"""Integer vectors, and the turns that act on them."""

from __future__ import annotations

from dataclasses import dataclass
from operator import add, mul, sub

Cell = tuple[int, ...]
Vector = tuple[int, ...]
Matrix = tuple[Vector, ...]


def plus(a: Vector, b: Vector) -> Vector:
    return tuple(map(add, a, b))


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(map(sub, a, b))


def applied(matrix: Matrix, vector: Vector) -> Vector:
    return tuple([sum(map(mul, row, vector)) for row in matrix])


def identity(size: int) -> Matrix:
    return tuple(tuple(int(row == column) for column in range(size)) for row in range(size))


def determinant(matrix: Matrix) -> int:
    if not matrix:
        return 1
    return sum(map(mul, matrix[0], cofactors(matrix, 0)))


def cofactors(matrix: Matrix, row: int) -> Vector:
    others = matrix[:row] + matrix[row + 1 :]
    found = []
    for column in range(len(matrix)):
        minor = determinant(tuple(other[:column] + other[column + 1 :] for other in others))
        found.append(-minor if (row + column) % 2 else minor)
    return tuple(found)


@dataclass(frozen=True)
class Turn:
    """A rotation or reflection about the origin."""

    matrix: Matrix
    reflects: bool = False

    def __call__(self, site: Vector) -> Vector:
        return tuple([sum(map(mul, row, site)) for row in self.matrix])

    def after(self, first: Turn) -> Turn:
        columns = [self(column) for column in zip(*first.matrix)]
        return Turn(tuple(zip(*columns)), self.reflects != first.reflects)
