"""Brute force, the checker, both engines and both file formats agree on whole solution sets."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support import plane
from support.outside import exported_solutions
from support.packings import GRIDS, random_packing
from support.piece_rules import PieceRules

import puzzlec
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.definition import Arrangement, Placed

randoms = st.randoms(use_true_random=True)


def plain(solutions):
    return Counter(frozenset((n, frozenset(cells)) for n, cells in s.pieces) for s in solutions)


def loaded(packing):
    note(packing.text())
    return puzzlec.loads(packing.text())


def check_engines(packing, puzzle, backends=("cover", "sat", "auto"), method=None):
    solutions, classes = packing.solutions(), packing.classes()
    for backend in backends:
        assert plain(puzzle.solutions(backend=backend, method=method)) == Counter(solutions)
        count = puzzle.count(backend=backend, method=method)
        assert (count.total, count.distinct) == (len(solutions), len(classes))
        first = puzzle.solve(backend=backend, method=method)
        assert set(plain([first])) <= solutions if first else not solutions
    chosen = plain(puzzle.solutions(distinct=True))
    assert [sum(chosen[member] for member in members) for members in classes] == [1] * len(classes)


@pytest.mark.parametrize("grid", GRIDS)
@given(randoms)
def test_everything_agrees(grid, random):
    packing = random_packing(random, grid)
    PieceRules(random, packing).add_rules()
    puzzle, solutions = loaded(packing), packing.solutions()
    checker = Checker(puzzle.definition)
    for tiling in packing.tilings:
        pieces = tuple(Placed(name, tuple(sorted(cells))) for name, cells in tiling)
        assert (checker.fault(Arrangement(pieces, {})) is None) == (tiling in solutions)
    check_engines(packing, puzzle)
    for target in ("cnf", "dlx"):
        exported = exported_solutions(puzzle, target, simplify=random.random() < 0.7)
        assert plain(exported) == Counter(solutions)


@given(randoms)
def test_objectives(random):
    packing = random_packing(random)
    rules = PieceRules(random, packing)
    rules.add_rules(most=1)
    rules.add_objective()
    puzzle = loaded(packing)
    check_engines(packing, puzzle)
    assert puzzle.count().optimum == next(map(packing.objective[1], packing.solutions()), None)
    for target in ("cnf", "dlx"):
        assert plain(exported_solutions(puzzle, target)) == Counter(packing.feasible())


@given(randoms)
def test_breaking_symmetry_keeps_every_class(random):
    packing = random_packing(random)
    PieceRules(random, packing).add_rules(most=1)
    puzzle, classes = loaded(packing), packing.classes()
    for target in ("cnf", "dlx"):
        kept = plain(exported_solutions(puzzle, target, break_symmetry=True))
        survivors = [sum(kept[member] for member in members) for members in classes]
        assert all(survivors) and sum(survivors) == kept.total()
        if target == "cnf" and not len(puzzle.problem.symmetry.lopsided):
            assert kept.total() == len(classes)


@given(randoms)
def test_turning_mirroring_and_renaming_change_no_count(random):
    packing = random_packing(random)
    grid, marked = packing.grid, random.sample(packing.region, 2)
    block = [c for c in plane.window(grid) if all(0 <= x <= 4 for x in c)]
    if grid in ("hex", "triangle"):
        block = list(
            puzzlec.loads(
                f"grid {grid}\nregion hexagon(5) at (-2, -2)\nvar x in bool"
            ).definition.space.cells
        )
    images = plane.cell_map(grid, block, random.choice(plane.turns(grid)))

    def counts(move, rename):
        pieces = [
            replace(p, name=rename(p.name), cells=list(map(move, p.cells))) for p in packing.pieces
        ]
        moved = replace(
            packing,
            region=list(map(move, packing.region)),
            pieces=pieces[:: len(rename("")) * 2 - 1],
        )
        moved.rules = [(f"no {pieces[0].name} crosses {list(map(move, marked))}", None)] * lopsided
        count = loaded(moved).count()
        return count.total, count.distinct

    lopsided = random.random() < 0.5
    assert counts(lambda cell: cell, str) == counts(images.__getitem__, lambda name: "Q" + name)


@given(randoms)
def test_generate_and_test_alone(random):
    packing = random_packing(random)
    rules = PieceRules(random, packing)
    rules.add_rules()
    if random.random() < 0.5:
        rules.add_objective()
    check_engines(packing, loaded(packing), ["auto"], "generate-and-test")
