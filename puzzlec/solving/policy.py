"""Which methods join a race, when each starts, and what share of the work it gets.

Amounts of work are nominal seconds. Where the order of solutions shows, nothing here may depend on
the clock, the cache or the number of threads. A count is the same whoever wins, so it may.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TYPE_CHECKING, cast

from puzzlec.backends.cover.glance import is_plain_cover
from puzzlec.backends.cover.runs import FrontierRun
from puzzlec.backends.partitions.rules import can_count
from puzzlec.backends.solver import Goal, Outlook, Run
from puzzlec.basics.ragged import distinct
from puzzlec.compiler.flat.graphs import FlatGraph
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.solving.methods import (
    FRONTIER,
    GATES,
    GLANCE,
    PARTITIONS,
    RESTARTS,
    SAT,
    SEARCH,
    TESTING,
)
from puzzlec.solving.race import Entrant, Start

if TYPE_CHECKING:
    from puzzlec.backends.partitions.run import PartitionRun

_GLANCE_WORK = 0.004  # enough for the Soma cube, and far less than loading the kernels takes
_LARGEST_GLANCE = 8_000  # entries; beyond that, so little work reaches no cover
_HEAD_START = 0.03  # most searches end within this, and then nothing else need be set up
_FRONTIER_DELAY = 0.02  # less, as it is quick to set up
_SAT_LOADING = 1e-6  # for each entry of the model
_SAT_TRIAL = 0.015  # settles most logic puzzles, so that they need no kernel
_SAT_PATIENCE = 0.2  # proves most of the rest unique, at which the cover engine is seldom better
_SAT_WITHOUT_KERNELS = 0.7  # of a count; only one that takes longer is worth compiling them for
_DEAR_LOWERING = 1.0  # about the least that lowering takes, once it has proved dear
_COVER_SET_UP = 4e-6  # for each entry of a model that has many helpers
_PATIENT = 10.0  # a forecast below this is not worth hedging against
_HOPELESS = 600.0  # a longer forecast often means a tree that SAT can cut short
_UNREACHABLE = 1e5  # beyond it, a method that will probably run out of memory is the best hope
_TOO_MANY_FOR_SAT = 5e6  # solutions, as it slows with each
_LEAST_SHARE = 0.02  # keeps a method whose forecast may be wrong in the race
_WORK_A_GATE = 6e-5  # to make it, simplify it and load it
_GATES_SHARE = 0.5
_MOST_GATES = 300_000
_GATES_A_NODE = 12  # for each further constraint on a graph
_MANY_SOLUTIONS = 10  # a puzzle with more is no puzzle, and probably has too many to list
_PARTITIONS_SHARE = 10.0  # of such a count
_PARTITIONS_HEDGE = 0.25  # its share until then
_REFUTING_DELAY = 1.0  # a search that finds nothing for so long may have nothing to find
_NO_OUTLOOK = Outlook(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Traits:
    """What the policy knows of a model."""

    entries: int
    is_formula: bool  # it has cuts, a third negations, or no pieces and a third helpers
    is_packing: bool
    is_small_cover: bool
    is_projected: bool
    has_cuts: bool = False
    suits_partitions: bool = False

    @staticmethod
    def of(model: FlatModel) -> Traits:
        lengths, positive = model.counts.literals.lengths, model.counts.positive
        entries = int(lengths.sum())
        has_negations = 3 * lengths[~positive].sum() > entries
        helpers = model.variable_count - len(distinct(model.facts >> 1))
        has_helpers = not model.orders and 3 * helpers > model.variable_count
        return Traits(
            entries=entries,
            is_formula=bool(model.constraints or has_negations or has_helpers),
            is_packing=bool(model.orders),
            is_small_cover=entries <= _LARGEST_GLANCE and is_plain_cover(model),
            is_projected=model.is_projected,
            has_cuts=bool(model.constraints),
            suits_partitions=bool(model.constraints) and can_count(model),
        )


def decomposing_work(model: FlatModel) -> float:
    """To turn the constraints that have cuts into gates. Infinite if they would be too many."""
    uses = Counter(cast(FlatGraph, own.term.operands[0]).wiring for own in model.constraints)
    gates = 0
    for wiring, times in uses.items():
        if (order := wiring.removal_order(_MOST_GATES)) is None:
            return inf
        gates += sum(len(later) ** 2 for _, later in order) // 2
        gates += _GATES_A_NODE * wiring.node_count * (times - 1)
    return _WORK_A_GATE * gates if gates <= _MOST_GATES else inf


@dataclass(frozen=True)
class Situation:
    goal: Goal
    traits: Callable[[], Traits]  # lowers the rules, if that has not been done
    is_dear: bool = False  # lowering the rules may take longer than testing every packing
    is_narrowed: bool = False  # the query has conditions or a bound
    sat_has_a_record: bool = False  # it is one of a series, and SAT has been holding its own
    threads: int = 1  # of a count
    has_kernels: Callable[[], bool] = lambda: True  # for a count
    decomposing_work: Callable[[], float] = lambda: 0.0


def entrants(starts: Mapping[str, Start], situation: Situation) -> list[Entrant]:
    """Of the methods on offer, those that can help."""
    return _Policy(starts, situation).entrants


class _Policy:
    def __init__(self, starts: Mapping[str, Start], situation: Situation):
        self.situation, self.goal = situation, situation.goal
        self.partitions: Entrant | None = None
        if SEARCH not in starts:
            self.sat = Entrant(SAT, starts[SAT])
            self.entrants = [self.sat]
            self._enter_gates(starts[GATES])
            return
        self.search = Entrant(SEARCH, starts[SEARCH], self._search_share)
        self.frontier = Entrant(FRONTIER, starts[FRONTIER], self._frontier_share, _FRONTIER_DELAY)
        self.entrants = self._cover_entrants(starts)
        if SAT in starts:
            self._enter_sat(starts[SAT])
            self._enter_gates(starts[GATES])
        if PARTITIONS in starts and not situation.is_dear and situation.traits().suits_partitions:
            self._enter_partitions(starts[PARTITIONS])
        if TESTING in starts:
            self._enter_testing(starts[TESTING])
        if self._is_worth_a_glance():
            self._enter_glance(starts[GLANCE])

    def _cover_entrants(self, starts: Mapping[str, Start]) -> list[Entrant]:
        restarts = Entrant(RESTARTS, starts[RESTARTS], self._restart_share)
        if self.goal is Goal.FIRST:
            # Restarts find a solution sooner, but the others are quicker to rule one out.
            self.search.delay, self.frontier.delay = 2 * _HEAD_START, 10 * _HEAD_START
            return [restarts, self.search, self.frontier]
        if self.goal is Goal.LIST:
            restarts.delay = 2 * _HEAD_START
            return [self.search, restarts]
        return [self.search, self.frontier]

    def _put_first(self, entrant: Entrant, head_start: float) -> None:
        for other in self.entrants:
            other.delay += head_start
        self.entrants.insert(0, entrant)

    def _enter_sat(self, start: Start) -> None:
        self.sat = Entrant(SAT, start, self._sat_share)
        if self.situation.is_dear:
            self.sat.delay = _HEAD_START
            self.entrants.append(self.sat)
        elif head_start := self._sat_head_start():
            if self._suits_sat():
                self._hold_back(self._once_sat_falters)
            self._put_first(self.sat, head_start)
        else:  # it waits for about as long as it would take to load its clauses
            self.sat.delay = 2 * _HEAD_START + _SAT_LOADING * self.situation.traits().entries
            self.entrants.append(self.sat)

    def _suits_sat(self) -> bool:
        situation = self.situation
        is_logic_puzzle = self.goal is Goal.LIST and not situation.traits().is_packing
        return is_logic_puzzle and (situation.sat_has_a_record or not situation.is_narrowed)

    def _hold_back(self, until: Callable[[Start], Run | None]) -> None:
        for entrant in self.entrants:
            if entrant is not self.sat:
                entrant.start = partial(until, entrant.start)

    def _once_sat_falters(self, start: Start) -> Run | None:
        is_due = self.sat.work >= _SAT_PATIENCE or self.sat.total > _MANY_SOLUTIONS
        return start() if is_due else None

    def _has_cuts(self) -> bool:
        return not self.situation.is_dear and self.situation.traits().has_cuts

    def _enter_gates(self, start: Start) -> None:
        """Cuts are quick to set up, and gates can learn more. Other engines have only gates."""
        if not self._has_cuts():
            return
        if self.goal is not Goal.COUNT and not self.situation.traits().is_packing:
            self.entrants = [self.sat]
        self.entrants.append(Entrant(GATES, start, lambda: _GATES_SHARE, 3 * _HEAD_START))
        self._hold_back(self._once_gates_are_due)

    def _once_gates_are_due(self, start: Start) -> Run | None:
        """That is when cuts have taken as much work as making the gates will."""
        needed = self.situation.decomposing_work()
        outlook = self.partitions and self.partitions.run and self.partitions.run.outlook()
        if outlook and outlook.work_left < _PARTITIONS_SHARE * needed:
            return None
        return start() if self.sat.work >= needed else None

    def _enter_partitions(self, start: Start) -> None:
        """Unless counting, it can only show that there is no solution."""
        self.partitions = Entrant(PARTITIONS, start, self._partitions_share, _REFUTING_DELAY)
        self.entrants.append(self.partitions)
        if self.goal is Goal.COUNT:
            self.partitions.delay = self._sat_head_start()
            if self.situation.has_kernels():
                self.sat.share = self._sat_share_before_partitions

    def _sat_share_before_partitions(self) -> float:
        """Its head start is for puzzles with few solutions, and ends when it finds many."""
        if self.partitions and self.sat.total > _MANY_SOLUTIONS:
            self.partitions.delay, self.sat.share = 0.0, self._sat_share
        return self._sat_share()

    def _sat_head_start(self) -> float:
        situation, traits = self.situation, self.situation.traits()
        loading = _SAT_LOADING * traits.entries
        if traits.is_formula:
            usual = 3 * _HEAD_START + 2 * loading
        elif situation.sat_has_a_record:
            return _SAT_TRIAL + loading if loading < 3 * _HEAD_START else 0.0
        elif self.goal is not Goal.COUNT and not traits.is_packing and loading < _SAT_TRIAL:
            usual = _SAT_TRIAL + loading
        else:
            usual = 0.0
        if self.goal is Goal.COUNT and not situation.has_kernels():
            return max(usual, _SAT_WITHOUT_KERNELS)
        return usual

    def _enter_testing(self, start: Start) -> None:
        self.testing = Entrant(TESTING, start, self._testing_share)
        self._others_wait_for_testing = True
        if self.situation.is_dear:
            self._put_first(self.testing, _DEAR_LOWERING)
        elif (set_up := _COVER_SET_UP * self.situation.traits().entries) > 1:
            self._put_first(self.testing, set_up)
        else:
            self.testing.delay = self.search.delay + 3 * _HEAD_START
            self.entrants.append(self.testing)

    def _is_worth_a_glance(self) -> bool:
        situation = self.situation
        if self.goal is Goal.COUNT or situation.is_dear or situation.is_narrowed:
            return False
        return situation.traits().is_small_cover

    def _enter_glance(self, start: Start) -> None:
        glance: Entrant = Entrant(GLANCE, start, lambda: float(glance.work < _GLANCE_WORK))
        self._put_first(glance, _GLANCE_WORK)

    def _search_outlook(self) -> Outlook:
        """With the work that is left for each thread."""
        outlook = (self.search.run and self.search.run.outlook()) or _NO_OUTLOOK
        return outlook._replace(work_left=outlook.work_left / self.situation.threads)

    # The shares of the cover engine's methods add up to about 1.

    def _search_share(self) -> float:
        if self.goal is Goal.FIRST:
            return 0.4
        if self.goal is Goal.LIST:
            return 1.0
        return self.situation.threads * (1 - self._frontier_share() if self.frontier.run else 0.5)

    def _restart_share(self) -> float:
        if self.goal is Goal.FIRST:
            return 0.6
        if self.search.total:  # they only tide a listing over until the search itself yields
            return 0.0
        return 0.5 if self._search_outlook().work_left > _PATIENT else _LEAST_SHARE

    def _frontier_share(self) -> float:
        """It falls steeply as its own forecast nears that of the search."""
        if self.goal is Goal.COUNT and self.situation.traits().is_projected:
            return 0.0
        run, needed = self.frontier.run, _HEAD_START
        search_left = self._search_outlook().work_left
        if isinstance(run, FrontierRun):
            frontier = run.frontier
            if run.is_of_no_use or (frontier.hopeless and search_left < _UNREACHABLE):
                return 0.0
            needed = run.work * (1 + frontier.states_left / max(frontier.states, 1))
        share = 0.01 + 0.95 / (1 + 5 * needed / max(search_left, 1e-3)) ** 2
        return share if self.goal is Goal.COUNT else share / 3

    def _partitions_share(self) -> float:
        run = cast("PartitionRun | None", self.partitions and self.partitions.run)
        found = max(entrant.total for entrant in self.entrants)
        if self.goal is not Goal.COUNT and (found or (run and run.is_of_no_use)):
            return 0.0
        if found <= _MANY_SOLUTIONS:
            return 0.0 if run and run.is_hopeless else _PARTITIONS_HEDGE
        return _PARTITIONS_HEDGE if run and run.is_hopeless else _PARTITIONS_SHARE

    def _sat_share(self) -> float:
        if self.search.run is None and self.goal is not Goal.FIRST:
            return 1.0
        sat_rate = (self.sat.total + 1) / (self.sat.work + _HEAD_START)
        if self.search.total / (self.search.work + _HEAD_START) > 5 * sat_rate:
            return 0.0
        traits = self.situation.traits()
        if self.goal is Goal.FIRST or traits.is_projected:
            return 3.0 if traits.is_formula else 1.0
        outlook = self._search_outlook()
        if self.goal is Goal.COUNT and outlook.solutions > _TOO_MANY_FOR_SAT:
            return 0.0
        if traits.is_formula:
            return 3.0
        return 1.0 if outlook.work_left > _HOPELESS else 2 * _LEAST_SHARE

    def _testing_share(self) -> float:
        """Its forecast is good, so it gets most of the work if that is short and the best."""
        outlook = self.testing.run and self.testing.run.outlook()
        if not outlook:
            return 1.0
        if outlook.work_left > _HOPELESS and self._others_wait_for_testing:
            self._others_wait_for_testing = False  # a later delay is that of one that is not ready
            for other in self.entrants:
                other.delay = min(other.delay, self.testing.work + _HEAD_START)
        if self.goal is not Goal.COUNT and self._has_cuts():
            return 1.0  # many packings are often connected, however long the whole list is
        others_left = self._search_outlook().work_left if self.search.run else inf
        if outlook.work_left >= others_left:
            return _LEAST_SHARE
        return _LEAST_SHARE + 20 / (1 + outlook.work_left / _PATIENT) ** 2
