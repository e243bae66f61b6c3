"""Puts together the figures of one puzzle. Only lists vary in size between its solutions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from puzzlec.compiler.definition import Arrangement, Definition, Placed
from puzzlec.compiler.space.pieces import Piece
from puzzlec.pictures.clues import clues
from puzzlec.pictures.givens import Givens, has_regions
from puzzlec.pictures.palette import labels, own_colours, piece_colours
from puzzlec.pictures.panels import panels
from puzzlec.pictures.stock import stock_words
from puzzlec.pictures.svg.clues import centred_mark, corner_mark, room_outlines
from puzzlec.pictures.svg.isometric import Isometric
from puzzlec.pictures.svg.layers import Layers, Mark
from puzzlec.pictures.svg.markup import (
    BLANK,
    INK,
    MUTED,
    Figure,
    dot,
    flowed,
    headed,
    note,
    path,
    stacked,
    text,
)
from puzzlec.pictures.svg.pens import fitted, pen_for
from puzzlec.pictures.svg.plane import Plane
from puzzlec.pictures.svg.stance import clearest, standing
from puzzlec.pictures.svg.values import ValueGrid, ValueTable

_STOCK_SCALE = 0.6


class Artist:
    def __init__(self, definition: Definition) -> None:
        self.definition, space = definition, definition.space
        self.title = definition.title or "Puzzle"
        self._givens = Givens(definition)
        gridded, self._listed = panels(definition)
        self._grids = [
            ValueGrid(own, self._givens, has_regions(definition, own)) for own in gridded
        ]
        self._table = ValueTable(self._listed, self._givens, True) if self._listed else None
        self._layers = self.solid = None
        self._colours = own_colours(definition)
        self._clues = clues(definition)
        # Where every cell is covered, the clues take the labels' place.
        is_labelled = definition.partial or (len(definition.pieces) > 1 and not self._clues.marks)
        self._labels = labels(definition) if is_labelled else {}
        self._pointers = list(filter(definition.has_cell_values, self._listed))
        # A region with nothing on it is still drawn if some variable's value is one of its cells.
        if space and (definition.pieces or self._pointers):
            self._layers = Layers(space.grid, space.cells, self._labels, dotted=definition.partial)
            if definition.pieces and space.grid.drawing.solid_view == "cubes":
                self.solid = Isometric(space.cells, standing(space.cells))

    def colours(self, pieces: Sequence[Placed]) -> Mapping[Placed, str]:
        """Outlines keep copies apart, so colours vary only where there is a single piece."""
        if len(self._colours) == 1:
            return piece_colours(self.definition, pieces)
        return {placed: self._colours[placed.name] for placed in pieces}

    def heading(self, *notes: str) -> Figure:
        title = [note(self.definition.title, 17, INK, True)] if self.definition.title else []
        return stacked([*title, *(note(words, 13) for words in notes if words)], 3)

    def legend(self, width: float) -> Figure:
        """The names that labels stand for."""
        entries, colours = [], self._colours
        for name, label in self._labels.items():
            if label != name:
                key = path("M0 0h20v16H0Z", colours[name], INK) + text(
                    (10, 8), label, 10, bold=True
                )
                entries.append(flowed([Figure(20, 16, [key]), note(name)], float("inf"), 5))
        return flowed(entries, max(width, 240), 10)

    def solution(self, shown: Arrangement, with_solid: bool = True) -> Figure:
        colours = self.colours(shown.pieces)
        figures = self._solid_view(colours) if with_solid else []
        if self._layers:
            figures.append(
                self._layers.figure(colours, [*self._clued(shown.pieces), *self._pointed(shown)])
            )
        figures += [grid.figure(shown.variables, colours) for grid in self._grids]
        return flowed(figures + ([self._table.figure(shown.variables)] if self._table else []))

    def _solid_view(self, colours: Mapping[Placed, str]) -> list[Figure]:
        return [headed(self.solid.caption, self.solid.figure(colours))] if self.solid else []

    def _clued(self, pieces: Sequence[Placed]) -> Iterator[Mark]:
        assert self._layers and self.definition.space
        layers, region = self._layers, self.definition.space.numbers
        yield from room_outlines(layers, (room.cells for room in self._clues.rooms))
        labelled = {cell for placed in pieces for cell in placed.cells} if self._labels else set()
        for cell, mark in self._clues.marks.items():
            if cell in labelled:
                yield cell, corner_mark(layers.plane, cell, mark)
            elif cell in region:
                yield cell, centred_mark(layers.plane, cell, mark, on_disc=bool(self._labels))

    def _pointed(self, shown: Arrangement) -> Iterator[Mark]:
        """A variable whose value is a cell puts its name there."""
        assert self._layers
        plane = self._layers.plane
        for variable in self._pointers:
            if isinstance(cell := shown.variables.get(variable.name), tuple):
                at, size = plane.centre(cell), fitted(variable.name, 12, 0.75 * plane.room)
                yield cell, dot(at, 0.45 * plane.room, "#fff", INK) + text(at, variable.name, size)

    @cached_property
    def region(self) -> Mapping[Placed, str]:
        """The whole region as one blank piece."""
        return {Placed("", self.definition.space.cells): BLANK} if self.definition.space else {}

    def unsolved(self, with_solid: bool = True) -> Figure:
        """The region, the givens and the stock of pieces."""
        values = self._givens.values
        figures = self._solid_view(self.region) if with_solid else []
        if self._layers:
            plane = self._layers.plane
            marks = [
                (cell, text(plane.centre(cell), "●" if full else "×", 22, INK if full else MUTED))
                for cell, full in self._givens.filled.items()
                if cell not in self._clues.marks
            ]
            marks += self._clued(())
            figures.append(
                self._layers.figure({}, [*marks, *self._pointed(Arrangement((), values))])
            )
        figures += [grid.figure(values, {}, is_solved=False) for grid in self._grids]
        if self._listed:
            figures.append(ValueTable(self._listed, self._givens, False).figure(values))
        top = flowed(figures)
        return stacked([top, flowed(map(self._stock, self.definition.pieces), max(top.width, 520))])

    def _stock(self, piece: Piece) -> Figure:
        assert self.definition.space
        grid, cells = self.definition.space.grid, piece.shape.ordered
        colour = self._colours[piece.name]
        coloured = {Placed(piece.name, cells): colour}
        if self.solid:
            shape = Isometric(cells, clearest(cells), 17).figure(coloured)
        elif grid.has_layers:
            shape = Layers(grid, cells, {}, _STOCK_SCALE).figure(coloured)
        else:
            plane = Plane(grid, cells, _STOCK_SCALE)
            shape = Figure(
                plane.width, plane.height, [pen_for(grid).piece(plane, cells, colour, "")]
            )
        notes = [note(piece.name, 13, INK, True)]
        if stock := stock_words(grid, piece):
            notes.append(note(stock))
        return stacked([stacked(notes, 0), shape], 5)
