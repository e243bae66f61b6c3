"""Sets of cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from puzzlec.compiler.space.vectors import Cell


@dataclass(frozen=True)
class Shape:
    cells: frozenset[Cell]

    @staticmethod
    def in_order(cells: Sequence[Cell]) -> Shape:
        """From different cells that are in reading order already."""
        shape = Shape(frozenset(cells))
        vars(shape)["ordered"] = tuple(cells)
        return shape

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


def box(*sides: int) -> Iterable[Cell]:
    return product(*map(range, sides))
