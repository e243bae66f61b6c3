"""Draws all of a panel but the values in its cells: shading, outlines, lines, points and marks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from puzzlec.compiler.space.drawing import Point
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.terms import Scalar
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.panels import Panel
from puzzlec.pictures.parts import Kind, Part, Places, are_disjoint
from puzzlec.pictures.svg.clues import centred_mark, room_outlines
from puzzlec.pictures.svg.layers import Layers, Mark
from puzzlec.pictures.svg.markup import CACHED, FAINT, FOUND, INK, MUTED, dot, line, path, text
from puzzlec.pictures.svg.pens import fitted
from puzzlec.pictures.svg.plane import heading
from puzzlec.pictures.words import written

Values = Mapping[str, Scalar]

SHADE = "#7f9cc4"  # dark enough to read as shading, and light enough to show outlines and marks


class Overlay:
    def __init__(self, panel: Panel, givens: Givens, layers: Layers, has_regions: bool) -> None:
        self._panel, self._givens, self._has_regions = panel, givens, has_regions
        self._layers, self._plane = layers, layers.plane
        cells, outline = panel.space.cells, self._plane.outline
        self._ground = [(cell, path(outline([cell]), INK)) for cell in sorted(panel.walls)]
        if "fences" in panel.kinds and layers.pen.has_area:  # a dark rim would look like a fence
            self._ground.append((cells[0], path(outline(cells), stroke=FAINT, width=2.4)))
        self._element = lru_cache(CACHED)(self._drawn)

    def undrawn(self, values: Values) -> list[Part]:
        return [
            part
            for part in self._panel.parts
            if part.kind == "list"
            or (part.kind == "shapes" and not self._can_outline(part, values))
        ]

    def _can_outline(self, part: Part, values: Values) -> bool:
        chosen = [shape for shape, own in part.variables.items() if values.get(own.name)]
        return self._layers.pen.has_area and are_disjoint(chosen)

    def marks(self, values: Values, outlines: Iterable[Mark]) -> list[Mark]:
        """From the bottom up. The outlines are those that every solution has."""
        found = [*self._ground, *self._elements("shading", values)]
        if not self.undrawn(values):
            found += self._elements("shapes", values)
        found += [*outlines, *self._regions(values)]
        for kind in ("fences", "lines", "points"):
            found += self._elements(kind, values)
        return [*found, *self._clues(values)]

    def _elements(self, kind: Kind, values: Values) -> Iterator[Mark]:
        anywhere = self._panel.space.cells[0]  # points are on plane grids, which have one layer
        for part in self._panel.parts:
            if part.kind != kind:
                continue
            for places, variable in part.variables.items():
                value, is_given = values.get(variable.name), variable.name in self._givens.values
                if value is not None and (drawn := self._element(kind, places, value, is_given)):
                    yield places[0] if kind == "shading" else anywhere, drawn

    def _drawn(self, kind: Kind, places: Places, value: Scalar, is_given: bool) -> str:
        plane, ink = self._plane, INK if is_given else FOUND
        if kind == "shading":
            return self._shaded(places[0], bool(value), is_given)
        if kind == "shapes":
            return path(plane.outline(places, 3), SHADE, ink, 2, fill_opacity=".3") if value else ""
        spots = [plane.centre(place) if kind == "lines" else self._at(place) for place in places]
        if kind != "points":
            return _stroke(spots[0], spots[1], value, ink)
        if isinstance(value, bool):
            return dot(spots[0], 6, ink) if value else ""
        size = fitted(written(value), 13, 16)
        return dot(spots[0], 10, "#fff", MUTED) + text(
            spots[0], written(value), size, ink, is_given
        )

    def _at(self, point: Cell) -> Point:
        return self._plane.at(tuple(x * self._panel.space.grid.point_unit for x in point))

    def _shaded(self, cell: Cell, is_on: bool, is_given: bool) -> str:
        """Beside walls, which are solid, a shaded cell is a dot."""
        plane, colour = self._plane, MUTED if is_given else SHADE
        if not is_on:
            is_bare = cell not in self._panel.marks
            return dot(plane.centre(cell), 1.5, MUTED) if is_given and is_bare else ""
        if self._panel.walls:
            return dot(plane.centre(cell), 0.36 * plane.room, INK if is_given else FOUND)
        if self._layers.pen.has_area:
            return path(plane.outline([cell]), colour, INK, stroke_opacity=".25")
        return self._layers.pen.piece(plane, [cell], colour, "")

    def _regions(self, values: Values) -> Iterator[Mark]:
        variables = self._panel.variables
        if self._has_regions and all(own.name in values for own in variables.values()):
            cells = defaultdict(list)
            for cell, variable in variables.items():
                cells[values[variable.name]].append(cell)
            yield from room_outlines(self._layers, cells.values(), FOUND)

    def _clues(self, values: Values) -> Iterator[Mark]:
        panel = self._panel
        lines = panel.of_kind("lines").items()
        reached = {cell for pair, own in lines if values.get(own.name) for cell in pair}
        for cell, mark in panel.marks.items():
            if cell not in panel.walls:
                yield cell, centred_mark(self._plane, cell, mark, on_disc=cell in reached)
            elif mark != "#":
                yield cell, centred_mark(self._plane, cell, mark, "#fff")


def _stroke(start: Point, end: Point, count: Scalar, ink: str) -> str:
    if count != 2:
        return path(line([start, end]), stroke=ink, width=4) if count else ""
    x, y = heading(start, end)
    rails = ([(a - gap * y, b + gap * x) for a, b in (start, end)] for gap in (-3.5, 3.5))
    return path("".join(map(line, rails)), stroke=ink, width=3)
