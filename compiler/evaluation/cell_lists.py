"""Slips in lists of cells: a repeat, a 0/1 matrix in their place, a cell that is not there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence, Set

from puzzlec.basics.diagnostics import Diagnostic, warning
from puzzlec.basics.source import Span
from puzzlec.compiler.evaluation.values import Fault, Value, written
from puzzlec.compiler.space.grids import Cell

_LONGEST_QUOTE = 60


def _drawn(rows: Sequence[Value]) -> str | None:
    """The picture that a 0/1 matrix stands for, or None for any other list."""
    for row in rows:
        if not isinstance(row, list | tuple) or not row or any(bit not in (0, 1) for bit in row):
            return None
    picture = "/".join("".join("#" if bit else "." for bit in row) for row in rows)
    return f'"{picture}"' if len(picture) <= _LONGEST_QUOTE else "a picture in `1` and `0`"


def refuse_matrix(rows: Sequence[Value]) -> None:
    """Only one that cannot be a list of cells."""
    picture = _drawn(rows)
    if picture and any(isinstance(row, list) or len(row) > 3 for row in rows):
        help = f"for the matrix write {picture}; cells have round brackets, as in `[(0, 1)]`"
        raise Fault("a 0/1 matrix is not a shape", help)


def refuse_repeats(cells: Sequence[Cell]) -> None:
    if len(set(cells)) == len(cells):
        return
    repeated = next(cell for cell, times in Counter(cells).items() if times > 1)
    help = "list each cell once, or wrap the list in `unique(...)`"
    if picture := _drawn(cells):
        help = f"if this is a 0/1 matrix, write {picture}; otherwise {help}"
    raise Fault(f"this list has the cell {written(repeated)} twice", help)


def possible_matrix(cells: Sequence[Value], span: Span) -> list[Diagnostic]:
    """YAML writes cells as it writes a matrix's rows. A matrix seldom has a row of zeros."""
    picture = _drawn(cells)
    if not picture or len(set(cells)) < max(2, len(cells)) or not all(map(any, cells)):
        return []
    help = f"for the matrix write {picture}; for cells, `{written(list(cells), 3)}`"
    return [warning("this is read as a list of cells, not as a 0/1 matrix", span, help)]


def absent_cells(whole: Set[Cell], taken: Set[Cell], is_list: bool, span: Span) -> list[Diagnostic]:
    """A figure may overhang what it is cut from, but each cell of a list should be there."""
    absent = sorted(taken - whole)
    if not absent or (not is_list and len(absent) < len(taken)):
        return []
    others = f", nor are {len(absent) - 1} more" if len(absent) > 2 else ""
    if len(absent) == 2:
        others = f", nor is {written(absent[1])}"
    message = f"{written(absent[0])} is not there to subtract{others}"
    return [warning(message, span, "coordinates start from 0")]
