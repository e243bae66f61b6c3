"""SVG and HTML pictures, and `puzzlec show`."""

import re
import runpy
from dataclasses import replace
from itertools import islice
from math import dist
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import puzzlec
from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.compiler.space.grids import GRIDS
from puzzlec.gallery import bundled
from puzzlec.pictures.files import picture_file
from puzzlec.pictures.givens import Givens
from puzzlec.pictures.panels import panels
from puzzlec.pictures.svg import numbering
from puzzlec.pictures.svg.plane import Plane
from puzzlec.pictures.svg.single import puzzle_svg, solution_svg

DOCS = Path(__file__).parent.parent / "docs"
AWKWARD = "<b>&amp;]]></script><!--<script>$data'\"\x01\x1b\n\ufffe"
AS_SHOWN = "<b>&amp;]]></script><!--<script>$data'\"\\x01\\x1b\\n\\ufffe"


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def words(svg):
    return [element.text for element in elements(svg, "text")]


def saved(path, solutions, caption=None):
    with picture_file(path, solutions[0].definition) as pictures:
        for solution in solutions:
            pictures.add(solution)
        if caption:
            pictures.caption(caption)
    return path


def first(name, count):
    return list(islice(puzzlec.load(name).solutions(), count))


@pytest.fixture
def awkward():
    """A solid whose title, piece names and string value look like markup."""
    solution = puzzlec.loads(
        'region box(2, 1, 1)\npiece A = 1x1\npiece B = 1x1\nvar s in ["x"]'
    ).solve()
    definition, names = solution.definition, {"A": AWKWARD, "B": "<i"}
    definition = replace(
        definition,
        title=AWKWARD,
        pieces=tuple(replace(piece, name=names[piece.name]) for piece in definition.pieces),
        variables=(replace(definition.variables[0], domain=["</script>]]>"]),),
    )
    pieces = tuple(placed._replace(name=names[placed.name]) for placed in solution.pieces)
    return replace(solution, definition=definition, pieces=pieces, variables={"s": "</script>]]>"})


@pytest.mark.parametrize("grid", GRIDS.values(), ids=list(GRIDS))
def test_embeddings_are_not_distorted(grid):
    cell = grid.cell(grid.residues[0])
    flat = [
        other
        for other in grid.neighbours(cell)
        if other[: grid.dimension - 2] == cell[: grid.dimension - 2]
    ]
    plane = Plane(grid, [cell, *flat])
    radii = {
        round(dist(plane.centre(own), plane.at(point)), 6)
        for own in [cell, *flat]
        for point in plane.points(own)
    }
    assert len(radii) == 1


def test_an_outline_has_only_corners_and_goes_round_holes():
    ring = puzzlec.loads("region 3x3 - [(1, 1)]\npiece A = 1x1 copies any").definition.space
    loops = Plane(ring.grid, ring.cells).outline(ring.cells).split("Z")[:-1]
    assert [sorted(map(int, re.findall(r"\d+", loop))) for loop in loops] == [
        [0] * 4 + [96] * 4,
        [32] * 4 + [64] * 4,
    ]


@pytest.mark.parametrize(
    "name", ["clarke", "tetrahexes", "hexiamonds", "tetrasticks", "soma-steps"]
)
def test_every_piece_is_labelled_on_every_grid(name):
    puzzle = puzzlec.load(name)
    names = {piece.name for piece in puzzle.definition.pieces}
    for svg in (solution_svg(puzzle.solve()), puzzle_svg(puzzle.definition)):
        assert {*names, puzzle.definition.title} <= set(words(svg))
        assert not re.search(r"\b(id|class)=|<style|href", svg)


@pytest.mark.parametrize(
    "name", [name for name, path in bundled().items() if path.parent.name == "logic"]
)
def test_logic_puzzles_draw_unsolved(run, name):
    title = puzzlec.load(name).definition.title
    assert run("show", name).stdout.startswith(title)
    assert run("show", name, "-o", "x.svg").exit_code == 0
    assert title in words(Path("x.svg").read_bytes())


def test_givens_are_set_apart():
    svg = solution_svg(
        puzzlec.loads("region 1x3\nvar d[cells] in 1..3\nall_different(d)\nd[0, 1] == 2").solve()
    )
    assert {e.text: e.get("font-weight") for e in elements(svg, "text")} == {
        "1": None,
        "2": "700",
        "3": None,
    }


@pytest.mark.parametrize(
    ("spec", "blocks", "cages"),
    [("sudoku", 9, 0), ("killer", 4, 8), ("kakuro", 0, 0), ("region 4x4\nvar d[cells] in 1..4\nfor line in rows + columns: all_different(d[line])", 0, 0)],
)  # fmt: skip
def test_blocks_and_cages_follow_from_the_rules(spec, blocks, cages):
    definition = (puzzlec.loads if "\n" in spec else puzzlec.load)(spec).definition
    givens, panel = Givens(definition), panels(definition)[0][0]
    assert (len(givens.blocks(panel)), len(givens.cages(panel))) == (blocks, cages)


def test_pieces_and_variables_together():
    spec = 'region 1x3\ncover partial\npiece Long = 1x2\nvar d[cells] in [7]\nvar c in ["red"]\nvar k in cells'
    shown = words(solution_svg(puzzlec.loads(spec).solve()))
    assert {"L", "Long", "d", "c", "red"} <= set(shown)
    assert (shown.count("7"), shown.count("k")) == (3, 2)


def test_markup_stays_text_in_svg(tmp_path, awkward):
    sheet = saved(tmp_path / "x.svg", [awkward, awkward], AWKWARD).read_bytes()
    for svg in (solution_svg(awkward), puzzle_svg(awkward.definition), sheet):
        assert words(svg).count(AS_SHOWN) == 2 + (svg is sheet)
        assert {"<i", "</script>]]>"} <= set(words(svg))


@pytest.mark.parametrize("remembered", [5, 1000])
def test_a_sheet_holds_each_solution(tmp_path, monkeypatch, remembered):
    monkeypatch.setattr(numbering, "_REMEMBERED", remembered)
    solutions = first("clarke", 9)
    root = ElementTree.parse(saved(tmp_path / "x.svg", solutions)).getroot()
    shared = {f"#{element.get('id')}": element for element in root.iter()}

    def paths(element):
        for part in element.iter():
            yield from (
                paths(shared[part.get("href")])
                if part.get("href")
                else filter(None, [part.get("d")])
            )

    for tile, solution in zip(root[-9:], solutions):
        assert list(paths(tile)) == list(paths(ElementTree.fromstring(solution_svg(solution))))


@pytest.mark.parametrize("name", ["x.svg", "x.HTML"])
def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, name):
    (path := tmp_path / name).write_text("old")
    solution = puzzlec.load("queens").solve()
    with picture_file(path, solution.definition) as pictures:
        pictures.caption("nothing")
    with pytest.raises(KeyboardInterrupt), picture_file(path, solution.definition) as pictures:
        pictures.add(solution)
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert "Incomplete" in saved(path, [solution], "Incomplete").read_text("utf-8")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "message"), [("x.png", ".svg or .html"), ("none/x.svg", "cannot write")]
)
def test_a_bad_path_is_refused_on_entry(tmp_path, name, message):
    with (
        pytest.raises(PuzzleError, match=message),
        picture_file(tmp_path / name, puzzlec.load("queens").definition),
    ):
        pytest.fail("entered")


def test_show(run):
    spec = 'puzzle "Small"\nregion 2x3\ncover partial\npiece L = "#./##" copies 1..2 fixed\npiece D = 1x2 copies any\nnot filled((0, 0))\nvar n in 1..4'
    assert run("show", "s.puzzle", spec=spec).stdout == (
        "Small\n\nx . .\n. . .\n\nL: 1 to 2, fixed    D: any number\nL                   D D\nL L\n\nn in 1..4\n"
    )


def test_show_refuses_a_dlx_file(run):
    result = run("show", "-", input="a b\na b\n")
    assert result.exit_code == 2 and "DLX" in result.stderr


def test_the_gallery_is_up_to_date():
    page = (DOCS / "gallery.md").read_text("utf-8")
    assert page == "\n\n".join(runpy.run_path(DOCS / "make_gallery.py")["blocks"]()) + "\n", (
        "run docs/make_gallery.py"
    )
    assert all((DOCS / name).exists() for name in re.findall(r"pictures/[\w-]+\.svg", page))


@pytest.fixture
def page(program):
    """It fails the test on a script error, or on a request for anything but a file."""
    faults, chromium = [], program("chromium")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(offline=True)
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        yield page
        browser.close()
    assert not faults


def test_the_page_turns_pages_and_solids(tmp_path, page):
    page.goto(saved(tmp_path / "x.html", first("soma", 15), "Incomplete").as_uri())
    assert (page.inner_text("#caption"), page.inner_text("#count")) == ("Incomplete", "15")
    assert page.is_disabled("#previous")
    flat, solid = page.inner_html("#drawing"), page.inner_html("#solid")
    page.click("#next")
    assert flat != page.inner_html("#drawing") and solid != page.inner_html("#solid")
    for key, number in [("ArrowRight", 3), ("PageDown", 13), ("End", 15), ("ArrowRight", 15), ("ArrowLeft", 14), ("Home", 1)]:  # fmt: skip
        page.keyboard.press(key)
        assert page.input_value("#number") == str(number)
    assert (flat, solid) == (page.inner_html("#drawing"), page.inner_html("#solid"))

    page.keyboard.press("d")
    by_key, box = page.inner_html("#solid"), page.locator("#solid").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 190, box["y"] + 130)
    page.mouse.up()
    assert len({solid, by_key, page.inner_html("#solid")}) == 3

    def visible_colours():
        """How many pieces can be seen is judged by the fills on top at a mesh of points."""
        return page.evaluate("""() => {
            const box = document.getElementById("solid").getBoundingClientRect(), fills = new Set();
            for (let x = box.left; x < box.right; x += 8) for (let y = box.top; y < box.bottom; y += 8)
                fills.add(document.elementFromPoint(x, y)?.getAttribute("fill"));
            return fills.size;
        }""")

    page.click("#reset")
    assert page.inner_html("#solid") == solid
    closed = visible_colours()
    page.fill("#apart", "90")
    page.keyboard.press("+")
    assert page.input_value("#apart") == "100" and visible_colours() > closed

    page.fill("#number", "7")
    page.keyboard.press("Enter")
    page.reload()
    assert page.input_value("#number") == "7"


def test_markup_stays_text_in_the_page(tmp_path, page, awkward):
    page.goto(saved(tmp_path / "x.html", [awkward], AWKWARD).as_uri())
    assert page.title() == page.inner_text("h1") == page.inner_text("#caption") == AS_SHOWN
    assert {AS_SHOWN, "<i", "</script>]]>"} <= set(page.locator("#flat text").all_text_contents())
    assert "<i" in page.locator("#solid text").all_text_contents()
    assert (page.locator("script").count(), page.locator("b, i").count()) == (2, 0)


def test_show_makes_a_page(run, page):
    assert run("show", "soma", "-o", "x.html").exit_code == 0
    page.goto(Path("x.html").resolve().as_uri())
    assert page.is_visible("#solid") and page.is_hidden("nav")
    assert set("VLTZabp") <= set(page.locator("#flat text").all_text_contents())
