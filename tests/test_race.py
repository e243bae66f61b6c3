"""The race and its policy, with methods whose work is made up and a clock that runs wild."""

from itertools import count
from random import Random

import pytest

from puzzlec.backends.solver import NOTHING, Goal, Outlook, Run, Unavailable
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.ragged import Ragged
from puzzlec.solving import policy, race
from puzzlec.solving.methods import GOALS_OF_METHOD, SAT, SEARCH, TESTING
from puzzlec.solving.race import Entrant, Race


class Scripted(Run):
    """Each step is a thousandth of a unit of work, and gives the next solution if there is one."""

    def __init__(self, steps=10**9, solutions=(), forecast=None):
        self.steps, self.solutions, self.forecast = steps, list(solutions), forecast
        self.taken, self.is_closed = 0, False

    def step(self):
        self.taken += 1
        self.work, self.finished = self.taken / 1000, self.taken >= self.steps
        if not self.solutions:
            return NOTHING
        self.total += 1
        return Ragged.of([[self.solutions.pop(0)]])

    def outlook(self):
        return self.forecast

    def close(self):
        self.is_closed = True


def entrant(run, share=1.0, delay=0.0):
    return Entrant("scripted", lambda: run, lambda: share, delay)


def run_out(contest, most_work=100):
    found = []
    while not contest.finished and contest.work < most_work:
        found += contest.step().values.tolist()
    contest.close()
    return found


def test_work_follows_the_shares():
    slow, fast = Scripted(), Scripted(steps=9000)
    run_out(Race([entrant(slow, 1), entrant(fast, 3)]))
    assert fast.finished and slow.work == pytest.approx(3, abs=0.3)
    assert slow.is_closed and fast.is_closed


def test_a_delayed_method_never_starts_if_the_first_is_quick():
    late = Entrant("late", pytest.fail, delay=0.1)
    assert run_out(Race([entrant(Scripted(50, [7])), late])) == [7]


def test_a_share_of_nothing_drops_a_method_and_ends_the_others_wait():
    dropped, other = Scripted(), Scripted(steps=5)
    first = Entrant("brief", lambda: dropped, lambda: float(dropped.work < 0.004))
    run_out(Race([first, entrant(other, delay=50)]))
    assert dropped.work <= 0.006 and dropped.is_closed and other.finished


def test_the_clock_changes_nothing(monkeypatch):
    def listing(seed):
        chance, ticks = Random(seed), count()
        monkeypatch.setattr(race, "perf_counter", lambda: next(ticks) * chance.uniform(0, 1000))
        runs = [Scripted(300, range(300)), Scripted(300, reversed(range(300)))]
        return run_out(Race([entrant(runs[0], 2), entrant(runs[1])], tuple))

    assert listing(1) == listing(2) != sorted(listing(1))
    assert sorted(listing(1)) == list(range(300))


def test_a_long_listing_keeps_one_method_and_still_repeats_nothing(monkeypatch):
    monkeypatch.setattr(race, "MOST_REMEMBERED", 40)
    forwards, backwards = Scripted(300, range(300)), Scripted(300, reversed(range(300)))
    found = run_out(Race([entrant(forwards, 2), entrant(backwards)], tuple))
    assert sorted(found) == list(range(300)) and 0 < backwards.total < 40


def test_a_method_that_cannot_run_is_left_out_unless_it_is_the_last():
    def broken():
        raise Unavailable(Diagnostic("no kernels"))

    said = []
    assert run_out(Race([Entrant("a", broken), entrant(Scripted(3, [1]))], warn=said.append)) == [1]
    assert said == ["warning: no kernels"]
    with pytest.raises(Unavailable):
        run_out(Race([Entrant("a", broken), Entrant("b", broken)]))


def test_a_method_that_is_not_ready_is_asked_again():
    answers = iter([None, None, quick := Scripted(steps=1)])
    run_out(Race([Entrant("a", lambda: next(answers)), entrant(other := Scripted())]))
    assert quick.finished and other.work > 0.09


PACKING = policy.Traits(50_000, False, True, False, False)
FORMULA = policy.Traits(50_000, True, False, False, False)


def raced(goal, traits, most_work=5, **situation):
    runs = {name: Scripted() for name in GOALS_OF_METHOD if name != TESTING}
    runs[SEARCH].forecast = situation.pop("forecast", Outlook(0.1, 20.0, 1000.0))
    starts = {name: (lambda run=run: run) for name, run in runs.items()}
    entrants = policy.entrants(starts, policy.Situation(goal, lambda: traits, **situation))
    run_out(Race(entrants), most_work)
    return {name: run.work for name, run in runs.items() if run.work}


def test_a_formula_goes_first_and_mostly_to_sat():
    assert list(raced(Goal.FIRST, FORMULA, most_work=0.1)) == [SAT]
    assert raced(Goal.FIRST, FORMULA)[SAT] > 3


def test_sat_gets_little_of_a_packings_count_and_none_of_a_large_one():
    assert 0 < raced(Goal.COUNT, PACKING)[SAT] < 0.4
    assert SAT not in raced(Goal.COUNT, PACKING, forecast=Outlook(0.1, 20.0, 1e9))
    assert raced(Goal.COUNT, PACKING, forecast=Outlook(0.0, 1e6, 10.0))[SAT] > 1


@pytest.mark.parametrize("goal", [Goal.FIRST, Goal.LIST])
def test_the_cache_has_no_say_where_order_shows(goal):
    assert raced(goal, PACKING, has_kernels=pytest.fail) == raced(goal, PACKING)
