"""The SAT engine: CNF, solved by CaDiCaL through PySAT."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property

import numpy as np

from puzzlec.backends.cnf.formula import formula_of, signed
from puzzlec.backends.protocol import NOTHING, Backend, Goal, Options, Run, Task
from puzzlec.backends.sat import session
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ragged, without
from puzzlec.compiler.flat.model import FlatModel

# CaDiCaL cannot be interrupted. On a larger formula its calls get long, so it is given a process
# of its own, which can be killed.
_MOST_CLAUSES_IN_PROCESS = 250_000

_LONGEST_UNATTENDED = 2.0  # seconds; after each slice it would notice that the caller has died

Reply = tuple[list[list[int]], bool]


def _problem(model: FlatModel) -> session.Problem:
    clauses, counts = formula_of(model, Options()).clauses, model.counts
    is_shown = np.zeros(model.variable_count + 1, np.bool_)
    is_shown[model.facts >> 1] = True
    is_shown[0] = False
    all_shown = counts.literals.sums(~is_shown[counts.literals.values >> 1]) == 0
    choices = counts.where(counts.exclusive & counts.positive & (counts.low == 1) & all_shown)
    return session.Problem(
        signed(clauses.values).tobytes(),
        clauses.starts.tobytes(),
        np.flatnonzero(is_shown).tolist(),
        set((without(choices.literals.values, model.facts ^ 1) >> 1).tolist()),
    )


class SatRun:
    """All calls go through one other thread, where PySAT leaves Ctrl-C alone."""

    def __init__(self, task: Task, apart: bool = False) -> None:
        self.goal = task.goal
        self.finished = False
        self.total = 0
        self._problem = _problem(task.model)
        self._thread = ThreadPoolExecutor(1)
        self._pending: Future[Reply] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        if apart or len(self._problem.starts) // 8 > _MOST_CLAUSES_IN_PROCESS:
            command = [sys.executable, "-P", session.__file__]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, start_new_session=True
            )

    @cached_property
    def _step(self) -> Callable[[float], Reply]:
        if self._process is None:
            return session.Session(self._problem).step
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        pickle.dump(tuple(self._problem), requests)

        def step(seconds: float) -> Reply:
            pickle.dump(seconds, requests)
            requests.flush()
            reply: Reply = pickle.load(replies)
            return reply

        return step

    def advance(self, seconds: float) -> Ragged:
        return self._await(seconds, patience=seconds + 0.1)

    def _await(self, seconds: float, patience: float) -> Ragged:
        """Starts a slice unless one is under way, and waits a while for its end."""
        self._pending = self._pending or self._thread.submit(lambda: self._step(seconds))
        if not wait([self._pending], patience).done:
            return NOTHING
        try:
            (models, self.finished), self._pending = self._pending.result(), None
        except (EOFError, OSError):
            raise error("the SAT solver's process died; it may have run out of memory") from None
        self.total += len(models)
        self.finished |= self.goal is Goal.FIRST and self.total > 0
        if self.goal is Goal.COUNT:
            return NOTHING
        values = Ragged.of(models)
        return values.holding(2 * np.abs(values.values) + (values.values < 0))

    def close(self) -> None:
        if self._process:
            self._process.kill()
        self._thread.shutdown()
        if self._process:
            with suppress(OSError, ValueError):
                self._process.communicate()


class BackgroundSatRun(SatRun):
    """Works on in its own process while the caller does something else."""

    def __init__(self, task: Task) -> None:
        super().__init__(task, apart=True)

    def advance(self, seconds: float) -> Ragged:
        return self._await(_LONGEST_UNATTENDED, patience=0)


class SatEngine(Backend):
    def start(self, task: Task) -> Run:
        return SatRun(task)
