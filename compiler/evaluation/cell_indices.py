"""Finds the arrays that are indexed by cell though their indices are written as plain numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from puzzlec.basics.diagnostics import Diagnostic, warning
from puzzlec.basics.source import Span
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.terms import Scalar, Variable


def gather_cell_indices(
    variables: Sequence[Variable], space: Space, spans: Mapping[str, Span]
) -> Iterator[Diagnostic]:
    """Gives `x[r, c]` the index of `x[(r, c)]`, so that it moves and is drawn with its cell.

    It yields a warning for each array in which the cell could be either of two runs of indices.
    """
    arrays: dict[str, list[Variable]] = defaultdict(list)
    for variable in variables:
        arrays[variable.array].append(variable)
    width = len(space.grid.axes)
    for name, elements in arrays.items():
        starts = list(_cell_starts(elements, space))
        if any(later - earlier < width for earlier, later in pairwise(starts)):
            message = f"no symmetry moves `{name}`, as it is unclear which indices are the cell"
            yield warning(message, spans.get(name), "declare those indices as `cells`")
        elif starts:
            for variable in elements:
                variable.index = _gathered(variable.index, starts, width)


def _cell_starts(elements: Sequence[Variable], space: Space) -> Iterator[int]:
    """Where a run of indices starts that ranges over exactly the region's cells."""
    width = len(space.grid.axes)
    shortest = min(len(variable.index) for variable in elements)
    for start in range(shortest - width + 1):
        runs = {variable.index[start : start + width] for variable in elements}
        if runs == space.region.cells:
            yield start


def _gathered(index: tuple[Scalar, ...], starts: Sequence[int], width: int) -> tuple[Scalar, ...]:
    parts: list[Scalar] = list(index)
    for start in reversed(starts):
        run = parts[start : start + width]
        parts[start : start + width] = [tuple(int(x) for x in run if isinstance(x, int))]
    return tuple(parts)
