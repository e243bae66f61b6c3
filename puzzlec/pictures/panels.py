"""Sorts variables into those that lie on a grid and those that are listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.facts import compact
from puzzlec.compiler.space.grids import DEFAULT_GRID, Cell
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.terms import Scalar, Variable


class Panel(NamedTuple):
    title: str  # empty if the panel is all that there is to show
    space: Space  # the puzzle's, or for a matrix one of its own
    variables: Mapping[Cell, Variable]
    is_on_region: bool


def written(value: Scalar) -> str:
    text = str(value).lower() if isinstance(value, bool) else compact(value)
    return text if text.isprintable() else ascii(text)


@lru_cache(4)
def panels(definition: Definition) -> tuple[Sequence[Panel], Sequence[Variable]]:
    """The panels, and the variables that are in none."""
    arrays: dict[str, list[Variable]] = defaultdict(list)
    for variable in definition.shown_variables:
        arrays[variable.array].append(variable)
    space, found, listed = definition.space, [], []
    for name, variables in arrays.items():
        if space and all(v.index and v.index[-1] in space.numbers for v in variables):
            slices: dict[tuple[Scalar, ...], dict[Cell, Variable]] = defaultdict(dict)
            for v in variables:
                slices[v.index[:-1]][cast(Cell, v.index[-1])] = v
            for index, own in slices.items():
                title = f"{name}[{', '.join(map(written, index))}]" if index else name
                found.append(Panel(title, space, own, True))
        elif _is_matrix(variables):
            entries = {cast(Cell, v.index): v for v in variables}
            matrix = Space(DEFAULT_GRID, Shape(frozenset(entries)))
            found.append(Panel(name, matrix, entries, False))
        else:
            listed += variables
    if len(arrays) == len(found) == 1 and not definition.pieces:
        found = [found[0]._replace(title="")]
    return found, listed


def _is_matrix(variables: Sequence[Variable]) -> bool:
    if not all(len(v.index) == 2 and all(type(x) is int for x in v.index) for v in variables):
        return False
    rows, columns = (set(axis) for axis in zip(*(v.index for v in variables)))
    return bool((max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) == len(variables))
