"""Writes runs to the left of their rows and above their columns."""

from __future__ import annotations

from puzzlec.pictures.margins import Margins
from puzzlec.pictures.svg.markup import Figure, moved, text
from puzzlec.pictures.svg.plane import Plane

_STEP, _TYPE = 19, 13


def margin_figure(plane: Plane, margins: Margins) -> Figure:
    """As large as the corner that the two margins leave, and drawn from the grid's top left."""
    parts = []
    for row, runs in margins.rows.items():
        _, y = plane.centre((row, 0))
        for place, length in enumerate(runs, -len(runs)):
            parts.append(text((_STEP * (place + 0.4), y), str(length), _TYPE, bold=True))
    for column, runs in margins.columns.items():
        x, _ = plane.centre((0, column))
        for place, length in enumerate(runs, -len(runs)):
            parts.append(text((x, _STEP * (place + 0.4)), str(length), _TYPE, bold=True))
    left, top = (_STEP * max(map(len, own.values()), default=0) for own in margins)
    return Figure(left, top, ["".join(parts)] if parts else [])


def with_margins(grid: Figure, margins: Figure) -> Figure:
    left, top, parts = margins
    return Figure(left + grid.width, top + grid.height, moved([*grid.parts, *parts], left, top))
