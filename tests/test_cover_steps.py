"""The cover engine's steps can be replayed: neither threads nor timing show in them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from random import Random

import pytest
from test_cover_engine import as_covers, dominoes, finish, identity, next_covers, queens

from puzzlec.backends.cover import work
from puzzlec.backends.cover.frontier.counter import Frontier
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.parallel.pipeline import Pipeline
from puzzlec.backends.cover.search import restarts
from puzzlec.backends.cover.search.estimate import estimate
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.restarts import FirstCover
from puzzlec.backends.cover.search.runner import Runner
from puzzlec.backends.cover.search.search import Search
from puzzlec.basics.ragged import ints


def trace(running: Search | FirstCover, between: Callable[[], object] = lambda: None) -> list:
    """All that a caller can see of each step."""
    steps = []
    while not running.finished:
        covers = running.step()
        progress = running.progress if isinstance(running, Search) else None
        steps.append((covers.values.tobytes(), len(covers), running.work, running.nodes, progress))
        between()
    return steps


def search_threads() -> set[threading.Thread]:
    return {thread for thread in threading.enumerate() if thread.name.startswith("puzzlec-search")}


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_listing_is_the_same_on_any_number_of_threads(symmetric: bool) -> None:
    matrix, symmetries = queens(13)
    symmetries = symmetries if symmetric else identity(matrix)
    alone = trace(Search(matrix, symmetries, 1, listing=True))
    assert sum(count for _, count, *_ in alone) == 73712  # OEIS A000170
    assert len(alone) > 10
    for jobs in (1, 2, 5):
        assert trace(Search(matrix, symmetries, jobs, listing=True)) == alone
    other = Search(*queens(16), jobs=2)
    assert trace(Search(matrix, symmetries, 2, listing=True), other.step) == alone
    other.close()


@pytest.mark.parametrize("matrix", [queens(40)[0], dominoes(7, 7)], ids=["found", "none"])
def test_restarts_are_the_same_on_any_number_of_threads(
    matrix: Matrix, monkeypatch: pytest.MonkeyPatch
) -> None:
    # Short attempts in shorter tasks, so that many are under way at once.
    monkeypatch.setattr(restarts, "SHORTEST_ATTEMPT", 20_000 - 200 * len(matrix.items.values))
    monkeypatch.setattr(work, "LONGEST_STEP", 2e-5)
    for seed in range(3):
        alone = trace(FirstCover(matrix, seed))
        assert len(alone) > 3
        for jobs in (2, 5):
            assert trace(FirstCover(matrix, seed, jobs=jobs)) == alone


def test_a_count_repeats_its_steps() -> None:
    first, second = (trace(Search(*queens(14), jobs=3)) for _ in range(2))
    assert first == second


def test_a_task_does_not_depend_on_what_its_workspace_did_before() -> None:
    matrix = dominoes(10, 10)
    fresh, used = (Runner.of(matrix, identity(matrix), listing=True) for _ in range(2))
    tuning = fresh.workspace.tuning()
    used.run([Part(ints([3]))], 0.01)
    one, other = (runner.call(Part(), 0.001, tuning) for runner in (fresh, used))
    assert (one.nodes, one.work) == (other.nodes, other.work)
    assert one.covers.lists() == other.covers.lists()


def test_steps_start_short_and_stay_bounded() -> None:
    methods = [Search(*queens(17)), Frontier(dominoes(20, 20), [], 1 << 28)]
    for method in [*methods, FirstCover(dominoes(13, 13))]:
        lengths = []
        while method.work < 0.3:
            before = method.work
            method.step()
            lengths.append(method.work - before)
        assert lengths[0] < 0.01  # the planner's probes are not cut short
        assert min(lengths) > 0
        assert 0.02 < max(lengths) < 0.06


def test_the_first_cover_of_a_listing_does_not_wait_for_others() -> None:
    running = Search(*queens(20), jobs=5, listing=True)
    assert 1 <= len(next_covers(running)) <= 8  # one cover and its images
    assert running.work < 0.25
    running.close()


@pytest.mark.parametrize("jobs", [1, 3])
def test_threads_run_only_when_asked_for_and_until_closed(jobs: int) -> None:
    before = search_threads()
    for running in (Search(*queens(17), jobs), FirstCover(dominoes(13, 13), jobs=jobs)):
        while running.work < 0.2:
            running.step()
        assert bool(search_threads() - before) == (jobs > 1)
        running.close()
        assert not search_threads() - before


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_snapshot_holds_just_the_covers_not_yet_listed(jobs: int) -> None:
    matrix, symmetries = queens(11)
    running = Search(matrix, symmetries, jobs, listing=True)
    listed = as_covers(running.step())
    while not running.finished:
        resumed = Search(matrix, symmetries, 1, True, running.snapshot())
        covers = listed + finish(resumed)
        assert resumed.total == len(covers) == covers.total() == 2680
        listed += as_covers(running.step())
    assert len(listed) == listed.total() == 2680


def test_interrupts_while_waiting_for_threads_lose_nothing(monkeypatch: pytest.MonkeyPatch) -> None:
    random, take, interrupts = Random(0), Pipeline.take, 0

    def interrupted_take(pipeline: Pipeline) -> object:
        result = take(pipeline)
        if len(pipeline) and random.random() < 0.2:
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(Pipeline, "take", interrupted_take)
    running = Search(*queens(15), jobs=3)
    while not running.finished:
        before = running.snapshot()
        try:
            running.step()
        except KeyboardInterrupt:
            interrupts += 1
            assert running.snapshot() == before
    assert interrupts and running.total == 2279184


def test_an_estimate_repeats_and_foresees_the_work() -> None:
    first, second = (estimate(*queens(14), 0.1) for _ in range(2))
    assert replace(first, seconds=0, seconds_error=0) == replace(second, seconds=0, seconds_error=0)
    running = Search(*queens(14))
    finish(running)
    assert first.solutions == pytest.approx(running.total, rel=0.2)
    assert running.work / 2 < first.work < 2 * running.work
