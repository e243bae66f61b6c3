"""Counting by partitions, against brute force and published counts."""

import random
from dataclasses import replace
from itertools import combinations
from math import comb, factorial

import pytest
from support.demands import brute_count, connected, grid, literals, model_of, route

from puzzlec.backends.cover.native import loader
from puzzlec.backends.partitions.rules import Rules, can_count
from puzzlec.backends.partitions.run import PartitionRun
from puzzlec.backends.solver import Goal, Unavailable
from puzzlec.compiler.flat.model import FALSE, TRUE
from puzzlec.compiler.flat.passes.tidying import tidy

KNIGHT = ((1, -2), (1, 2), (2, -1), (2, 1))


def finished(model):
    loader.load()
    run = PartitionRun(model)
    while not run.finished:
        assert not len(run.step())
    return run


def count(variable_count, demands, rows=()):
    return finished(model_of(variable_count, demands, rows)).total


def loops(height, width):
    ends = grid(height, width)
    return model_of(len(ends), [route(height * width, ends)])


def degree_rows(demand, low, high):
    stars = ([demand.graph.pairs[pair] for pair, _ in own] for own in demand.graph.wiring.around)
    return [(star, [1] * len(star), low, high) for star in stars]


def random_literals(chance, variable_count, length, constant_share):
    """Distinct while the variables last, so that a graph has many ways to be."""
    variables = chance.sample(range(1, variable_count + 1), variable_count)
    return [
        chance.choice([TRUE, TRUE, TRUE, FALSE])
        if chance.random() < constant_share
        else 2 * variables[place % variable_count] + (chance.random() < 0.3)
        for place in range(length)
    ]


def random_demand(chance, variable_count):
    size = chance.randint(2, 8)
    every = list(combinations(range(size), 2))
    ends = chance.sample(every, min(len(every), chance.randint(size - 1, 2 * size)))
    if chance.random() < 0.5:
        pairs = random_literals(chance, variable_count, len(ends), chance.choice([0, 0.2]))
        return route(size, ends, pairs, chance.choice([(), chance.choice(every)]))
    nodes = random_literals(chance, variable_count, size, chance.choice([0, 0.3, 1]))
    pairs = random_literals(chance, variable_count, len(ends), chance.choice([0, 0.5, 1]))
    return connected(nodes, ends, pairs)


def random_row(chance, variable_count, demands):
    own = random_literals(chance, variable_count, chance.randint(1, 7), 0.05)
    if demands and chance.random() < 0.4:  # these are the rows that a route may imply
        star = chance.choice(degree_rows(chance.choice(demands), 0, 0))[0]
        own = [literal ^ (chance.random() < 0.25) for literal in star] or own
    weights = [chance.randint(1, chance.choice([1, 1, 1, 6])) for _ in own]
    total = sum(weights)
    low = chance.randint(0, total // 2)
    bounds = [(1, total), (0, 1), (1, 1), (0, 2), (low, total), (low, chance.randint(low, total))]
    return own, weights, *chance.choice(bounds)


@pytest.mark.parametrize("seed", range(12))
def test_random_models_agree_with_brute_force(seed):
    chance, solvable = random.Random(seed), 0
    for _ in range(60):
        size = chance.randint(2, 11)
        demands = [random_demand(chance, size) for _ in range(chance.choice([0, 1, 1, 1, 2, 3]))]
        rows = [random_row(chance, size, demands) for _ in range(chance.randint(0, 4))]
        expected = brute_count(size, demands, rows)
        assert count(size, demands, rows) == expected, (size, demands, rows)
        solvable += expected > 0
    assert solvable >= 15


@pytest.mark.parametrize(
    ("side", "expected"),
    [(1, 0), (2, 1), (3, 13), (4, 213), (5, 9349), (6, 1222363), (8, 603841648931)],
)
def test_loops_on_a_square(side, expected):
    """OEIS A140517."""
    assert finished(loops(side, side)).total == expected


def test_a_count_of_two_limbs():
    """As Graphillion gives it."""
    assert finished(loops(12, 10)).total == 564_680_431_992_866_012_642_342


@pytest.mark.parametrize(
    ("side", "expected"),
    [(2, 2), (3, 12), (5, 8512), (7, 575780564), (10, 41044208702632496804)],
)
def test_paths_from_corner_to_corner(side, expected):
    """OEIS A007764."""
    ends = grid(side, side)
    assert count(len(ends), [route(side * side, ends, between=(0, side * side - 1))]) == expected


@pytest.mark.parametrize(
    ("side", "expected"),
    [(1, 1), (2, 13), (3, 218), (4, 11506), (5, 2301877), (6, 1732082741), (7, 4872949974666)],
)
def test_connected_sets_of_cells(side, expected):
    """OEIS A059525, which leaves out the empty set."""
    assert count(side * side, [connected(literals(side * side), grid(side, side))]) == expected + 1


def test_connected_sets_of_one_size_are_the_placements_of_the_polyominoes():
    """The 19 fixed tetrominoes are 2 bars, a square and 16 that span 2x3."""
    cells = literals(81)
    expected = 2 * 9 * 6 + 8 * 8 + 16 * 8 * 7
    assert count(81, [connected(cells, grid(9, 9))], [(cells, [1] * 81, 4, 4)]) == expected


def test_closed_knights_tours():
    """OEIS A001230."""
    tour = route(36, grid(6, 6, KNIGHT))
    assert count(80, [tour], degree_rows(tour, 2, 2)) == 9862


def test_loops_of_a_complete_graph():
    ends = list(combinations(range(9), 2))
    expected = sum(comb(9, length) * factorial(length - 1) // 2 for length in range(3, 10))
    assert count(len(ends), [route(9, ends)]) == expected


@pytest.mark.parametrize("copies", [2, 9, 20])
def test_keys_of_several_words(copies):
    """The same demands many times over take more bits, and mean no more."""
    ends = grid(4, 4)
    tour = route(16, ends)
    assert count(24, [tour] * copies) == 213
    assert count(16, [connected(literals(16), ends)] * copies) == 11507


def test_the_numbering_of_a_grid_does_not_decide_the_work():
    chance, names, ends = random.Random(1), list(range(7 * 20)), grid(7, 20)
    chance.shuffle(names)
    chance.shuffle(ends)
    shuffled = model_of(len(ends), [route(140, [(names[a], names[b]) for a, b in ends])])
    best, *others = map(finished, [loops(20, 7), loops(7, 20), shuffled])
    for run in others:
        assert run.total == best.total
        assert run.work < 1.3 * best.work


def test_only_the_rows_that_a_route_implies_are_dropped():
    tour = route(9, grid(3, 3))
    needed = degree_rows(tour, 0, 1)[4], degree_rows(tour, 2, 2)[1]
    implied = [*degree_rows(tour, 0, 2), (literals(12), [1] * 12, 1, 12), ([3, 4], [1, 1], 1, 2)]
    rules = Rules.of(tidy(model_of(12, [tour], [*needed, *implied])))
    assert [row[:4] for row in rules.rows] == list(needed)


def test_the_steps_and_the_outlook_are_the_same_every_time():
    def history():
        run, seen = PartitionRun(loops(9, 9)), []
        while not run.finished:
            run.step()
            seen.append((run.work, run.outlook()))
        return seen

    seen = history()
    assert seen == history()
    work, outlook = seen[-3]
    assert 0.2 < (work + outlook.work_left) / seen[-1][0] < 5


def test_it_gives_up_when_the_states_do_not_fit(monkeypatch):
    monkeypatch.setenv("PUZZLEC_MAX_MEMORY", "1")
    with pytest.raises(Unavailable, match="needs more than 1 MB"):
        finished(loops(14, 14))


def test_unless_counting_it_does_not_finish_on_a_model_with_solutions():
    run = PartitionRun(loops(3, 3), Goal.FIRST)
    while not run.is_of_no_use:
        run.step()
    assert not run.finished and run.total == 0


def test_what_it_cannot_count():
    model = loops(2, 2)
    assert can_count(model)
    assert not can_count(replace(model, hidden_count=1))
    assert not can_count(model_of(1, [None]))
    assert not can_count(replace(model, constraints=[replace(model.constraints[0], result=2)]))
