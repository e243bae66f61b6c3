"""Cells, points and pairs of numbered nodes look alike, and are not taken for one another."""

import pytest

import puzzlec

CELLS = "region 3x3; var b[cells] in bool; "
LINKS = "region 3x3; var line[links] in bool; "
POINTS = "region 1x1; var on[points] in bool; "
FENCE = "region 1x1; var f[borders] in bool; "
ON = "(c for c in cells if b[c])"


def loads(spec):
    return puzzlec.loads(spec.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (CELLS + f"loop{ON}", "(0, 0) is a cell"),
        (CELLS + f"path({ON}, (0, 0), (2, 2))", "(0, 0) is a cell"),
        (CELLS + "loop(c for c in rows[1] if b[c])", "(1, 0) is a cell"),
        (CELLS + 'loop(c for c in rooms("aab/aab/bbb")[0] if b[c])', "is a cell"),
        (CELLS + "loop(2x2)", "is a cell"),
        (CELLS + f"connected(0..2, {ON})", "is a cell"),
        (POINTS + "loop(p for p in points if on[p])", "is a point"),
        (CELLS + f"connected({ON}, borders)", "nodes are cells, but the pairs join points"),
        (CELLS + f"len(component((0, 0), {ON}, borders)) == 2", "the pairs join points"),
        (LINKS + "connected(points, (l for l in links if line[l]))", "the pairs join cells"),
        (LINKS + "path((l for l in links if line[l]), (0, 0), (3, 3))", "(3, 3) is not a cell"),
        (FENCE + "path((l for l in borders if f[l]), (2, 2), (0, 0))", "(2, 2) is not a point"),
        (LINKS + "connected(l for l in links if line[l])", "`connected(cells, PAIRS)`"),
        (CELLS + "connected(c for c in cells if b[c], links)", "a generator needs brackets"),
        (LINKS + "path(l for l in links if line[l], (0, 0), (2, 2))", "a generator needs brackets"),
        (CELLS + f"component((0, 0), {ON}) == 3", "`len(...)`"),
        (CELLS + f"3 <= component((0, 0), {ON})", "`len(...)`"),
        (CELLS + "connected(cells - [c for c in cells if b[c]])", "`connected`"),
    ],
)
def test_a_slip_is_refused_with_a_hint(spec, words):
    with pytest.raises(puzzlec.PuzzleError) as caught:
        loads(spec)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("spec", "total"),
    [
        ("region 3x3; let e = [(0, 1), (1, 2), (0, 2)]; var x[e] in bool; loop(p for p in e if x[p])", 1),
        (CELLS + "loop((i, j) for i, j in cells if i < j and b[i, j])", 64),
        (POINTS + "connected((p for p in [(0, 0), (1, 1)] if on[p]), borders)", 12),
        (FENCE + "path((l for l in borders if f[l]), (0, 0), (1, 1))", 2),
        (LINKS + "path((l for l in links if line[l] and (2, 2) not in l), (0, 0), (2, 2))", 0),
        ("region 1x1; var x in bool; path([((0, 0), (0, 1)) for i in [1] if x], (0, 0), (0, 1))", 1),
    ],
)  # fmt: skip
def test_a_sound_graph_keeps_its_count(spec, total):
    assert loads(spec).count(distinct=False).total == total


@pytest.mark.parametrize("cell", ["(0, 0)", "(1, 1)", "(2, 1)", "(2, 2)"])
def test_one_cell_indexes_all_of_its_links(cell):
    differ = f"count(line[{cell}]) != count(line[links_at({cell})])"
    assert loads(LINKS + differ).solve() is None
