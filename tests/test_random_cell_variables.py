"""Distinct counts for variables that move with their cells, under even and lopsided rules."""

from itertools import product

from hypothesis import given, note
from hypothesis import strategies as st
from support import plane
from support.packings import GRIDS, REGIONS

import puzzlec


def rules(random, grid, region):
    a, b = random.sample(region, 2)
    sides = [(c, d) for c in region for d in plane.touching(grid, c) if d in region]
    every_side = "for c in cells for d in neighbours(c): "
    return [
        (
            every_side + "x[c] != x[d] or x[c] == 0",
            lambda x, k: all(x[c] != x[d] or not x[c] for c, d in sides),
        ),
        (
            every_side + "abs(x[c] - x[d]) < 2",
            lambda x, k: all(abs(x[c] - x[d]) < 2 for c, d in sides),
        ),
        ("sum(x) == 3", lambda x, k: sum(x.values()) == 3),
        ("x[king] == 1", lambda x, k: x[k] == 1),
        (
            "any(x[c] == 0 for c in neighbours(king))",
            lambda x, k: any(not x[d] for c, d in sides if c == k),
        ),
        (f"x[{a}] <= x[{b}]", lambda x, k: x[a] <= x[b]),
        (f"king != {a}", lambda x, k: k != a),
        (f"king in {[a, b]}", lambda x, k: k in (a, b)),
        ("king[0] % 2 == 0", lambda x, k: k[0] % 2 == 0),
    ]


@given(st.randoms(use_true_random=True))
def test_classes_match_canonical_forms(random):
    grid = random.choice(GRIDS)
    region = random.choice([cells for cells in REGIONS[grid] if len(cells) <= 7])
    top = random.choice([1, 2]) if len(region) < 6 else 1
    chosen = random.sample(rules(random, grid, region), random.randint(1, 3))
    lines = [f"grid {grid}", f"region {region}", f"var x[cells] in 0..{top}", "var king in cells"]
    note(spec := "\n".join(lines + [text for text, _ in chosen]))
    grids = (dict(zip(region, values)) for values in product(range(top + 1), repeat=len(region)))
    found = [(x, k) for x in grids for k in region if all(holds(x, k) for _, holds in chosen)]
    moves = [move for turn in plane.turns(grid) if (move := plane.cell_map(grid, region, turn))]
    forms = {
        min((tuple(sorted((m[c], v) for c, v in x.items())), m[k]) for m in moves) for x, k in found
    }
    puzzle = puzzlec.loads(spec)
    count = puzzle.count()
    assert (count.total, count.distinct) == (len(found), len(forms))
    assert len(list(puzzle.solutions(distinct=True))) == len(forms)
