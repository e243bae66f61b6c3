"""Draws a region flat, a layer at a time, with pieces and marks on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from puzzlec.compiler.definition import Placed
from puzzlec.compiler.space.grids import Cell, Grid
from puzzlec.pictures.svg.markup import CACHED, FAINT, MUTED, Figure, flowed, headed, line, path
from puzzlec.pictures.svg.pens import pen_for
from puzzlec.pictures.svg.plane import Plane
from puzzlec.pictures.svg.stance import layer_caption

Layer = tuple[int, ...]  # empty in the plane
Mark = tuple[Cell, str]  # a fragment, and a cell of the layer that it belongs in


class Layers:
    def __init__(
        self,
        grid: Grid,
        cells: Collection[Cell],
        labels: Mapping[str, str],
        scale: float = 1,
        dotted: bool = False,
    ) -> None:
        """Dots tell a cell that stays empty from a hole, even in black and white."""
        self.plane, self.pen, self._labels = Plane(grid, cells, scale), pen_for(grid), labels
        self._depth = grid.dimension - 2
        layers = self.split(sorted(cells))
        self._backdrops = {key: self.pen.region(self.plane, own) for key, own in layers.items()}
        if dotted and self.pen.has_area:
            for key, own in layers.items():
                dots = "".join(f"{line([self.plane.centre(cell)])}h0" for cell in own)
                self._backdrops[key] += path(dots, stroke=MUTED, width=2.5)
        if len(layers) > 1:  # the whole footprint shows how the layers line up
            footprint = path(self.plane.outline(cells), stroke=FAINT, stroke_dasharray="2 4")
            self._backdrops = {key: footprint + own for key, own in self._backdrops.items()}
        heights = [key[0] for key in layers if key]
        self._headings = [" ".join(layer_caption(n, heights)).rstrip() for n in heights]
        self._slices = lru_cache(CACHED)(self._sliced)

    def split(self, cells: Iterable[Cell]) -> dict[Layer, list[Cell]]:
        layers: dict[Layer, list[Cell]] = defaultdict(list)
        for cell in cells:
            layers[cell[: self._depth]].append(cell)
        return layers

    def _sliced(self, placed: Placed, colour: str) -> list[Mark]:
        label = self._labels.get(placed.name, "")
        slices = self.split(placed.cells).values()
        return [(own[0], self.pen.piece(self.plane, own, colour, label)) for own in slices]

    def figure(self, colours: Mapping[Placed, str], marks: Iterable[Mark] = ()) -> Figure:
        layers = {layer: [backdrop] for layer, backdrop in self._backdrops.items()}
        for placed, colour in colours.items():
            for cell, part in self._slices(placed, colour):
                layers[cell[: self._depth]].append(part)
        for cell, part in marks:
            layers[cell[: self._depth]].append(part)
        figures = [Figure(self.plane.width, self.plane.height, own) for own in layers.values()]
        if len(figures) == 1:
            return figures[0]
        return flowed(map(headed, self._headings, figures))
