from itertools import product

import pytest

import puzzlec
from puzzlec.compiler.space.grids import GRIDS
from puzzlec.compiler.space.pieces import polyforms
from puzzlec.compiler.space.placements import Placements


def region(grid, shape):
    return puzzlec.loads(f"grid {grid}\nregion {shape}\nvar x in bool").definition.space


@pytest.mark.parametrize(
    ("grid", "counts"),
    [
        ("square", [1, 1, 2, 5, 12, 35, 108]),  # OEIS A000105
        ("cube", [1, 1, 2, 8, 29, 166]),  # A000162
        ("hex", [1, 1, 3, 7, 22, 82]),  # A000228
        ("triangle", [1, 1, 1, 3, 4, 12, 24, 66]),  # A000577
        ("sticks", [1, 2, 5, 16, 55, 222]),  # A019988
    ],
)
def test_numbers_of_polyforms(grid, counts):
    assert [len(polyforms(GRIDS[grid], n + 1)) for n in range(len(counts))] == counts


@pytest.mark.parametrize(
    ("grid", "name", "size", "one_sided"),
    [
        ("square", "trominoes", 3, 2),
        ("square", "tetrominoes", 4, 7),
        ("square", "pentominoes", 5, 18),
        ("square", "hexominoes", 6, 60),
        ("cube", "tetracubes", 4, 8),
        ("cube", "pentacubes", 5, 29),
        ("hex", "tetrahexes", 4, 10),
        ("triangle", "hexiamonds", 6, 19),
        ("sticks", "tetrasticks", 4, 25),
    ],
)
def test_named_sets_hold_every_shape_once(grid, name, size, one_sided):
    def pieces(text):
        found = puzzlec.loads(f"grid {grid}\nregion 2x2\npieces {text}").definition.pieces
        return sorted(sorted(piece.orientations) for piece in found)

    assert pieces(name) == pieces(f"polyforms({size})")
    assert len(pieces(f"{name} with mirrors")) == one_sided


@pytest.mark.parametrize(
    ("grid", "shape", "cells", "symmetries"),
    [
        ("square", "aztec(3)", 24, 8),
        ("square", "triangle(4)", 10, 2),
        ("cube", "2x2x3", 12, 16),
        ("hex", "hexagon(3)", 19, 12),
        ("hex", "triangle(4)", 10, 6),
        ("hex", "3x3", 9, 4),
        ("triangle", "hexagon(2)", 24, 12),
        ("triangle", "triangle(3)", 9, 6),
        ("triangle", "2x3", 12, 2),
        ("sticks", "2x3", 17, 4),
        ("sticks", "aztec(5)", 100, 8),
    ],
)
def test_figures(grid, shape, cells, symmetries):
    space = region(grid, shape)
    assert (len(space.cells), len(space.motions)) == (cells, symmetries)


@pytest.mark.parametrize(
    ("grid", "picture", "shape"),
    [
        ("square", "  .##\n  #* ", "[(0, 1), (0, 2), (1, 0), (1, 1)]"),
        ("square", "\t##\r\n\t##  ", "2x2"),
        ("cube", "##\n\n\n#.", "[(0, 0, 0), (0, 0, 1), (1, 0, 0)]"),
        ("hex", "# # #\n # # #", "2x3"),
        ("triangle", " ^\n^v^", "triangle(2)"),
        ("triangle", "^v^\nv^v", "hexagon(1)"),
        ("sticks", "+-+-+\n| | |\n+-+-+", "1x2"),
    ],
)
def test_pictures(grid, picture, shape):
    drawn, stated = region(grid, f'"""\n\n{picture}\n\n"""'), region(grid, shape)
    assert drawn.grid.normalised(map(tuple, drawn.sites.tolist())) == stated.grid.normalised(
        map(tuple, stated.sites.tolist())
    )
    assert grid != "square" or drawn.cells == stated.cells


def test_shape_arithmetic():
    assert region("square", "(3x3 - 2x2 at (1, 1) + [(2, 2)]) & 2x3 at (1, 0)").cells == (
        (1, 0),
        (2, 0),
        (2, 2),
    )


@pytest.mark.parametrize("grid", GRIDS.values(), ids=list(GRIDS))
def test_figures_know_their_cell_counts(grid):
    for figure in grid.figures.values():
        for side_count in figure.side_counts:
            for sides in product(range(1, 6), repeat=side_count):
                assert figure.cell_count(*sides) == len(set(figure.cells(*sides)))


@pytest.mark.parametrize(
    ("grid", "shape", "piece"),
    [
        ("square", "4x5", "pentominoes['F']"),
        ("cube", "2x3x3", "soma['a']"),
        ("hex", "hexagon(3)", "tetrahexes['J']"),
        ("triangle", "hexagon(2)", "hexiamonds['F']"),
        ("sticks", "3x3", "tetrasticks['L']"),
    ],
)
def test_each_placement_knows_its_pose(grid, shape, piece):
    spec = (
        f"grid {grid}\nregion {shape}\npiece None = 1x1 copies 0\npiece A = {piece}\npiece B = 1x2"
    )
    definition = puzzlec.loads(spec.replace("'", '"')).definition
    space = definition.space
    placements = Placements.on(space, definition.pieces)
    assert len(set(placements.poses.tolist())) > 2
    for number, pose in enumerate(placements.poses.tolist()):
        owner = definition.pieces[placements.by_piece.owners[number]]
        cells = [space.cells[cell] for cell in placements.cells[number]]
        assert space.orientation_of(cells)[0] == owner.poses[pose]
    assert len(placements.poses) == len(placements)


@pytest.mark.parametrize("grid", list(GRIDS))
@pytest.mark.parametrize("by_point", [False, True])
def test_neighbours_inside_are_the_grids_that_lie_in_the_region(grid, by_point):
    space = region(grid, "triangle(4)" if grid == "triangle" else "box(3, 4)")
    for cell in {other for own in space.cells for other in space.neighbours(own, True)}:
        inside = sorted(space.region.cells.intersection(space.neighbours(cell, by_point)))
        assert space.neighbours_inside(cell, by_point) == inside
