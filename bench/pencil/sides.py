"""The work that is timed: from the clues to a verdict, by looking for two solutions."""

import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import puzzlec
from bench.pencil.answers import our_answer
from bench.pencil.attempts import BY_COUNT, Attempt, timed
from bench.pencil.dataset import Published
from bench.pencil.specs import spec_of
from bench.workers.api import start_up

_NO_LIMIT = 10**6  # seconds; the worker is stopped from outside, which also ends grounding


@dataclass(frozen=True)
class Ours:
    def start(self) -> None:
        start_up(searches=True)

    def attempt(self, puzzle: Published) -> Attempt:
        spec = spec_of(puzzle.genre, puzzle.clues)
        found, seconds = timed(lambda: list(islice(puzzlec.loads(spec).solutions(jobs=1), 2)))
        is_as_published = bool(found) and our_answer(found[0]) == puzzle.answer
        return Attempt(BY_COUNT[len(found)], seconds, is_as_published)


@dataclass(frozen=True)
class Noqx:
    """One solver in a clone of T0nyX1ang/noqx, with noqx's own clingo settings."""

    folder: Path
    solver: str

    def start(self) -> None:
        sys.path.insert(0, str(self.folder))
        from noqx.clingo import Config
        from noqx.manager import load_solver

        Config.max_solutions_to_find, Config.parallel_threads = 2, 1
        Config.time_limit = _NO_LIMIT
        load_solver("solver", self.solver)

    def attempt(self, puzzle: Published) -> Attempt:
        from noqx.clingo import ClingoSolver
        from noqx.manager import modules

        from bench.pencil.noqx_boards import board_of

        solver = modules[self.solver]
        board = board_of(puzzle.genre, puzzle.clues, solver.parameters)

        def count() -> int:
            clingo = ClingoSolver()
            clingo.solve(solver.solve(board))
            return len(clingo.solution())

        try:
            found, seconds = timed(count)
        except ValueError as reason:  # how noqx turns down a board, such as a 16x16 Sudoku
            return Attempt("refused", note=str(reason))
        return Attempt(BY_COUNT[found], seconds)


Side = Ours | Noqx
