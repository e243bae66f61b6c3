"""Gives each puzzle of a sample to both sides, and judges the two attempts."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from bench.pencil.attempts import Attempt
from bench.pencil.dataset import Published, Sample
from bench.pencil.genres import GENRES
from bench.pencil.sides import Noqx, Ours, Side
from bench.pencil.worker import Worker


@dataclass(frozen=True)
class Trial:
    puzzle: Published
    is_large: bool
    ours: Attempt
    noqx: Attempt | None  # None if it was not asked

    @property
    def difference(self) -> str | None:
        ours, noqx = self.ours, self.noqx
        if ours.is_finished and noqx and noqx.is_finished and ours.verdict != noqx.verdict:
            return f"our verdict is {ours.verdict}, but noqx's is {noqx.verdict}"
        if ours.verdict == "none":
            return "we find no solution, but one is published"
        if ours.verdict == "unique" and not ours.is_as_published:
            return "our only solution is not the published answer"
        return None

    @property
    def ratio(self) -> float | None:
        """noqx's time over ours. If just one side timed out, the limit stands in for its time."""
        ours, noqx = self.ours, self.noqx
        if noqx is None or noqx.seconds is None or ours.seconds is None or self.difference:
            return None
        return noqx.seconds / ours.seconds if ours.is_finished or noqx.is_finished else None

    def errors(self) -> list[str]:
        attempts = {"puzzlec": self.ours, "noqx": self.noqx}
        found = [
            f"{name} failed: {attempt.note}"
            for name, attempt in attempts.items()
            if attempt and attempt.verdict == "failed"
        ]
        return [f"{self.puzzle}: {error}" for error in [*found, self.difference] if error]


def run(sample: Sample, noqx: Path | None, limit: float) -> Iterator[Trial]:
    """The sides take turns, so that a busy spell of the machine falls on both."""
    with ExitStack() as stack:

        def worker(side: Side) -> Worker:
            return stack.enter_context(closing(Worker(side, sample.warm_up)))

        ours, solvers = worker(Ours()), GENRES[sample.warm_up.genre].noqx
        rivals = [worker(Noqx(noqx, solver)) for solver in solvers] if noqx else []
        for is_large, puzzles in (False, sample.small), (True, sample.large):
            for puzzle in puzzles:
                own = ours.attempt(puzzle, limit)
                yield Trial(puzzle, is_large, own, _fastest(rivals, puzzle, limit))


def _fastest(workers: Sequence[Worker], puzzle: Published, limit: float) -> Attempt | None:
    best = None
    for worker in workers:
        attempt = worker.attempt(puzzle, limit)
        if attempt.verdict == "failed":
            return attempt
        if attempt.is_finished and attempt.seconds:
            best, limit = attempt, attempt.seconds  # the next is of interest only if it is faster
        elif best is None or best.verdict == "refused":
            best = attempt
    return best
