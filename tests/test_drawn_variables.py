"""Shading, lines, points, marks and rooms, in the terminal and in SVG."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from math import dist
from xml.etree import ElementTree

import pytest
from test_pictures import elements, saved, words

import puzzlec
from puzzlec.pictures.svg.markup import FOUND
from puzzlec.pictures.svg.overlay import SHADE
from puzzlec.pictures.svg.single import puzzle_svg, solution_svg

LOOP = "var line[links] in bool\nloop(l for l in links if line[l])\n"
FENCE = "var line[borders] in bool\nloop(b for b in borders if line[b])\n"
TOP_SHADED = "var on[cells] in bool\nfor c in cells: on[c] == (c[0] == 0)\n"
BRIDGES = """region 2x3
let clues = marks("3.2/1..")
var n[[((0, 0), (0, 2)), ((0, 0), (1, 0)), ((0, 2), (1, 2))]] in 0..2
n[(0, 0), (0, 2)] == 2 and n[(0, 0), (1, 0)] == 1 and n[(0, 2), (1, 2)] == 0
"""
JUMPS = """region 2x3
var jump[[((0, 0), (1, 2)), ((0, 2), (1, 0))]] in bool
jump[(0, 0), (1, 2)] and not jump[(0, 2), (1, 0)]
"""


def solved(spec):
    return puzzlec.loads(spec).solve(jobs=1)


DRAWINGS = {
    "shading": ("region 2x2\n" + TOP_SHADED, "████\n. ."),
    "marks on shading": ('region 2x2\nlet m = marks("1./.2")\n' + TOP_SHADED, "█1████\n .  2"),
    "a matrix": ("var x[0..1, 0..1] in bool\nfor i in 0..1 for j in 0..1: x[i, j] == (i == j)", "██.\n. ██"),
    "walls": ('let m = marks("..#/1..")\nregion [c for c, mark in m if mark == "."]\n' + TOP_SHADED, " ●  ● ███\n█1█ .  ."),
    "runs": (
        "region 2x3\nvar on[cells] in bool\nruns(on[rows[0]]) == [1, 1]\nruns(on[rows[1]]) == [2]\nruns(on[columns[0]]) == [2]\nruns(on) == [1, 3]",
        "    2\n1 1 ██. ██\n  2 ████.",
    ),
    "rooms": ('region 1x3\nlet r = rooms("aab")\n' + TOP_SHADED, "┌───────┬───┐\n│███████│███│\n└───────┴───┘"),
    "a loop and shading": (
        "region 2x3\n" + LOOP + "var on[cells] in bool\nfor c in cells: on[c] == (c == (0, 2))\nnot line[(0, 2), (1, 2)]",
        "┌───┐  ███\n│   │\n└───┘   ·",
    ),
    "a fence": ('region 1x2\nlet m = marks("4.")\n' + FENCE + "all(line[borders_of((0, 0))])", "┌───┐   ·\n│ 4 │\n└───┘   ·"),
    "bridges": (BRIDGES, "3═══════2\n│\n1   ·   ·"),
    "two arrays of lines": (
        "region 2x2\nvar a[[l for l in links if l[0][0] == l[1][0]]] in bool\nvar d[[((0, 0), (1, 0))]] in bool\nall(a) and all(d)",
        "┌───╴\n│\n└───╴",
    ),
    "arrays that collide": ("region 1x1\nvar a[cells] in bool\nvar b[cells] in bool\nall(a) and not any(b)", "a:\n██\n\nb:\n."),
    "points": ("region 1x2\nvar p[points] in bool\nfor q in points: p[q] == (q == (1, 2))", "·   ·   ·\n\n·   ·   ●"),
    "points that are also cells": (
        "region 2x2\nvar p[[q for q in points if q == (1, 1)]] in [7]",
        "·   ·   ·\n\n·   7   ·\n\n·   ·   ·",
    ),
    "shapes": (
        "region 1x3\nvar used[placements(1x2) + placements(1x1)] in bool\nfor s in placements(1x2) + placements(1x1): used[s] == ((0, 0) in s and len(s) == 2 or (0, 2) in s and len(s) == 1)",
        "┌───────┬───┐\n│ ·   · │ · │\n└───────┴───┘",
    ),
    "shapes that overlap": (
        "region 1x4\nvar used[placements(1x3)] in bool\nall(used)",
        "used: (0,0)(0,1)(0,2) (0,1)(0,2)(0,3)",
    ),
    "regions of equal values": (
        "region 1x3\nvar n[cells] in 1..2\nn[0, 0] == 1\nfor c in cells: len(component(c, cells, [(a, b) for a, b in links if n[a] == n[b]])) == n[c]",
        "┌───┬───────┐\n│ 1 │ 2   2 │\n└───┴───────┘",
    ),
    "jumps": (JUMPS, "jump: (0,0)-(1,2)"),
    "pairs that overlap": ("region 1x3\nvar u[subsets(cells, 2)] in bool\ncount(u) == 1 and u[(0, 0), (0, 2)]", "u: (0,0)-(0,2)"),
    "pairs with a direction": (
        "region 1x2\nvar u[[((0, 0), (0, 1)), ((0, 1), (0, 0))]] in bool\ncount(u) == 1 and u[(0, 1), (0, 0)]",
        "u: (0,1)-(0,0)",
    ),
    "a solid": ("region 2x1x1\nvar u[links] in bool\nall(u)", "u: (0,0,0)-(1,0,0)"),
    "hexagons": ("grid hex\nregion triangle(2)\n" + LOOP, "  ·\n / \\\n·───·"),
    "triangles": ("grid triangle\nregion triangle(1)\n" + FENCE + TOP_SHADED, "  ·\n /█\\\n·───·"),
    "pieces and marks": ('region 1x3\nlet m = marks("2.1")\npiece A = 1x2\npiece B = 1x1\nB covers (0, 2)', "┌───────┬───┐\n│ 2     │ 1 │\n└───────┴───┘"),
    "marks beside labels": ('region 1x3\ncover partial\nlet m = marks("b.w")\npiece A = 1x2\nfilled((0, 0))', "Ab  A  w"),
    "pictures that compete": ('region 1x2\nlet a = marks("12")\nlet b = marks("21")\n' + TOP_SHADED, "████"),
    "a picture of something else": ('region 1x2\nlet a = marks("12./...")\n' + TOP_SHADED, "████"),
}  # fmt: skip


@pytest.mark.parametrize("name", DRAWINGS)
def test_terminal(name):
    spec, drawing = DRAWINGS[name]
    solution = solved(spec)
    assert solution.text() == drawing
    for svg in (solution_svg(solution), puzzle_svg(solution.definition)):
        assert not {"true", "false"} & set(words(svg))


@pytest.mark.parametrize("rules", [LOOP, FENCE], ids=["links", "borders"])
def test_every_loop_can_be_read_back(rules):
    for solution in puzzlec.loads("region 3x3\n" + rules).solutions():
        rows = [row.ljust(20) for row in solution.text().split("\n")]
        read = {
            f"line[{r},{c},{r + down},{c + 1 - down}]"
            for r in range(4)
            for c in range(4)
            for down in (0, 1)
            if 2 * r + down < len(rows) and rows[2 * r + down][4 * c + 2 - 2 * down] != " "
        }
        assert read == {name for name, is_on in solution.variables.items() if is_on}


@pytest.mark.parametrize("rules", [LOOP, FENCE], ids=["links", "borders"])
@pytest.mark.parametrize("board", ["grid hex\nregion hexagon(2)", "grid triangle\nregion 2x3"])
def test_no_two_loops_look_alike_on_slanting_grids(board, rules):
    drawings = [solution.text() for solution in puzzlec.loads(f"{board}\n{rules}").solutions()]
    assert len(set(drawings)) == len(drawings) > 1
    assert not any("line" in drawing for drawing in drawings)


def test_differences_and_unknowns(run):
    spec = "region 1x3\nvar line[links] in bool\nvar on[cells] in bool\nall(line[links_at((0, 0))])\nnot on[0, 0] and not on[0, 1]\non[0, 2] == line[(0, 1), (0, 2)]"
    short, long = sorted(puzzlec.loads(spec).solutions(), key=lambda s: s.variables["on[0,2]"])
    assert (long.text(unlike=short), short.text(unlike=long)) == ("╶─────*─*█", "╶───╴   *")
    assert "╶───╴ ? ?" in run("explain", "s.puzzle", spec=spec).stdout


def test_show_has_clues_and_givens(run):
    spec = 'region 1x2\nlet m = marks(".3")\n' + FENCE + "line[(0, 1), (0, 2)]\nnot line[(0, 0), (1, 0)]"  # fmt: skip
    assert run("show", "s.puzzle", spec=spec).stdout == "·   ╶───╴\nx     3\n·   ·   ·\n"


@pytest.mark.parametrize("command", ["solve", "show"])
def test_an_output_without_unicode_gets_ascii(tmp_path, command):
    (spec := tmp_path / "s.puzzle").write_text(BRIDGES + "var on[cells] in bool\non[1, 2]\ncount(on) == 1")  # fmt: skip
    result = subprocess.run(
        [sys.executable, "-m", "puzzlec", command, spec],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    first, _, last = result.stdout.decode("ascii").split("\n")[:3]
    assert (first, last) == ("3=======2", "1   .  ###")


def corners(path):
    numbers = list(map(float, re.findall(r"-?[\d.]+", path.get("d"))))
    return list(zip(numbers[::2], numbers[1::2]))


@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
def test_svg_lines_join_centres_and_fences_join_corners(grid):
    def drawn(places):
        spec = f"grid {grid}\nregion 2x2\nvar on[cells] in bool\nvar u[{places}] in bool\n"
        solution = solved(spec + "count(on) == len(cells) and count(u) == len(u)")
        paths = elements(solution_svg(solution), "path")
        cells = [corners(path) for path in paths if path.get("fill") == SHADE]
        strokes = [corners(path) for path in paths if path.get("stroke") == FOUND]
        assert len(cells) + len(strokes) == len(solution.variables)
        return cells, [end for stroke in strokes for end in stroke]

    cells, ends = drawn("links")
    centres = [[sum(axis) / len(cell) for axis in zip(*cell)] for cell in cells]
    assert all(min(dist(end, centre) for centre in centres) < 0.2 for end in ends)
    cells, ends = drawn("borders")
    assert set(ends) == {corner for cell in cells for corner in cell}


def test_svg_draws_jumps_and_lists_the_links_of_a_solid():
    paths = elements(solution_svg(solved(JUMPS)), "path")
    assert [(16, 16), (80, 48)] in map(corners, paths)
    assert words(solution_svg(solved(DRAWINGS["a solid"][0]))) == ["u", "(0,0,0)-(1,0,0)"]


def test_svg_writes_runs_beside_their_lines():
    texts = elements(puzzle_svg(puzzlec.loads(DRAWINGS["runs"][0]).definition), "text")
    places = [(own.text, float(own.get("x")) // 32, float(own.get("y")) // 32) for own in texts]
    assert places == [("1", -1, 0), ("1", -1, 0), ("2", -1, 1), ("2", 0, -1)]


def test_a_sheet_has_room_for_its_longest_list(tmp_path):
    spec = "region 2x2x2\nvar u[links] in bool\ncount(u) in [0, 12]"
    none, every = sorted(puzzlec.loads(spec).solutions(), key=lambda s: sum(s.variables.values()))
    sizes = {
        ElementTree.parse(saved(tmp_path / "x.svg", order)).getroot().get("viewBox")
        for order in ([none, every], [every, none])
    }
    assert len(sizes) == 1


@pytest.mark.parametrize("rules", [LOOP, "cover partial\npiece A = 1x2 copies 2"])
def test_marks_stay_text(rules):
    solution = solved("region 2x2\n" + rules)
    marks = {(0, 0): "<b>&", (0, 1): "\x1b[2J", (1, 0): ".", (1, 1): "."}
    solution = replace(solution, definition=replace(solution.definition, marks=(marks,)))
    assert {"<b>&", r"'\x1b[2J'"} <= set(words(solution_svg(solution)))
    assert "\x1b" not in solution.text()
