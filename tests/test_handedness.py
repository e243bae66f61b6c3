"""Every picture of a solid can be built from the pieces as they are typed and shown."""

import re
from pathlib import Path

import numpy as np
import pytest
from support.solids import (
    cubes_of,
    determinants,
    faces,
    from_text,
    layers_from_svg,
    pieces_from_isometric,
    sections,
    typed,
)
from test_pictures import page  # noqa: F401

import puzzlec
from puzzlec.editor.documents import source_of
from puzzlec.editor.hover import hover
from puzzlec.pictures.palette import shaded
from puzzlec.pictures.svg.single import puzzle_svg, solution_svg
from puzzlec.pictures.text.solution import drawn

# The chiral pieces of the Bedlam cube. They have the hands of Ange Albertini's list of 2008, which
# states its axes.
CHIRAL = {
    "D": "##./#..//.##/...",
    "F": "##./.#.//.##/...",
    "I": "###/#..//..#/...",
    "J": "###/..#//.../..#",
    "K": "##./...//.#./.##",
    "L": "###/#..//.#./...",
    "M": "##/#.//../#.",
}
SCREW = "##/#.//.#/.."


def alone(picture):
    """A spec whose one piece fills its region."""
    text = '"""\n' + picture.replace("/", "\n") + '\n"""'
    return f"region {text}\npiece A = {text}\n"


@pytest.fixture(scope="module")
def bedlam():
    return puzzlec.load("bedlam").solve(jobs=1)


def assert_built_from_the_real_pieces(solid):
    assert len(solid) == 64
    for name, picture in CHIRAL.items():
        assert determinants(typed(picture), cubes_of(solid, name)) == {1}, name


def test_the_check_tells_a_turn_from_a_reflection():
    assert determinants(typed(SCREW), typed(".#/..//##/#.")) == {-1}
    assert determinants(typed(SCREW), typed("##/.#//../.#")) == {1}
    assert determinants(typed("##/#.//#./.."), typed("##/#.//#./..")) == {1, -1}


def test_the_text_can_be_built(run):
    assert_built_from_the_real_pieces(from_text("\n" + run("solve", "bedlam").stdout))


def test_colour_does_not_move_the_captions(bedlam):
    plain, painted = (drawn(bedlam.definition, bedlam.arrangement, c) for c in (False, True))
    bare = re.sub("\x1b\\[[0-9;]*m", "", painted)
    assert [line.rstrip() for line in bare.split("\n")] == plain.split("\n")


def test_the_layers_of_the_svg_can_be_built(bedlam):
    assert_built_from_the_real_pieces(layers_from_svg(solution_svg(bedlam), 4)[0])


def test_the_isometric_view_is_the_stack_of_layers(bedlam):
    svg = solution_svg(bedlam)
    solid, colours = layers_from_svg(svg, 4)
    outside = {"top": (2, 3, 1.22), "front": (1, -3, 1.0), "right": (0, 3, 0.8)}
    expected = {
        (shaded(colours[label], light), side, (x - z, y + z))
        for (x, y, z), label in solid.items()
        for side, (axis, level, light) in outside.items()
        if (x, y, z)[axis] == level
    }
    seen = faces(sections(svg)["layer 0 at the bottom"])
    middle = np.mean([place for _, _, place in seen], axis=0).round()
    assert {(fill, side, tuple(place - middle)) for fill, side, place in seen} == expected


@pytest.mark.parametrize("name", CHIRAL)
def test_show_draws_the_real_pieces(bedlam, name):
    real = typed(CHIRAL[name])
    readings = pieces_from_isometric(sections(puzzle_svg(bedlam.definition))[name], len(real))
    assert [determinants(real, cubes) for cubes in readings] == [{1}]


@pytest.mark.parametrize("picture", CHIRAL.values(), ids=list(CHIRAL))
def test_a_typed_piece_keeps_its_hand(run, picture):
    real, puzzle = typed(picture), puzzlec.loads(alone(picture))
    shown = run("show", "s.puzzle", spec=alone(picture)).stdout
    assert determinants(real, from_text(shown[shown.index("A:") :])) == {1}
    whole = next(iter(sections(solution_svg(puzzle.solve())).values()))
    # The whole solid stands steady, so a cube may be known only by the three that it joins.
    for readings in (
        pieces_from_isometric(whole, len(real), may_hide_cubes=True),
        pieces_from_isometric(sections(puzzle_svg(puzzle.definition))["A"], len(real)),
    ):
        assert [determinants(real, cubes) for cubes in readings] == [{1}]


def test_every_pentacube_is_shown_alike_in_text_and_in_svg():
    definition = puzzlec.loads("region 5x5x5\ncover partial\npieces pentacubes").definition
    views = sections(puzzle_svg(definition))
    for piece in definition.pieces:
        stack = [(column, -row, layer) for layer, row, column in piece.shape]
        readings = pieces_from_isometric(views[piece.name], 5)
        assert readings and all(1 in determinants(stack, cubes) for cubes in readings), piece.name


def test_explain_and_diff_say_how_layers_stack(run):
    Path("old.puzzle").write_text("region 2x2x2\ncover partial\npiece B = 1x1\n")
    piece = alone(SCREW).split("piece")[1]
    Path("new.puzzle").write_text(f"{Path('old.puzzle').read_text()}piece{piece}")
    added = from_text(run("diff", "old.puzzle", "new.puzzle").stdout)
    assert determinants(typed(SCREW), added) == {1}
    spec = alone(SCREW) + "var n in 1..2\n"
    shared = from_text(run("explain", "s.puzzle", spec=spec).stdout)
    assert determinants(typed(SCREW), shared) == {1}


def test_hover_says_how_layers_stack():
    text = alone(SCREW) + "A touches front"
    _, shown = hover(source_of(text, Path("s.puzzle")), text.rindex("A"))
    assert determinants(typed(SCREW), from_text(shown)) == {1}


def test_variables_in_layers_say_how_they_stack(run):
    spec = "region [(2, 0, 0), (5, 0, 0)]\nvar d[cells] in [7]"
    lines = "layer 2    layer 5\n(bottom)   (top)\n7          7\n"
    assert lines in run("solve", "s.puzzle", spec=spec).stdout
    svg = solution_svg(puzzlec.loads(spec).solve())
    assert list(sections(svg)) == ["layer 2 (bottom)", "layer 5 (top)"]


@pytest.mark.parametrize(
    ("picture", "caption"),
    [("###//.#.", "layer 0 at the bottom"), (".#.//###", "turned to stand steady")],
)
def test_the_isometric_view_says_how_it_stands(picture, caption):
    assert caption in sections(solution_svg(puzzlec.loads(alone(picture)).solve()))


def test_the_view_that_turns_is_no_mirror_image(run, page):  # noqa: F811
    """Three cubes lie next to the nearest corner of a box: to its left, behind it and under it."""
    places = {"O": (1, 1, 1), "X": (1, 1, 0), "Y": (1, 0, 1), "Z": (0, 1, 1)}
    rules = (f"piece {name} = 1x1\n{name} covers {cell}\n" for name, cell in places.items())
    spec = "region 2x2x2\ncover partial\n" + "".join(rules)
    assert run("solve", "s.puzzle", "-o", "x.html", spec=spec).exit_code == 0
    page.goto(Path("x.html").resolve().as_uri())
    assert {"layer 0 (bottom)", "layer 1 (top)"} <= set(page.locator("#flat text").all_text_contents())  # fmt: skip
    assert "layer 0 at the bottom" in page.inner_text("#stance")
    page.fill("#apart", "100")
    labels = page.locator("#solid text").all()
    at = {e.text_content(): np.array([float(e.get_attribute(a)) for a in "xy"]) for e in labels}
    left, behind, under = (at[name] - at["O"] for name in "XYZ")
    # Seen from above, in front and to the right, with y running down the page.
    assert left[0] < 0 and left[1] < 0
    assert behind[0] > 0 and behind[1] < 0
    assert under[1] > 0 and abs(under[0]) < 1


def test_a_burrtools_piece_keeps_its_hand(run):
    cubes = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 0, 1)]  # its axes are right-handed
    states = "".join("_#"[(x, y, z) in cubes] for z in (0, 1) for y in (0, 1) for x in (0, 1))
    Path("a.xmpuzzle").write_text(
        f'<puzzle><shapes><voxel x="2" y="2" z="2">{states}</voxel></shapes><problems><problem>'
        '<shapes><shape id="0"/></shapes><result id="0"/></problem></problems></puzzle>'
    )
    assert run("convert", "a.xmpuzzle", "-o", "a.puzzle").exit_code == 0
    for picture in Path("a.puzzle").read_text().split('"""')[1::2]:
        rows = "/".join(row.strip() for row in picture.strip().split("\n"))
        assert determinants(cubes, typed(rows)) == {1}
