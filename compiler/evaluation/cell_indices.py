"""Finds the arrays that are indexed by cell though their indices are written as plain numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from math import prod

from puzzlec.basics.diagnostics import Diagnostic, warning
from puzzlec.basics.source import Span
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.terms import Scalar, Variable


def gather_cell_indices(
    variables: Sequence[Variable], space: Space, spans: Mapping[str, Span]
) -> Iterator[Diagnostic]:
    """Gives `x[r, c]` the index of `x[(r, c)]`, so that it moves and is drawn with its cell.

    It yields a warning for each array that looks as if it should move, and will not.
    """
    arrays: dict[str, list[Variable]] = defaultdict(list)
    for variable in variables:
        arrays[variable.array].append(variable)
    width = len(space.grid.axes)
    for name, elements in arrays.items():
        runs = _runs_of_indices(elements, width)
        starts = [start for start, own in enumerate(runs) if own == space.region.cells]
        if any(later - earlier < width for earlier, later in pairwise(starts)):
            message = f"no symmetry moves `{name}`, as it is unclear which indices are the cell"
            yield warning(message, spans.get(name), "declare those indices as `cells`")
        elif starts:
            for variable in elements:
                variable.index = _gathered(variable.index, starts, width)
        elif runs and _bounding_box(space, len(elements)) in runs:
            message = f"no symmetry moves `{name}`, as it also has cells outside the region"
            yield warning(message, spans.get(name), "declare those indices as `cells`")
        elif _has_all_points(space, elements):
            message = f"no symmetry moves `{name}`, as its indices are plain numbers"
            yield warning(message, spans.get(name), "if they are corners, declare them as `points`")


def _has_all_points(space: Space, elements: Sequence[Variable]) -> bool:
    if space.grid.has_layers:
        return False
    runs = _runs_of_indices(elements, 2)
    return any(run == set(space.corner_points) for run in runs)


def _runs_of_indices(elements: Sequence[Variable], width: int) -> list[set[tuple[Scalar, ...]]]:
    """For each place where so many indices can start, the values that they take together."""
    shortest = min(len(variable.index) for variable in elements)
    starts = range(shortest - width + 1)
    return [{variable.index[start : start + width] for variable in elements} for start in starts]


def _bounding_box(space: Space, most_cells: int) -> set[Cell] | None:
    ranges = [range(min(axis), max(axis) + 1) for axis in zip(*space.cells)]
    return set(product(*ranges)) if prod(map(len, ranges)) <= most_cells else None


def _gathered(index: tuple[Scalar, ...], starts: Sequence[int], width: int) -> tuple[Scalar, ...]:
    parts: list[Scalar] = list(index)
    for start in reversed(starts):
        run = parts[start : start + width]
        parts[start : start + width] = [tuple(int(x) for x in run if isinstance(x, int))]
    return tuple(parts)
