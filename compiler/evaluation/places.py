"""The built-ins that list parts of the region: links, points, borders, rays and rooms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from puzzlec.compiler.constraints.signatures import Function, of_cell
from puzzlec.compiler.evaluation.clues import marks, marks_on_rows
from puzzlec.compiler.evaluation.values import Fault, Value, expected, is_cell, written
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import DEFAULT_GRID, Cell, plus
from puzzlec.compiler.space.points import Border, Point, borders_of
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Link


def _links(world: World) -> list[Link]:
    world.spend(len(world.space.cells) // 2)
    return list(world.space.links)


def _links_at(world: World, cell: Cell) -> list[Link]:
    space = world.space
    if cell not in space.numbers:
        return []
    others = space.neighbours_inside(cell)
    return [(other, cell) if other < cell else (cell, other) for other in others]


def _need_plane(world: World, what: str) -> None:
    world.need_grid()
    if world.grid.has_layers:
        help = "only plane grids have them; `links` joins the cells of any grid"
        raise Fault(f"the {world.grid.name} grid has no {what}", help)


def _points(world: World) -> list[Point]:
    _need_plane(world, "points")
    world.spend(len(world.space.cells))
    return list(world.space.corner_points)


def _borders(world: World) -> list[Border]:
    _need_plane(world, "borders")
    world.spend(len(world.space.cells))
    return list(world.space.borders)


def _borders_of(world: World, cell: Cell) -> list[Border]:
    _need_plane(world, "borders")
    known = world.region.borders_by_cell.get(cell) if world.region else None
    return known or borders_of(world.grid, cell)


def _as_step(world: World, value: Value) -> Cell:
    if not is_cell(value):
        raise expected("a step such as (0, 1)", value)
    grid = world.grid
    step: Cell | None = value
    if len(value) != len(grid.axes):
        step = grid.translation((0, *value) if grid.has_layers else value)
    if step is None:
        message = f"{written(value)} is not a step on the {grid.name} grid"
        raise Fault(message, f"a step is what to add to ({', '.join(grid.axes)})")
    if not any(step):
        raise Fault("this step goes nowhere, so the ray would never end", "try (0, 1)")
    return step


def _ray(world: World, start: Value, direction: Value) -> Value:
    step = _as_step(world, direction)

    def cells_beyond(world: World, cell: Cell) -> list[Cell]:
        cells, region = [], world.space.region.cells
        while (cell := plus(cell, step)) in region:
            cells.append(cell)
        world.spend(len(cells) // 4)
        return cells

    return of_cell(cells_beyond).run(world, start)


def _labelled_cells(world: World, picture: Value) -> Sequence[tuple[Cell, int | str]]:
    world.need_grid()
    if world.grid is DEFAULT_GRID:
        return marks(world, picture)
    # Elsewhere a mark's column in the text is not its cell's, so the region says which is meant.
    leading = world.grid.dimension - 1
    rows = [list(row) for _, row in groupby(world.space.cells, lambda cell: cell[:leading])]
    return marks_on_rows(picture, rows, world.grid.picture_form.scenery)


def _rooms(world: World, picture: Value) -> list[Shape]:
    cells = defaultdict(list)
    for cell, label in _labelled_cells(world, picture):
        if label != ".":
            cells[label].append(cell)
    rooms = world.rooms[picture] = tuple(map(world.shape_of, cells.values()))
    return list(rooms)


FUNCTIONS = {
    "borders_of": of_cell(_borders_of),
    "links_at": of_cell(_links_at),
    "ray": Function(2, 2, _ray),
    "rooms": Function(1, 1, _rooms),
}
VALUES: dict[str, Callable[[World], Value]] = {
    "borders": _borders,
    "links": _links,
    "points": _points,
}
