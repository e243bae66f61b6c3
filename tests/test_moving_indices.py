"""Distinct counts of arrays over links, points and borders, against separate geometry."""

from itertools import combinations, product

import numpy as np
import pytest
from support import plane

import puzzlec

REGIONS = [
    ("square", "2x2"),
    ("square", "2x3"),
    ("square", "3x3 - [(1, 1)]"),
    ("square", "triangle(3) at (1, 2)"),
    ("hex", "hexagon(2)"),
    ("hex", "triangle(2) at (1, 1)"),
    ("hex", "2x2"),
    ("triangle", "hexagon(1)"),
    ("triangle", "triangle(3)"),
    ("triangle", "1x2 at (2, 1)"),
    ("sticks", "1x2"),
    ("sticks", "aztec(1) at (2, 2)"),
]
SOLIDS = [("cube", "2x2x2"), ("cube", "1x2x3")]


def figures(grid, region, what):
    """Each link, point or border as a set of Euclidean points."""
    if what == "links":
        pairs = [(a, b) for a, b in combinations(region, 2) if b in plane.touching(grid, a)]
        return [[np.mean(list(plane.corners(grid, c)), axis=0) for c in pair] for pair in pairs]
    corners = [sorted(plane.corners(grid, cell)) for cell in region]
    if what == "points":
        return [[point] for point in {point for own in corners for point in own}]
    pairs = {pair for own in corners for pair in combinations(own, 2)}
    shortest = min(np.linalg.norm(np.subtract(*pair)) for pair in pairs)
    return [pair for pair in pairs if np.linalg.norm(np.subtract(*pair)) < shortest + 1e-6]


def permutations_of(grid, region, things):
    centre = np.mean([point for cell in region for point in plane.corners(grid, cell)], axis=0)

    def named(thing, turn):
        points = (np.array(thing) - centre) @ turn.T
        return frozenset(tuple(round(x * 997 + 0.1234) for x in point) for point in points)

    numbers = {named(thing, plane.turns(grid)[0]): n for n, thing in enumerate(things)}
    turns = [turn for turn in plane.turns(grid) if plane.cell_map(grid, region, turn)]
    return [[numbers[named(thing, turn)] for thing in things] for turn in turns]


def counts(text):
    found = puzzlec.loads(text).count()
    return found.total, found.distinct


@pytest.mark.parametrize(
    ("grid", "shape", "what"),
    [(*own, what) for own, what in product(REGIONS, ["links", "points", "borders"])]
    + [(*own, "links") for own in SOLIDS],
)
def test_choosing_three(grid, shape, what):
    text = f"grid {grid}\nregion {shape}\nvar x[{what}] in bool\ncount(x) == 3\n"
    region = list(puzzlec.loads(text).definition.space.cells)
    things = figures(grid, region, what)
    moves = permutations_of(grid, region, things)
    choices = list(combinations(range(len(things)), 3))
    classes = {min(tuple(sorted(move[n] for n in own)) for move in moves) for own in choices}
    assert counts(text) == (len(choices), len(classes))
    # A rule that holds anyway, but is not the same after a motion, has the solutions compared.
    lopsided = f"x[{what}[0]] + 2 * x[{what}[1]] + count(x) < 7"
    assert counts(text + lopsided) == (len(choices), len(classes))
    if what != "links":
        value = f"grid {grid}\nregion {shape}\nvar x[{what}] in bool\nvar p in points\n"
        corners = figures(grid, region, "points")
        both = list(zip(moves, permutations_of(grid, region, corners)))
        pairs = list(product(range(len(things)), range(len(corners))))
        classes = {min((move[n], other[p]) for move, other in both) for n, p in pairs}
        assert counts(value + "count(x) == 1") == (len(pairs), len(classes))


@pytest.mark.parametrize(
    ("declaration", "total", "distinct"),
    [
        ("var x[links]", 12, 2),
        ("var x[[(b, a) for a, b in links]]", 12, 2),
        ("for a, b in links: var x[a, b]", 12, 2),
        ("var x[links + [(b, a) for a, b in links]]", 24, 4),
        ("var x[1..2, links]", 24, 4),
        ('var x[product(["a", "b"], links)]', 24, 4),
        ("var x[[((a[0], a[1]), (b[0], b[1])) for a, b in borders]]", 24, 4),
        ("var x[[(r, c) for r, c in points]]", 16, 3),
        ("var x[[p for p in points if 0 < min(p) and max(p) < 3]]", 4, 1),
        ("var x[[p + (1, 1) for p in points if max(p) < 2]]", 4, 1),
        ("var x[cells, points]", 144, 21),  # (144 + 2 * 3 * 4) / 8, by Burnside
        ("var x[product(cells, points)]", 144, 21),
        ("var x[cells, [(-1, 0), (0, -1)]]", 18, 6),
        ("var x[subsets(cells, 3)]", 84, 16),
        ("var x[placements(1x3)]", 6, 2),
    ],
)
def test_one_element_of_an_array_on_3x3(declaration, total, distinct):
    assert counts(f"region 3x3\n{declaration} in bool\ncount(x) == 1") == (total, distinct)


def test_two_directions_do_not_merge_into_one():
    text = "region 1x3\nvar x[links + [((0, 1), (0, 0))]] in bool\ncount(x) == 1"
    assert counts(text) == (3, 3)


@pytest.mark.parametrize(
    ("what", "motion", "orbits"),
    [("links", "half_turn", 4), ("points", "mirror_rows", 8), ("borders", "mirror_columns", 10)],
)
def test_symmetric_solutions(what, motion, orbits):
    text = f"region 2x3\nvar x[{what}] in bool\nsolution symmetric under {motion}"
    assert counts(text)[0] == 2**orbits


def test_a_point_that_is_used_as_a_cell_moves_as_one():
    rule = "for p in points if 0 < min(p) and max(p) < 3: not filled(p)"
    text = f"region 3x3\ncover partial\npiece M = 1x1\n{rule}"
    assert counts(text) == (5, 2)


def test_numbers_that_may_be_points_get_a_warning():
    puzzle = puzzlec.loads("region 2x2\nvar x[0..2, 0..2] in bool")
    assert "`points`" in puzzle.definition.warnings[0].help
