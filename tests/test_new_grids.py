"""Grids that the product does not have: the manual's bricks, balls and quarter squares."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from xml.etree import ElementTree

import pytest

import puzzlec
from puzzlec.compiler.evaluation.elaboration import SETTINGS
from puzzlec.compiler.space.grids import GRIDS
from puzzlec.compiler.space.grids.cube import CUBE
from puzzlec.compiler.space.grids.square import SQUARE
from puzzlec.compiler.space.pieces import polyforms
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.pictures.svg.single import puzzle_svg, solution_svg

MANUAL = (Path(__file__).parent.parent / "docs" / "architecture.md").read_text()
SECTION = MANUAL.partition("## Adding a grid")[2].partition("\n## ")[0]
BRICKS_MODULE, BRICKS_SPEC = re.findall(r"(?ms)^```\w+\n(.*?)^```", SECTION)


@pytest.fixture(scope="module")
def with_bricks(tmp_path_factory):
    """Runs commands in a copy of the product, which is changed just as the manual says."""
    root = tmp_path_factory.mktemp("bricks")
    shutil.copytree(Path(puzzlec.__file__).parent, root / "puzzlec")
    grids = root / "puzzlec" / "compiler" / "space" / "grids"
    (grids / "bricks.py").write_text(BRICKS_MODULE)
    registry = grids / "__init__.py"
    registry.write_text(registry.read_text().replace("_MODULES = (", '_MODULES = ("bricks", '))

    def invoke(*arguments, spec=BRICKS_SPEC):
        (root / "s.puzzle").write_text(spec)
        command = [sys.executable, "-m", "puzzlec", *arguments]
        environment = os.environ | {"PYTHONPATH": str(root)}
        result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    invoke.root = root
    return invoke


# Bricks, written afresh: (row, x) is a brick's middle, in half bricks.


def touching_bricks(brick):
    row, x = brick
    return {(row, x - 2), (row, x + 2), *product((row - 1, row + 1), (x - 1, x + 1))}


def flips(groups):
    """Each mirror image of some groups of bricks, with the first brick at (0, 0)."""
    for down, across in product((1, -1), repeat=2):
        flipped = [[(down * row, across * x) for row, x in group] for group in groups]
        top, left = min(map(min, flipped))
        yield tuple(sorted(tuple(sorted((r - top, x - left) for r, x in own)) for own in flipped))


def polybricks(size):
    forms = {((0, 0),)}
    for _ in range(size - 1):
        grown = ({*form, new} for form in forms for old in form for new in touching_bricks(old))
        forms = {min(flips([form]))[0] for form in grown if len(form) > len(next(iter(forms)))}
    return forms


def tilings(cells, groups):
    if not cells:
        yield []
    for group in groups:
        if cells and min(cells) in group and group <= cells:
            for rest in tilings(cells - group, groups):
                yield [group, *rest]


def brick_counts(bricks, size):
    forms = polybricks(size)
    groups = [set(own) for own in combinations(bricks, size) if min(flips([own]))[0] in forms]
    found = list(tilings(bricks, groups))
    return len(found), len({min(flips(tiling)) for tiling in found})


def pile(rows):
    return {(row, x) for row in range(rows) for x in range(-row, row + 1, 2)}


def test_the_manuals_spec_is_right(with_bricks):
    expected = "expect {} solutions\nexpect {} distinct\n".format(*brick_counts(pile(4), 2))
    assert BRICKS_SPEC.endswith(expected)
    with_bricks("test", "s.puzzle")


@pytest.mark.parametrize(
    ("region", "bricks", "size"),
    [
        ("pile(6)", pile(6), 3),
        ("3x4", {(row, 2 * column + row) for row in range(3) for column in range(4)}, 4),
        ('".#.#.#/#.#.#.#/.#.#.#"', {(r, x) for r in range(3) for x in range(7) if (r + x) % 2}, 2),
    ],
)
def test_bricks_are_counted_as_by_brute_force(with_bricks, region, bricks, size):
    total, distinct = brick_counts(bricks, size)
    assert 0 < distinct < total
    spec = f"grid bricks\nregion {region}\npieces polyforms({size}) copies any"
    found = json.loads(with_bricks("count", "s.puzzle", "--distinct", "--json", spec=spec))
    assert (found["total"], found["distinct"]) == (total, distinct)


def test_polybricks():
    module = {}
    exec(BRICKS_MODULE, module)
    for size in range(1, 7):
        assert len(polyforms(module["BRICKS"], size)) == len(polybricks(size))


def test_bricks_are_drawn(with_bricks):
    spec = 'grid bricks\nregion pile(2)\npieces dibricks except S\npiece A = "#"'
    assert " [A ]\n[I ][I ]\n" in with_bricks("solve", "s.puzzle", spec=spec)
    assert " [. ]\n[. ][. ]\n" in with_bricks("show", "s.puzzle", spec=spec)
    with_bricks("solve", "s.puzzle", "-o", "wall.svg", spec=spec)
    picture = ElementTree.parse(with_bricks.root / "wall.svg")
    assert [text.text for text in picture.findall(".//{*}text")] == ["I", "A"]
    outlines = [path.get("d") for path in picture.findall(".//{*}path")]
    corners = [set(re.findall(r"(\d+) (\d+)", outline)) for outline in outlines]
    assert set(product(("28", "84"), ("0", "28"))) in corners
    assert set(product(("0", "112"), ("28", "56"))) in corners
    with_bricks("solve", "s.puzzle", "-o", "wall.html", spec=spec)
    assert outlines[-1] in (with_bricks.root / "wall.html").read_text()


def test_bricks_reach_yaml_and_editors(with_bricks):
    with_bricks("convert", "s.puzzle", "-o", "wall.yaml")
    assert with_bricks("count", "wall.yaml") == with_bricks("count", "s.puzzle")
    assert "bricks" in json.loads(with_bricks("lsp", "--schema"))["properties"]["grid"]["examples"]
    assert {"pile", "dibricks"} <= set(re.findall(r"\w+", with_bricks("lsp", "--textmate")))


# Face-centred cubic, in cubic coordinates. A cell is the rhombic dodecahedron round a ball.
TIPS = [point for point in product((-2, 0, 2), repeat=3) if point.count(0) == 2]
BALLS = replace(
    CUBE,
    name="balls",
    basis=((2, 2, 0), (0, 2, 2), (0, 2, -2)),
    pattern={(0, 0, 0): (*TIPS, *product((-1, 1), repeat=3))},
    sets={},
    drawing=replace(CUBE.drawing, solid_view=None),
)

QUARTERS = replace(
    SQUARE,
    name="quarters",
    axes=("row", "column", "quarter"),
    basis=((6, 0), (0, 6)),
    pattern={
        (1, 3): ((-1, -3), (-1, 3), (2, 0)),
        (3, 5): ((-3, 1), (3, 1), (0, -2)),
        (5, 3): ((1, -3), (1, 3), (-2, 0)),
        (3, 1): ((-3, -1), (3, -1), (0, 2)),
    },
)


def test_balls_make_the_polyspheres():
    assert len(BALLS.neighbours((0, 0, 0))) == 12
    assert [len(polyforms(BALLS, size)) for size in (1, 2, 3, 4)] == [1, 1, 5, 28]


def test_a_pyramid_of_balls_is_counted_and_drawn(monkeypatch):
    monkeypatch.setitem(GRIDS, "balls", BALLS)
    monkeypatch.setitem(SETTINGS, "grid", tuple(GRIDS))
    puzzle = puzzlec.loads(
        "grid balls\nregion 2x2 + [(1, 0, 0)]\npiece A = 1x2\n"
        "piece B = [(0, 0, 0), (0, 0, 1), (1, 0, 0)]"
    )
    count = puzzle.count(distinct=True)
    assert (count.total, count.distinct) == (4, 1)  # B is one of the four sloping faces
    for svg in (solution_svg(puzzle.solve()), puzzle_svg(puzzle.definition)):
        words = {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")}
        assert {"A", "B", "layer 0 (bottom)", "layer 1 (top)"} <= words


def test_a_hole_may_be_of_a_kind_that_the_region_lacks():
    rim = QUARTERS.neighbours((0, 0, 0))
    assert sorted(rim) == [(-1, 0, 2), (0, 0, 1), (0, 0, 3)]
    assert Space(QUARTERS, Shape(frozenset(rim))).holes == {(0, 0, 0)}


def test_a_finer_grid_allows_smaller_coordinates():
    assert {grid.coordinate_limit for grid in GRIDS.values()} == {150_000}
    assert 2 * QUARTERS.coordinate_limit * QUARTERS.period < 1 << 20


CORNERS = SQUARE.pattern[1, 1]


@pytest.mark.parametrize(
    ("grid", "changes", "fault"),
    [
        (SQUARE, {"basis": ((2, 0), (0, 4))}, "quarter_turn does not carry the basis"),
        (SQUARE, {"pattern": {(0, 1): CORNERS}}, "quarter_turn does not carry cells"),
        (SQUARE, {"pattern": {(3, 1): CORNERS}}, "each centre must lie"),
        (SQUARE, {"turn_matrices": {}}, "mirror_columns"),
        (CUBE, {"flat": None}, "names the `flat` grid"),
        (
            BALLS,
            {
                "basis": ((4, 0, 0), (0, 4, 0), (0, 0, 4)),
                "pattern": dict.fromkeys(
                    [(0, 0, 0), (0, 2, 2), (2, 0, 2), (2, 2, 0)], BALLS.pattern[0, 0, 0]
                ),
            },
            "the basis is too coarse",
        ),
        (
            SQUARE,
            {"pattern": {(0, 0): CORNERS, (1, 1): ((0, 1), (1, 0), (0, -1), (-1, 0), *CORNERS)}},
            "as many corners and neighbours",
        ),
    ],
)
def test_a_grid_that_would_miscount_is_refused(grid, changes, fault):
    with pytest.raises(ValueError, match=fault):
        replace(grid, **changes)
