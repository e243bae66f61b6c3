"""One CaDiCaL instance, fed clauses and asked for solutions. Literals are signed, as in DIMACS.

It may run in a process of its own, so it imports nothing else of puzzlec unless it is given cuts.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import pysolvers
from pysat.solvers import Cadical195

# Nominal seconds, fitted to packings and to formulas of a few thousand variables.
_PROPAGATION, _CONFLICT, _CALL, _FACT = 7e-8, 3e-6, 2e-5, 8e-8
_CACHED_LITERALS = 400_000  # in a larger formula, each propagation waits longer for memory

# Gives the clauses that rule a proposed solution out, and the work that it took to find them.
Cuts = Callable[[set[int]], tuple[list[list[int]], float]]


class Request(NamedTuple):
    assumptions: Sequence[int]
    conflicts: int  # after so many without a solution, it gives up for now
    most: int  # solutions
    work: float  # after so much on proposals that were cut off, it gives up for now
    guard: int  # the variable that switches this query's blocking clauses on, or 0 for none


class Reply(NamedTuple):
    solutions: list[list[int]]  # the true facts of each
    core: list[int] | None  # once there are no more: the assumptions that show it
    work: float
    is_out_of_conflicts: bool


class Cadical:
    def __init__(self) -> None:
        self._solver = Cadical195()
        self._facts: Sequence[tuple[int, int]] = ()
        self._blocking: Sequence[int] = ()
        self._cuts: Cuts = lambda proposal: ([], 0.0)
        self._size = self._propagations = self._conflicts = 0

    def name_facts(self, literals: Sequence[int], blocking: Sequence[int]) -> None:
        """Two solutions are the same if the same literals of `blocking` are true in both."""
        self._facts, self._blocking = list(enumerate(literals)), blocking
        last = max(map(abs, literals), default=1)
        self._solver.add_clause([last, -last])  # a model stops at the last variable seen

    def add(self, literals: bytes, starts: bytes) -> None:
        """Both hold 64-bit integers: the clauses end to end, and where each begins and ends."""
        flat = array("q", literals).tolist()
        add_clause = partial(pysolvers.cadical195_add_cl, self._solver.cadical)
        self._size += len(flat)
        for start, end in pairwise(array("q", starts)):
            add_clause(flat[start:end])

    def cut_with(self, cuts: Cuts) -> None:
        self._cuts = cuts

    def fix(self, literal: int) -> None:
        self._solver.add_clause([literal])

    def solve(self, request: Request) -> Reply:
        solver, assumptions = self._solver, list(request.assumptions)
        solutions: list[list[int]] = []
        core, work, verdict = None, 0.0, 0
        while len(solutions) < request.most:
            solver.conf_budget(request.conflicts)
            # PySAT's own method would take over Ctrl-C, and leave the solver unusable after it.
            verdict = pysolvers.cadical195_solve_lim(solver.cadical, assumptions, 0)
            work += _CALL
            if verdict < 0:
                core = pysolvers.cadical195_core(solver.cadical, assumptions) or []
            if verdict <= 0:
                break
            true = set(pysolvers.cadical195_model(solver.cadical))
            cuts, cutting_work = self._cuts(true)
            work += cutting_work + _FACT * len(true)
            if cuts:
                solver.append_formula(cuts)
                work += self._new_effort()
                if work > request.work:
                    break
                continue
            solutions.append([fact for fact, literal in self._facts if literal in true])
            if request.guard:
                unlike = [-literal for literal in self._blocking if literal in true]
                solver.add_clause([-request.guard, *unlike])
        return Reply(solutions, core, work + self._new_effort(), verdict == 0)

    def _new_effort(self) -> float:
        counters: dict[str, int] = self._solver.accum_stats()
        propagations = counters["propagations"] - self._propagations
        conflicts = counters["conflicts"] - self._conflicts
        self._propagations, self._conflicts = counters["propagations"], counters["conflicts"]
        slowness = sqrt(max(1.0, self._size / _CACHED_LITERALS))
        return slowness * (_PROPAGATION * propagations + _CONFLICT * conflicts)
