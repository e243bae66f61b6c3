"""The cover engine against brute force, on seeded random matrices with every kind of item."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import comb, factorial
from pathlib import Path
from random import Random

import numpy as np
import pytest

from puzzlec.backends.cover import work
from puzzlec.backends.cover.frontier.counter import Frontier
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.tables import tabulate
from puzzlec.backends.cover.native import loader
from puzzlec.backends.cover.search import planner, runner, search, workspace
from puzzlec.backends.cover.search.estimate import estimate
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.restarts import FirstCover, luby
from puzzlec.backends.cover.search.runner import Runner
from puzzlec.backends.cover.search.search import Search, Snapshot
from puzzlec.basics.ragged import Ints, Ragged, ints

Covers = Counter[frozenset[int]]


@dataclass(frozen=True)
class Item:
    entries: dict[int, tuple[int, int]]  # option: (weight, colour)
    low: int = 1
    high: int = 1
    deferred: bool = False

    def load(self, chosen: Iterable[int]) -> int:
        used = [self.entries[option] for option in chosen if option in self.entries]
        return sum(w for w, colour in used if not colour) + len({c for _, c in used if c})


def plain(options: Iterable[int], low: int = 1, high: int = 1) -> Item:
    return Item(dict.fromkeys(options, (1, 0)), low, high)


def matrix_of(option_count: int, items: Sequence[Item]) -> Matrix:
    entries = [item.entries[option] for item in items for option in sorted(item.entries)]
    return Matrix(
        option_count,
        Ragged.of([sorted(item.entries) for item in items]),
        ints(weight for weight, _ in entries),
        ints(colour for _, colour in entries),
        ints(item.low for item in items),
        ints(item.high for item in items),
        np.array([item.deferred for item in items], np.bool_),
    )


def brute_force(items: Sequence[Item]) -> Covers:
    """Every exact cover of the primary items, filtered by the meaning of all the items."""
    partial = [(frozenset[int](), frozenset[int]())]
    primaries = [frozenset(item.entries) for item in items if item.low == item.high == 1]
    for options in primaries:
        partial = [
            (chosen | {option}, dead.union(*(rivals for rivals in primaries if option in rivals)))
            for chosen, dead in partial
            for option in chosen & options or options - dead
        ]
    return Counter(
        chosen
        for chosen, _ in partial
        if all(item.low <= item.load(chosen) <= item.high for item in items)
    )


def random_side_item(random: Random, option_count: int) -> Item:
    options = random.sample(range(option_count), random.randint(0, min(option_count, 9)))
    kind = random.choice(["secondary", "coloured", "clause", "count", "weighted"])
    if kind == "secondary":
        return plain(options[:4], 0, 1)
    if kind == "coloured":
        colours = random.choice([[7], [0, 3], [1, 2], [0, 1, 1, 1, 2, 5, 9, 11]])
        return Item({option: (1, random.choice(colours)) for option in options}, 0, 1)
    if kind == "clause":
        return replace(plain(options, 1, max(len(options), 2)), deferred=random.random() < 0.2)
    weights = [1] if kind == "count" else [1, 2, 3, 7]
    low = random.choice([0, 0, 1, 2, 2, 3])
    high = max(low + random.choice([0, 1, 3, 6, 99]), 2 * (low == 1))
    return Item({option: (random.choice(weights), 0) for option in options}, low, high)


def random_items(random: Random) -> tuple[int, list[Item]]:
    primary_count, option_count = random.randint(1, 7), random.randint(1, 26)
    members: list[list[int]] = [[] for _ in range(primary_count)]
    for option in range(option_count):
        size = min(random.choice([1, 1, 1, 2, 3]), primary_count)
        for item in random.sample(range(primary_count), size):
            members[item].append(option)
    items = [replace(plain(options), deferred=random.random() < 0.2) for options in members]
    items += [random_side_item(random, option_count) for _ in range(random.randint(0, 4))]
    random.shuffle(items)
    return option_count, items


def random_symmetric(random: Random) -> tuple[int, list[Item], Ints]:
    """Options are sets of points, and a group moves the points. Some options are helpers."""
    size = random.choice([3, 4, 4, 6])
    turns = [[(p + k) % size for p in range(size)] for k in range(size)]
    moves = turns + [turn[::-1] for turn in turns] * random.randint(0, 1)
    # Two rings of points, and one that stays still.
    moves = [[*move, *(size + p for p in move), 2 * size] for move in moves]
    seeds = [random.sample(range(2 * size + 1), random.randint(1, 3)) for _ in range(4)]
    shapes = sorted({tuple(sorted(move[p] for p in seed)) for seed in seeds for move in moves})
    table = [[shapes.index(tuple(sorted(move[p] for p in s))) for s in shapes] for move in moves]
    members = [[o for o, s in enumerate(shapes) if p in s] for p in range(2 * size + 1)]
    optional = random.choice([[2 * size], range(size, 2 * size + 1), range(size)])
    for helper, point in enumerate(optional, len(shapes)):
        members[point].append(helper)
    items = [plain(options) for options in members]
    if random.random() < 0.6:
        side = random_side_item(random, len(shapes))
        for row in table:
            items.append(replace(side, entries={row[o]: e for o, e in side.entries.items()}))
    # An item that every cover satisfies leaves the covers symmetric, but not the items.
    items.append(plain(random.choice(members)[:3], 0, 1))
    symmetries = np.array([row + [-1] * len(optional) for row in table])
    return len(shapes) + len(optional), items, symmetries


def dominoes(width: int, height: int) -> Matrix:
    cells = np.arange(width * height).reshape(height, width)
    pairs = [(cells[:, :-1], cells[:, 1:]), (cells[:-1], cells[1:])]
    options = np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs])
    rows = Ragged.of_table(options).transposed(cells.size).lists()
    return matrix_of(len(options), [plain(row) for row in rows])


def queens(size: int) -> tuple[Matrix, Ints]:
    board = np.arange(size * size).reshape(size, size)
    items = [plain(line.tolist()) for line in [*board, *board.T]]
    for view, offset in product([board, board[::-1]], range(1 - size, size)):
        items.append(plain(view.diagonal(offset).tolist(), 0, 1))
    turned = [np.rot90(view, k).ravel() for view in (board, board.T) for k in range(4)]
    return matrix_of(board.size, items), np.array(turned)


def identity(matrix: Matrix) -> Ints:
    return np.arange(matrix.option_count)[None]


def as_covers(rows: Ragged) -> Covers:
    return Counter(map(frozenset, rows.lists()))


def finish(running: Search) -> Covers:
    covers = Covers()
    while not running.finished:
        covers += as_covers(running.step())
    return covers


def next_covers(running: Search | FirstCover) -> Ragged:
    covers = running.step()
    while not len(covers) and not running.finished:
        covers = running.step()
    return covers


def frontier_total(matrix: Matrix, orders: Sequence[Ints] = ()) -> int:
    frontier = Frontier(matrix, orders, 1 << 26)
    while not frontier.finished:
        assert not frontier.gave_up
        frontier.step()
    return frontier.total


def in_scraps(matrix: Matrix, random: Random, frame_limit: int, operations: int) -> Covers:
    """Lists the covers with constant pauses and splits, changing the method as it goes."""
    one = workspace.Workspace(tabulate(matrix))
    covers, parts, tally = Covers(), [Part()], Fraction()
    while parts:
        one.job.frame_limit = random.choice([frame_limit, frame_limit, 0])
        one.job.eagerness = random.choice([0, 32])
        one.job.exact_above = random.choice([0, 1 << 30])
        delays = ints(random.randrange(9) for _ in range(one.tables.demand_count))
        part = replace(parts.pop(), delays=random.choice([delays, ints()]))
        if random.random() < 0.1:
            one.prefer(ints(random.sample(range(matrix.option_count), matrix.option_count)))
        outcome = one.run(part, random.randrange(operations), True, random.choice([1, 3, 999]))
        covers.update(as_covers(outcome.covers))
        tally += outcome.tally
        if outcome.rest:
            cubes = [Part(cube) for cube in outcome.rest.cubes()]
            parts += random.choice([[outcome.rest], outcome.rest.halves() or cubes, cubes])
    assert tally == covers.total()
    return covers


@pytest.fixture
def eager_plans(monkeypatch: pytest.MonkeyPatch) -> None:
    """Makes the smallest search be shaved, broken, paused and shared like a long one."""
    monkeypatch.setattr(search, "TINY_WORK", 0)
    monkeypatch.setattr(planner, "NODE_EFFORT", 10**6)
    monkeypatch.setattr(planner, "CALL_EFFORT", 10**4)
    monkeypatch.setattr(planner, "LONGEST_CALL", 2000)
    monkeypatch.setattr(work, "LONGEST_STEP", 1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_every_method_agrees_with_brute_force(seed: int) -> None:
    random = Random(seed)
    for _ in range(100):
        option_count, items = random_items(random)
        matrix, expected = matrix_of(option_count, items), brute_force(items)
        assert finish(Search(matrix, identity(matrix), listing=True)) == expected
        assert in_scraps(matrix, random, 4096, 3000) == expected
        assert in_scraps(matrix, random, 0, 3000) == expected
        order = ints(random.sample(range(len(items)), random.randint(0, len(items))))
        assert frontier_total(matrix, [order]) == len(expected)
        first = FirstCover(matrix)
        found = as_covers(next_covers(first))
        assert first.finished and found <= expected and len(found) == bool(expected)


@pytest.mark.usefixtures("eager_plans")
def test_symmetry_breaking_loses_and_repeats_nothing() -> None:
    random, deepest = Random(0), 0
    for _ in range(120):
        option_count, items, symmetries = random_symmetric(random)
        matrix = matrix_of(option_count, items)
        helpers = set(np.flatnonzero(symmetries[0] < 0).tolist())
        expected = Counter(cover - helpers for cover in brute_force(items))
        orders = [ints(random.sample(range(len(items)), 4))]
        counting = Search(matrix, symmetries, jobs=random.randint(1, 3), orders=orders)
        counting.plan()
        planned = counting.snapshot()
        deepest = max([deepest, *(len(part.orbits) for part in planned.parts)])
        finish(counting)
        assert counting.total == len(expected)

        covers, snapshot = Covers(), planned
        for _ in range(6):
            listing = Search(matrix, symmetries, random.randint(1, 3), True, snapshot)
            covers += as_covers(listing.step())
            assert listing.total <= len(expected)
            snapshot = pickle.loads(pickle.dumps(listing.snapshot()))
        assert covers + finish(listing) == expected
        assert listing.total == len(expected)
    assert deepest >= 2


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 40])
def test_every_frame_width(words: int) -> None:
    random = Random(words)
    option_count, item_count = 64 * words - random.randrange(3), 14 + words // 2
    members: list[list[int]] = [[] for _ in range(item_count)]
    planted = 36  # options, in threes that each cover everything
    for item, first in product(range(item_count), range(0, planted, 3)):
        members[item].append(first + (item if item < 3 else random.randrange(3)))
    for option in range(planted, option_count):
        size = random.randint(item_count // 4 + (words > 2), item_count // 2)
        for item in random.sample(range(item_count), size):
            members[item].append(option)
    items = [plain(options) for options in members]
    some = [random.sample(range(option_count), option_count // 3) for _ in range(3)]
    items.append(plain(some[0], 1, option_count))
    items.append(Item({option: (1, random.randint(0, 2)) for option in some[1]}, 0, 1))
    items.append(Item({option: (random.randint(1, 3), 0) for option in some[2]}, 2, 5))
    for used in (items[:item_count], items):
        matrix = matrix_of(option_count, used)
        sparse = workspace.Workspace(tabulate(matrix))
        sparse.job.frame_limit = 0
        expected = as_covers(sparse.run(Part(), workspace.UNLIMITED, listing=True).covers)
        assert expected
        assert all(i.low <= i.load(cover) <= i.high for cover in expected for i in used)
        assert finish(Search(matrix, identity(matrix), listing=True)) == expected
        assert in_scraps(matrix, random, 4096, 20_000 * words) == expected


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_queens(jobs: int) -> None:
    """OEIS A000170."""
    matrix, symmetries = queens(12)
    running = Search(matrix, symmetries, jobs, listing=True)
    covers = finish(running)
    assert running.total == len(covers) == covers.total() == 14200
    assert running.progress == 1


def test_split_parts_add_up() -> None:
    matrix, symmetries = queens(11)
    running = Search(matrix, symmetries)
    running.plan()
    one = Runner.of(matrix, symmetries, listing=True)
    parts = one.split(running.snapshot().parts, 100)
    assert len(parts) >= 100
    results = [one.run([part], 60) for part in parts]
    assert not any(result.parts for result in results)
    assert sum(result.tally for result in results) == 2680
    covers = as_covers(Ragged.joined([result.covers for result in results]))
    assert len(covers) == covers.total() == 2680


def test_an_interrupted_step_has_no_effect(monkeypatch: pytest.MonkeyPatch) -> None:
    running = Search(*queens(11), jobs=2, listing=True)
    covers = as_covers(next_covers(running))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "unfold", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        while not running.finished:
            covers += as_covers(running.step())
    covers += finish(running)
    assert running.total == len(covers) == covers.total() == 2680


def test_a_matrix_too_large_for_any_frame() -> None:
    matrix = dominoes(120, 120)
    first = next_covers(FirstCover(matrix))
    listed = next_covers(Search(matrix, identity(matrix), listing=True))
    for cover in (first[0], listed[0]):
        assert (matrix.items.sums(np.isin(matrix.items.values, cover)) == 1).all()


def test_no_options() -> None:
    for items, count in [([], 1), ([plain([], 0, 1)], 1), ([plain([])], 0), ([plain([], 2, 3)], 0)]:
        matrix = matrix_of(0, items)
        running = Search(matrix, identity(matrix), listing=True)
        assert finish(running).total() == running.total == frontier_total(matrix) == count
        assert len(next_covers(FirstCover(matrix))) == count
        assert estimate(matrix, identity(matrix), 0).solutions == count


def test_frontier_counts_past_a_word() -> None:
    assert frontier_total(dominoes(8, 8)) == 12988816  # OEIS A004003
    assert frontier_total(dominoes(14, 14)) == 112202208776036178000000
    choices = [plain([2 * k, 2 * k + 1]) for k in range(300)]
    half = plain(range(0, 600, 2), 150, 150)
    assert frontier_total(matrix_of(600, [*choices, half])) == comb(300, 150)


def test_frontier_keys_of_several_words() -> None:
    pairs = [plain([k, 150 + k // 50]) for k in range(150)]
    board = np.arange(36).reshape(6, 6) + 153
    rooks = [plain(line.tolist()) for line in [*board, *board.T]]
    matrix = matrix_of(189, [*pairs[::50], *rooks, *pairs])
    assert frontier_total(matrix) == 8 * factorial(6)


def test_frontier_gives_up_within_its_memory() -> None:
    frontier = Frontier(dominoes(16, 16), [], 50_000)
    while not (frontier.gave_up or frontier.finished):
        frontier.step()
    assert frontier.gave_up and not frontier.finished


def test_probes_are_unbiased() -> None:
    matrix, _ = queens(9)
    for frame_limit in (0, 4096):
        one = workspace.Workspace(tabulate(matrix))
        one.job.frame_limit = frame_limit
        sample, outcome = one.probe(Part(), 1 << 27), one.run(Part(), workspace.UNLIMITED)
        assert sample.solutions == pytest.approx(352, rel=0.15)
        assert sample.nodes == pytest.approx(outcome.nodes, rel=0.15)


def test_restarts_are_complete() -> None:
    assert [luby(index) for index in range(1, 16)] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
    odd = FirstCover(dominoes(7, 7))
    assert not len(next_covers(odd)) and odd.finished


def test_a_warm_start_does_not_import_numba() -> None:
    loader.load()
    program = (
        "import sys\n"
        "from puzzlec.backends.cover import engine\n"
        "from puzzlec.backends.cover.native import loader\n"
        "loader.load()\n"
        "assert loader.is_compiled() and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_processor_without_wide_vectors() -> None:
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "frame_width or brute_force"]
    subprocess.run(command, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)


def test_a_damaged_or_missing_cache_is_not_used(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PUZZLEC_CACHE", str(tmp_path))
    loader.store(b"code")
    assert loader._cached_code() == b"code"
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-1])
    assert loader._cached_code() is None
    monkeypatch.setenv("PUZZLEC_CACHE", str(stored / "not a folder"))
    loader.store(b"code")
    assert loader._cached_code() is None


@pytest.mark.parametrize(
    "part",
    [
        Part(ints([16])),
        Part(ints([~16])),
        Part(path=ints([1])),
        Part(path=ints([~1]), rivals=ints([1])),
        Part(ints([1]), orbits=((2, 1),)),
    ],
)
def test_a_foreign_part_is_refused(part: Part) -> None:
    with pytest.raises(ValueError, match="does not belong"):
        Search(*queens(4), snapshot=Snapshot(Fraction(), [part]))
