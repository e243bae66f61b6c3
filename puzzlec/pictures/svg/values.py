"""Draws variables: on their grid, or as a table. Givens are bold on grey, and the rest is blue."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil

from puzzlec.compiler.definition import Placed
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Scalar, Variable
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.margins import margins
from puzzlec.pictures.palette import shaded
from puzzlec.pictures.panels import Panel
from puzzlec.pictures.svg.clues import mark_scale, room_outlines
from puzzlec.pictures.svg.layers import Layers, Mark
from puzzlec.pictures.svg.lists import part_list
from puzzlec.pictures.svg.margins import margin_figure, with_margins
from puzzlec.pictures.svg.markup import (
    BLANK,
    CACHED,
    FAINT,
    FOUND,
    INK,
    MUTED,
    Figure,
    dot,
    headed,
    line,
    number,
    padded,
    path,
    stacked,
    text,
    text_width,
)
from puzzlec.pictures.svg.overlay import Overlay
from puzzlec.pictures.svg.pens import GIVEN, pen_for
from puzzlec.pictures.svg.plane import Plane
from puzzlec.pictures.words import written

_ROW, _PADDING, _TABLE_TYPE = 24, 10, 14


def _widest(variables: Sequence[Variable]) -> float:
    """Of any value at all, so that every solution has the same layout."""
    domains = {id(variable.domain): variable.domain for variable in variables}.values()
    samples = ([*own[:1], *own[-1:]] if isinstance(own, range) else own for own in domains)
    return max((text_width(written(value), 1) for own in samples for value in own), default=1)


def domain_words(variable: Variable) -> str:
    domain = variable.domain
    if variable.kind == "bool":
        return "bool"
    if isinstance(domain, range) and domain:
        return f"{domain[0]}..{domain[-1]}"
    return ", ".join(map(written, domain)) if len(domain) <= 6 else f"{len(domain)} values"


class ValueGrid:
    def __init__(self, panel: Panel, givens: Givens, has_regions: bool) -> None:
        """On the region, the pieces show under the values."""
        self._panel, self._givens = panel, givens
        grid, cells = panel.space.grid, panel.space.cells
        has_area = pen_for(grid).has_area
        self._cages = givens.cages(panel) if has_area else {}
        self._blocks = givens.blocks(panel)
        self._rooms = [room.cells for room in panel.clues.rooms]
        if not self._blocks and set(self._cages) < set(self._rooms):
            self._cages = {}  # the other rooms have rules that are not sums
        widest = _widest(list(panel.variables.values()))
        needed = 13 * widest / Plane(grid, cells[:1]).room
        scale = max(1.4 if self._cages else 1, min(needed, 3), mark_scale(grid, panel.marks))
        self._layers = Layers(grid, [*cells, *panel.walls], {}, scale)
        self._margins = margin_figure(self._layers.plane, margins(givens, panel))
        self._overlay = Overlay(panel, givens, self._layers, has_regions)
        # Numbers may have a far larger range than a solution uses, so only long ones shrink.
        is_numeric = all(variable.kind == "number" for variable in panel.variables.values())
        self._usual_width = min(widest, text_width("00", 1)) if is_numeric else widest
        self._lines = list(self._ruled()) if has_area else []
        self._mark = lru_cache(CACHED)(self._marked)

    def _ruled(self) -> Iterator[Mark]:
        plane, split = self._layers.plane, self._layers.split
        rooms = [room for room in self._rooms if room not in self._blocks]
        if not self._blocks:
            yield from room_outlines(self._layers, rooms)
            rooms = []
        for block in self._blocks:
            for cells in split(sorted(block)).values():
                yield cells[0], path(plane.outline(cells), stroke=INK, width=2)
        for cage in dict.fromkeys([*self._cages, *rooms]):  # among blocks, a room is a cage
            for cells in split(sorted(cage)).values():
                rim = plane.outline(cells, inset=3.5)
                yield cells[0], path(rim, stroke=MUTED, stroke_dasharray="2 3")
        for cage, total in self._cages.items():
            x, y = plane.centre(min(cage))
            corner = (x - 0.42 * plane.room, y - 0.3 * plane.room)
            yield min(cage), text(corner, str(total), 10, centred=False)

    def _marked(self, cell: Cell, value: Scalar) -> Mark:
        plane = self._layers.plane
        is_given = self._panel.variables[cell].name in self._givens.values
        at, ink = plane.centre(cell), INK if is_given else FOUND
        width = max(self._usual_width, text_width(written(value), 1), 1)
        size = min(20, plane.room * min(0.68, 0.9 / width))
        part = text(at, written(value), size, ink, is_given)
        if self._panel.kinds & {"lines", "shading"}:
            part = dot(at, 0.42 * plane.room, "#fff") + part
        return cell, self._layers.pen.pad(plane, cell, is_given) + part

    def figure(
        self, values: Mapping[str, Scalar], colours: Mapping[Placed, str], is_solved: bool = True
    ) -> Figure:
        panel = self._panel
        lists = [part_list(part, values) for part in self._overlay.undrawn(values)]
        if panel.kinds == {"list"} and is_solved and not panel.marks:
            return stacked(lists)
        marks = self._overlay.marks(values, self._lines)
        marks += [
            self._mark(c, values[v.name]) for c, v in panel.variables.items() if v.name in values
        ]
        pale = {placed: shaded(colour, 1.55) for placed, colour in colours.items()}
        drawn = self._layers.figure(pale if panel.is_on_region else {}, marks)
        drawn = with_margins(drawn, self._margins)
        if "points" in panel.kinds:  # those on the rim stick out
            drawn = padded(drawn, 10)
        return stacked([headed(panel.title, drawn), *lists])


class ValueTable:
    """A variable with no value shows its domain."""

    def __init__(self, variables: Sequence[Variable], givens: Givens, is_solved: bool) -> None:
        self._variables, self._givens = variables, givens
        widest = _widest(variables)
        if not is_solved:
            widest = max(widest, *(text_width(domain_words(v), 1) for v in variables))
        self._names = max(text_width(v.name, _TABLE_TYPE) for v in variables) + 2 * _PADDING
        self._values = widest * _TABLE_TYPE + 2 * _PADDING
        self._step = self._names + self._values + _PADDING
        self._columns = max(1, min(ceil(len(variables) / 12), int(720 // self._step)))
        self._rows = ceil(len(variables) / self._columns)
        self._row = lru_cache(CACHED)(self._drawn_row)

    def _drawn_row(self, place: int, value: Scalar | None) -> str:
        variable = self._variables[place]
        x, y = place // self._rows * self._step, place % self._rows * _ROW
        is_given, split = variable.name in self._givens.values, x + self._names
        words = domain_words(variable) if value is None else written(value)
        ink = INK if is_given else FOUND
        if value is None:
            ink = MUTED

        def box(left: float, width: float, fill: str) -> str:
            return path(f"{line([(left, y)])}h{number(width)}v{_ROW}H{number(left)}Z", fill, FAINT)

        return (
            box(x, self._names, BLANK)
            + box(split, self._values, GIVEN if is_given else "#fff")
            + text((x + _PADDING, y + _ROW / 2), variable.name, _TABLE_TYPE, centred=False)
            + text((split + self._values / 2, y + _ROW / 2), words, _TABLE_TYPE, ink, is_given)
        )

    def figure(self, values: Mapping[str, Scalar]) -> Figure:
        parts = [self._row(place, values.get(v.name)) for place, v in enumerate(self._variables)]
        return Figure(self._columns * self._step - _PADDING, self._rows * _ROW, parts)
