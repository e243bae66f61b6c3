from itertools import permutations, product

import pytest

import puzzlec


def values(spec):
    return {tuple(solution.variables.values()) for solution in puzzlec.loads(spec).solutions()}


def fleets(*lines):
    spec = 'import battleships\nbattleships([3, 2, 1], ["?"] * 4, ["?"] * 5)\n' + "\n".join(lines)
    return {solution.pieces for solution in puzzlec.loads(spec).solutions()}


@pytest.mark.parametrize("cell", [(0, 0), (1, 1), (2, 4)])
def test_each_battleships_hint(cell):
    def mark(fleet):
        ship = next((ship.cells for ship in fleet if cell in ship.cells), None)
        if ship is None or len(ship) == 1:
            return "o" if ship else "~"
        ends = "<>" if ship[0][0] == ship[1][0] else "^v"
        return {ship[0]: ends[0], ship[-1]: ends[1]}.get(cell, "#")

    everything = fleets()
    names = ["water", "submarine", "middle", "top_end", "bottom_end", "left_end", "right_end"]
    for name, sign in zip(names, "~o#^v<>"):
        rows = ["".join(sign if (r, c) == cell else "." for c in range(5)) for r in range(4)]
        picture = "\n".join(['hints("""', *rows, '""")'])
        expected = {fleet for fleet in everything if mark(fleet) == sign}
        assert fleets(f"{name}({cell})") == fleets(picture) == expected


def test_sudoku_and_its_cages():
    grids = values("import sudoku\nsudoku(2, 2)")
    assert len(grids) == 288  # OEIS A107739
    killer = values('import sudoku\nsudoku(2, 2)\ncages("""\n.a..\n.ab.\n..bb\n....\n""", [5, 8])')
    assert killer == {g for g in grids if g[1] + g[5] == 5 and {g[6], g[10], g[11]} == {1, 3, 4}}
    assert puzzlec.loads("import sudoku\nsudoku(2, 3)").count(distinct=False).total == 28200960


def test_kakuro():
    found = values('import kakuro\nkakuro("##.##/##.##", [3, 17, 4, "?"], [3, 4, 16, 10])')
    assert found == {(2, 1, 9, 8, 1, 3, 7, 2)}


def test_colouring_a_dimacs_graph(tmp_path):
    edges = "".join(f"e {a} {a % 5 + 1}\ne {a % 5 + 1} {a}\n" for a in range(1, 6))
    (tmp_path / "g.col").write_text(f"c a cycle, and a vertex on its own\np edge 6 10\n{edges}")
    (tmp_path / "s.puzzle").write_text('import colouring\ncolouring(load("g.col"), 1..3)')
    assert puzzlec.load(tmp_path / "s.puzzle").count().total == (2**5 - 2) * 3


def test_mastermind():
    def score(code, guess):
        blacks = sum(a == b for a, b in zip(code, guess))
        return blacks, sum(min(code.count(c), guess.count(c)) for c in set(guess)) - blacks

    found = values("import mastermind\nmastermind(4, 1..5)\nguess([1, 1, 2, 3], 1, 2)")
    assert found == {c for c in product(range(1, 6), repeat=4) if score(c, (1, 1, 2, 3)) == (1, 2)}


def test_sliding_tiles():
    def count(goal, moves, extra=""):
        pictures = [f'"""\n{a} {b}\n{c} {d}\n"""' for a, b, c, d in ((1, 2, 3, 0), goal)]
        spec = f"import sliding_tiles\nsliding_tiles({', '.join(pictures)}, {moves})\n{extra}"
        return puzzlec.loads(spec).count(distinct=False).total

    assert sum(count(goal, 4) for goal in permutations(range(4))) == 2**4
    assert count((1, 2, 3, 0), 12, "never_undo()") == 2


def test_a_fault_in_a_library_points_at_the_call():
    with pytest.raises(puzzlec.PuzzleError, match=r"<string>:3:1: error: a guess has 4 pegs"):
        puzzlec.loads("import mastermind\nmastermind(4, 1..5)\nguess([1], 0, 0)")
