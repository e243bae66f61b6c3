"""Lists a formula's models with CaDiCaL, a slice of time after another.

Run as a script, it serves one session over its standard streams. It imports nothing else of
puzzlec, so that it starts quickly.
"""

from __future__ import annotations

import pickle
import sys
from array import array
from itertools import pairwise
from time import perf_counter
from typing import NamedTuple

_LONGEST_CALL = 0.1  # the solver holds the GIL, so this bounds the wait after Ctrl-C
_LARGEST_BATCH = 1000


class Problem(NamedTuple):
    literals: bytes  # signed, as 64-bit integers
    starts: bytes  # of each clause, and the end
    shown: list[int]  # the variables that make a solution
    implied_false: set[int]  # those whose falsity is no fact, and follows from the true ones


class Session:
    def __init__(self, problem: Problem) -> None:
        from pysat.solvers import Cadical195

        literals, starts, self.shown, self.implied_false = problem
        self.solver = Cadical195()
        flat, add = array("q", literals).tolist(), self.solver.add_clause
        for start, end in pairwise(array("q", starts)):
            add(flat[start:end])
        if self.shown:  # a model stops at the last variable that the solver has seen
            add([self.shown[-1], -self.shown[-1]])
        self.conflicts = 100
        self.found = 0

    def step(self, seconds: float) -> tuple[list[list[int]], bool]:
        """New models, and whether there are no more. The first few are handed over at once."""
        deadline, models = perf_counter() + seconds, list[list[int]]()
        batch = min(_LARGEST_BATCH, 1 + self.found)
        while len(models) < batch:
            started = perf_counter()
            self.solver.conf_budget(self.conflicts)
            verdict = self.solver.solve_limited()
            if verdict is False:
                return models, True
            if verdict:
                values = self.solver.get_model()
                model = [
                    v for n in self.shown if (v := values[n - 1]) > 0 or n not in self.implied_false
                ]
                models.append(model)
                self.found += 1
                if not model:
                    return models, True
                self.solver.add_clause([-value for value in model])
            else:
                growth = min(2.0, min(seconds, _LONGEST_CALL) / (perf_counter() - started))
                self.conflicts = max(50, int(self.conflicts * growth))
            if perf_counter() >= deadline:
                break
        return models, False


def _serve() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    try:
        session = Session(pickle.load(requests))
        while True:
            pickle.dump(session.step(pickle.load(requests)), replies)
            replies.flush()
    except (EOFError, BrokenPipeError):
        pass


if __name__ == "__main__":
    _serve()
