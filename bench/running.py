"""Runs contenders in fresh processes, and keeps the best of their times."""

import json
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import devnull, environ
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.results import Answer, Clock, Outcome, Result

CHECKOUT = Path(__file__).parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))
_LAUNCHER = [sys.executable, "-I", "-S", str(CHECKOUT / "bench/workers/launcher.py")]
_WORKER_START_UP_LIMIT = 120.0


class Unfinished(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def failure(note: str) -> Unfinished:
    return Unfinished(Outcome("failed", note=note))


def not_run(note: str) -> Unfinished:
    return Unfinished(Outcome("not run", note=note))


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int
    stdout: str
    stderr: str

    def outcome(self, answer: Answer, search: float | None = None) -> Outcome:
        return Outcome("done", search, self.seconds, self.peak_bytes, answer)


@dataclass(frozen=True)
class Bench:
    """Where one row runs."""

    folder: Path
    binaries: Mapping[str, Path]
    limit: float
    expected: Answer  # contenders add to it when they are given a changed puzzle

    def binary(self, name: str) -> Path:
        if name not in self.binaries:
            raise not_run(f"no {name} binary was given")
        return self.binaries[name]

    def run(
        self,
        command: Sequence[str | Path],
        stdin: Path | None = None,
        exits: Collection[int] = (0,),
        environment: Mapping[str, str] | None = None,
        limit: float | None = None,
    ) -> Finished:
        costs, out, err = (self.folder / name for name in ("costs", "stdout", "stderr"))
        with open(stdin or devnull) as source, out.open("w") as stdout, err.open("w") as stderr:
            subprocess.run(
                [*_LAUNCHER, costs, str(limit or self.limit), *command],
                stdin=source,
                stdout=stdout,
                stderr=stderr,
                cwd=CHECKOUT,
                env={**environ, **(environment or {})},
                check=True,
            )
        code, seconds, peak_bytes = costs.read_text().split()
        output, messages = (path.read_text(errors="replace") for path in (out, err))
        if int(code) == -signal.SIGALRM:
            raise Unfinished(Outcome("timeout", self.limit, self.limit, int(peak_bytes)))
        if int(code) not in exits:
            raise failure(f"exit code {code}: {messages.strip()[-400:]}")
        return Finished(float(seconds), int(peak_bytes), output, messages)

    def worker(self, name: str, **request: object) -> Outcome:
        argument = json.dumps({"limit": self.limit, **request}, default=str)
        command = [sys.executable, "-m", f"bench.workers.{name}", argument]
        finished = self.run(command, limit=_WORKER_START_UP_LIMIT)
        return replace(finished.outcome({}), **json.loads(finished.stdout.splitlines()[-1]))


Contender = Callable[[Bench], Outcome]


@dataclass(frozen=True)
class Row:
    name: str
    contenders: Mapping[str, Contender]  # ours first
    clock: Clock = "search"
    expected: Answer = field(default_factory=dict)
    in_mean: bool = False
    longest_wait: float = float("inf")


def measure(
    suite: str, row: Row, binaries: Mapping[str, Path], limit: float, repeat: int
) -> Result:
    """The contenders take turns, so that a busy spell of the machine falls on them all."""
    outcomes: dict[str, Outcome] = {}
    with TemporaryDirectory(prefix="puzzlec-bench-") as folder:
        bench = Bench(Path(folder), binaries, min(limit, row.longest_wait), dict(row.expected))
        for _ in range(repeat):
            for name, contender in row.contenders.items():
                if name not in outcomes:
                    outcomes[name] = _attempt(contender, bench)
                elif outcomes[name].status == "done":
                    outcomes[name] = _best(outcomes[name], _attempt(contender, bench))
    return Result(suite, row.name, row.clock, outcomes, bench.expected, row.in_mean)


def _attempt(contender: Contender, bench: Bench) -> Outcome:
    try:
        return contender(bench)
    except Unfinished as stop:
        return stop.outcome
    except Exception as error:  # one broken row must not lose the others' measurements
        return Outcome("failed", note=f"{type(error).__name__}: {error}")


def _best(old: Outcome, new: Outcome) -> Outcome:
    if new.status != "done":
        return old if new.status == "timeout" else new
    if new.answer != old.answer:
        return Outcome("failed", note=f"one run gave {old.answer}, and another {new.answer}")
    faster = min(old, new, key=lambda outcome: outcome.search or 0)
    return replace(
        faster,
        process=min(old.process or 0, new.process or 0),
        peak_bytes=max(old.peak_bytes or 0, new.peak_bytes or 0),
    )
