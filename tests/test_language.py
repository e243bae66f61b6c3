"""What statements and built-ins mean, on specs small enough to count in the head."""

from math import factorial

import pytest

import puzzlec


@pytest.mark.parametrize(
    ("spec", "total", "distinct"),
    [
        ("x < y; var y in 1..n; let n = 4; var x in 1..n", 6, 6),
        ("var x in 1..3; var unused[1..40] in 0..9", 3 * 10**40, 3 * 10**40),
        ("var x[1..3] in 1..9; sum(x) == 99", 0, 0),
        ("var x[1..6] in 1..6; all_different(x)", factorial(6), factorial(6)),
        ("var x in -2..2; var y in -2..2; x // y == 0", 6, 6),
        ("var x in 0..10**6; var y in 0..10**6; x * y == 1001", 8, 8),
        ("var x[1..3] in 1..20; x[1]**2 + x[2]**2 == x[3]**2; x[1] < x[2]", 6, 6),
        ("var i in 0..9; var x[1..3] in bool; x[i]", 12, 12),
        ("var m[1..2, 1..2] in 1..2; all_different(m[1]); m[2] == [1, 1]", 2, 2),
        ("region 2x2; var on[cells] in bool", 16, 6),
        ("region 2x2; var on[cells] in bool; on[0, 0]", 8, 5),
        ("region 2x2; var on[cells] in bool; symmetries none", 16, 16),
        ("region 2x2; var on[rows[0]] in bool", 4, 3),
        ("region 3x3; var at in cells", 9, 3),
        ("region 3x3; var a in cells; var b in cells; b in neighbours(a)", 24, 4),
        ("region 3x3; var a in cells; a[0] == 0", 3, 2),
        ("region 3x3; var d[cells] in 1..9; all_different(d); "
         "for line in rows + columns + diagonals if len(line) == 3: sum(d[line]) == 15", 8, 1),
        ("region 1x3; piece D = 1x2; cover partial; var x in cells; not filled(x)", 2, 1),
        ("region 1x6; for n in 1..3: piece Bar[n] = box(1, n); Bar[1] adjacent to Bar[2]", 4, 2),
        ('region 1x3; for name, n in [("A", 1), ("B", 2)]: piece name = box(1, n); A touches left', 1, 1),
        ("def board(n) = region box(n, n); def stock(n) = piece D = 1x2 copies n; board(2); stock(2)", 2, 1),
        ("for i in 1..3: var x[i] in 1..i; x[3] > x[2]", 3, 3),
        ("def f(n) = 1 if n == 0 else n * f(n - 1); var x in 1..f(4)", 24, 24),
        ("let rows = 2; var count in 1..rows; count(count == i for i in 1..2) == 1", 2, 2),
        ("region 2x2; piece A = 1x2; piece B = 1x2", 4, 1),
        ("region 1x2 + 1x2 at (0, 5); piece Split = [(0, 0), (0, 5)] copies 2", 1, 1),
        ("region 1x2; piece P1_1 = 1x1; pieces polyforms(1)", 2, 1),
        ("region 2x2x1; pieces trominoes copies 0..1; piece M = 1x1", 4, 1),
        ("region 2x2; piece H = 1x2 copies any fixed; piece V = 2x1 copies any fixed", 2, 1),
        ("region 3x3; cover partial; piece K = 1x1 copies any; no piece near another; maximize placed(K)", 1, 1),
        ("region 2x3; piece D = 1x2 copies any; for p in pieces: p touches top", 1, 1),
    ],
)  # fmt: skip
@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_counts(spec, total, distinct, backend):
    count = puzzlec.loads(spec.replace("; ", "\n")).count(backend=backend)
    assert (count.total, count.distinct) == (total, distinct)


@pytest.mark.parametrize(
    "picture", ["1.\n.4", "1 .\n. 4", "1 | .\n--+--\n. | 4", "1..4", "\n  1.  \n\n  .4\n"]
)
def test_ways_to_write_clues(picture):
    spec = f'region 2x2\nvar d[cells] in 1..4\nall_different(d)\nd matches """\n{picture}\n"""'
    found = {tuple(solution.variables.values()) for solution in puzzlec.loads(spec).solutions()}
    assert found == {(1, 2, 3, 4), (1, 3, 2, 4)}


def test_files_are_found_beside_the_spec(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/room.txt").write_bytes(b"\xef\xbb\xbf***\r\n***\r\n")
    (tmp_path / "parts/shapes.puzzle").write_text(
        'let room = load("room.txt")\npiece D = 1x2 copies any'
    )
    (tmp_path / "main.puzzle").write_text('import "parts/shapes.puzzle"\nregion room')
    assert puzzlec.load(tmp_path / "main.puzzle").count().total == 3


def test_shared_subexpressions_are_encoded_once():
    def clauses(depth):
        lets = [
            f"let f{n + 1} = (f{n} and x[{n}]) or (not f{n} and not x[{n}])" for n in range(depth)
        ]
        spec = "\n".join([f"var x[0..{depth}] in bool", f"let f0 = x[{depth}]", *lets, f"f{depth}"])
        return len(puzzlec.loads(spec).compile("cnf").encoding.rows)

    assert clauses(80) < 2.1 * clauses(40)


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("region 6x11; pieces pentominoes", "the pieces have only 60 cells, but the region has 66"),
        ("region 4x15 - 2x2; pieces pentominoes", "the pieces have 60 cells"),
        ("region 2x30; pieces pentominoes", "F fits nowhere"),
        ("region 31x31; piece D = 1x2 copies any", "no choice of pieces adds up"),
        ("region 30x30 + [(40, 40), (50, 50)]; piece D = 1x2 copies any", "no piece can cover (40, 40)"),
        ("region 9x9 + 9x9 at (0, 20); piece D = 1x2 copies any", "the 81 cells of the part at (0, 0)"),
        ("region 20x20 - [(0, 0), (19, 19)]; piece D = 1x2 copies any", "row + column is even"),
        ("region 30x30; piece I = 1x4 copies any", "shade the"),
        ('region 30x30; piece T = "###/.#." copies any', "modulo 2"),
        ("region 14x15; pieces hexominoes", "modulo 2"),
        ("region (10x10 - [(0, 0), (9, 9)]) + [(5, 10), (5, 11)] + (10x10 - [(0, 9), (9, 0)]) at (0, 12); "
         "piece D = 1x2 copies any", "to pair with"),
    ],
)  # fmt: skip
def test_quick_refutations(spec, reason):
    count = puzzlec.loads(spec.replace("; ", "\n")).count(backend="sat", timeout=20)
    assert count.total == 0 and reason in count.reason
