"""The runs that rules give for whole rows and columns of shading, to write beside them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from puzzlec.compiler.space.grids import DEFAULT_GRID
from puzzlec.compiler.terms import Operand
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.panels import Panel

Runs = Mapping[int, tuple[int, ...]]  # by the row's or the column's coordinate


class Margins(NamedTuple):
    rows: Runs
    columns: Runs


def margins(givens: Givens, panel: Panel) -> Margins:
    if panel.space.grid is not DEFAULT_GRID or not givens.runs:
        return Margins({}, {})
    return Margins(_along(0, givens, panel), _along(1, givens, panel))


def _along(axis: int, givens: Givens, panel: Panel) -> Runs:
    lines: dict[int, list[Operand]] = defaultdict(list)
    for cell, variable in sorted(panel.shading.items()):
        lines[cell[axis]].append(variable)
    found = ((number, givens.runs.get(tuple(line))) for number, line in lines.items())
    return {number: runs for number, runs in found if runs}
