"""What a spec has declared so far, and the reading of values as cells, shapes and pieces."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, suggestion
from puzzlec.basics.words import plural
from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.cell_lists import refuse_matrix, refuse_repeats
from puzzlec.compiler.evaluation.picture_strings import is_sheet_file, reading_picture
from puzzlec.compiler.evaluation.values import (
    Array,
    Fault,
    PieceName,
    PieceSet,
    Value,
    as_list,
    as_number,
    expected,
    is_cell,
    is_collection,
    written,
)
from puzzlec.compiler.space.grids import DEFAULT_SOLID_GRID, Cell, Grid, plus
from puzzlec.compiler.space.pictures import read_picture
from puzzlec.compiler.space.pieces import Piece
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.grammar.language.recovery import ANY_NAME, GRID, PIECES, REGION


class HasLayers(Exception):
    """The region is solid, so the default grid is the cube."""


@dataclass
class World:
    grid: Grid
    grid_is_guess: bool = False
    region: Space | None = None
    pieces: dict[str, Piece] = field(default_factory=dict)
    variables: list[t.Variable] = field(default_factory=list)
    declared: dict[str, Value] = field(default_factory=dict)  # pieces, variables and arrays
    string_values: dict[str, dict[str, None]] = field(default_factory=dict)  # of each array
    warnings: list[Diagnostic] = field(default_factory=list)
    # What `marks` and `rooms` have read, by the picture's text.
    marks: dict[str, dict[Cell, int | str]] = field(default_factory=dict)
    rooms: dict[str, tuple[Shape, ...]] = field(default_factory=dict)
    # After a faulty declaration, what depends on it fails without a message of its own.
    failed: set[str] = field(default_factory=set)
    remembered: dict[Hashable, Any] = field(default_factory=dict)  # for built-ins to reuse work
    steps: int = 0
    step_limit: int = field(default_factory=lambda: limits.STEPS.value)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.step_limit:
            limits.STEPS.check(self.steps)

    @property
    def space(self) -> Space:
        if self.region is None:
            if REGION in self.failed:
                raise PuzzleError
            raise Fault("this needs a region", "add one, as in `region 8x8`")
        return self.region

    def need_grid(self) -> None:
        if GRID in self.failed:
            raise PuzzleError

    def has_lost(self, name: str) -> bool:
        """Whether a faulty statement may have declared this name."""
        like_a_piece = name[:1].isupper() or len(name) == 1
        return bool(self.failed & {name, ANY_NAME}) or (like_a_piece and PIECES in self.failed)

    def spend_on_nested(self, items: Sequence[Value]) -> None:
        """A list may hold another many times over, and whatever walks it pays for each."""
        for item in items:
            if type(item) is list or (type(item) is tuple and not is_cell(item)):
                self.spend(len(item) // 2)
                self.spend_on_nested(item)

    def _need_layers(self) -> None:
        self.need_grid()
        if self.grid_is_guess:
            raise HasLayers
        if not self.grid.has_layers:
            help = f"add `grid {DEFAULT_SOLID_GRID.name}` to put flat and solid shapes together"
            raise Fault(f"the {self.grid.name} grid has no layers", help)

    def _need_layers_for(self, coordinates: Cell) -> None:
        """One coordinate too many is taken for a layer, if this grid's shapes can be stacked."""
        if len(coordinates) == 3 and self.grid is DEFAULT_SOLID_GRID.flat:
            self._need_layers()

    def cell(self, value: Value) -> Cell:
        if not is_cell(value):
            raise expected("a fixed cell", value)
        cell: Cell = tuple(value)  # no longer a Point, if it was one
        grid = self.grid
        if grid.is_cell(cell):
            return cell
        if grid.flat and grid.flat.is_cell(cell):
            return (0, *cell)
        self._need_layers_for(cell)
        self.need_grid()
        help = f"a cell is ({', '.join(grid.axes)})"
        if grid.cell_advice:
            help += f", {grid.cell_advice}"
        raise Fault(f"{written(value)} is not a cell of the {grid.name} grid", help)

    def shape_of(self, cells: Iterable[Cell]) -> Shape:
        """From cells that are sound, but may be flat or far away."""
        found, grid = list(cells), self.grid
        if grid.has_layers:
            width = len(grid.axes)
            found = [cell if len(cell) == width else (0, *cell) for cell in found]
        if max(map(abs, set(chain.from_iterable(found))), default=0) > grid.coordinate_limit:
            raise Fault(f"a coordinate is further than {grid.coordinate_limit:,} from 0")
        shape = Shape(frozenset(found))
        limits.CELLS.check(len(shape))
        self.spend(len(found) // 4)
        return shape

    def shape(self, value: Value) -> Shape:
        if isinstance(value, Shape):
            return value
        if isinstance(value, str):
            return self._picture(value)
        if isinstance(value, PieceName) and value.shape:
            return value.shape
        if isinstance(value, list):
            return self._listed_shape(as_list(value))
        raise expected("a shape", value, "write one cell as `[(0, 0)]`" if is_cell(value) else None)

    def _listed_shape(self, items: Sequence[Value]) -> Shape:
        refuse_matrix(items)
        if all(map(is_cell, items)):  # first, as a matrix's rows may not suit the grid
            refuse_repeats(items)
        return self.shape_of(map(self.cell, items))

    def _picture(self, text: str) -> Shape:
        self.need_grid()
        with reading_picture(text):
            layers = read_picture(text, self.grid, is_sheet_file(text))
        if len(layers) == 1:
            return self.shape_of(layers[0])
        if not self.grid_is_guess and not self.grid.has_layers:
            raise Fault(f"a blank line starts a layer, but the {self.grid.name} grid has none")
        self._need_layers()
        return self.shape_of((depth, *cell) for depth, flat in enumerate(layers) for cell in flat)

    def figure(self, name: str, *sides: Value) -> Shape:
        self.need_grid()
        sizes = [as_number(side) for side in sides]
        figure = self.grid.figures.get(name)
        if figure is None:
            raise Fault(f"the {self.grid.name} grid has no `{name}`")
        if len(sizes) not in figure.side_counts:
            if len(sizes) == 3:
                self._need_layers()
            wanted = plural(min(figure.side_counts), "side")
            raise Fault(f"on the {self.grid.name} grid, `{name}` takes {wanted}, not {len(sizes)}")
        if min(sizes) < 0:
            raise Fault(f"a side cannot be {min(sizes)}")
        limits.CELLS.check(max(*sizes, figure.cell_count(*sizes)))
        return self.shape_of(figure.cells(*sizes))

    def shifted(self, value: Value, offset: Value) -> Shape:
        shape, grid = self.shape(value), self.grid
        if not is_cell(offset):
            raise expected("an offset such as (1, 2)", offset)
        self._need_layers_for(offset)
        stays_in_layer = grid.has_layers and len(offset) == 2
        step = grid.translation((0, *offset) if stays_in_layer else offset)
        if step is None:
            self.need_grid()
            raise Fault(grid.shift_advice)
        return self.shape_of(plus(cell, step) for cell in shape.cells)

    def piece_groups(self, value: Value) -> list[frozenset[str]]:
        """The pieces that a value lists. A family of pieces is one group."""
        if isinstance(value, Array):
            return [frozenset[str]().union(*self.piece_groups(list(as_list(value))))]
        if is_collection(value) or isinstance(value, tuple):
            items = as_list(value)
            if isinstance(value, PieceSet):
                items = [name for m in items for name in sorted(m.names) if name in self.pieces]
            return [group for item in items for group in self.piece_groups(item)]
        if not isinstance(value, PieceName | str):
            raise expected("a piece", value)
        if isinstance(value, PieceName):
            if not value.names:
                raise Fault(f"this set's `{value.name}` is left out of the puzzle")
            return self.piece_groups(sorted(value.names))
        name = str(value)
        if isinstance(family := self.declared.get(name), Array):
            return self.piece_groups(family)
        if name not in self.pieces:
            if self.has_lost(name):
                raise PuzzleError
            raise Fault(f"there is no piece `{name}` in this puzzle", suggestion(name, self.pieces))
        return [frozenset([name])]

    def piece_names(self, value: Value) -> frozenset[str]:
        return frozenset[str]().union(*self.piece_groups(value))
