"""Keeps a checkpoint, and the listing that goes with it, in step with a search."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from puzzlec.grammar.diagnostics import error
from puzzlec.long_runs import state
from puzzlec.long_runs.state import State
from puzzlec.solving.problems import Problem

SECONDS_BETWEEN_SAVES = 3.0
_LARGEST_SHARE = 0.01  # of the time, for saving


def _digest(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return digest.hexdigest()


def _fingerprints(problem: Problem) -> Iterator[str]:
    """The first is the same in every release. The second survives edits to comments and layout."""
    yield _digest(*problem.identity)
    model, symmetry = problem.lowered, problem.symmetry
    arrays = [model.facts, symmetry.merging, symmetry.lopsided]
    for rows in (model.counts, model.colourings):
        arrays += [rows.literals.starts, rows.literals.values, rows.weights, rows.low, rows.high]
    cost = model.cost and (
        model.cost.literals.tolist(),
        model.cost.weights.tolist(),
        model.cost.offset,
        model.cost.sign,
    )
    labels = [model.labels.fact(fact) for fact in range(len(model.facts))]
    yield _digest(cost, labels, *(array.tobytes() for array in arrays))


class Checkpoint:
    """Without a path it keeps nothing. `state` is always one from which a search can go on."""

    def __init__(self, path: Path | None, output: Path | None = None, style: str = "") -> None:
        self.path, self.output, self.style = path, output, style
        self.state = State((), "")
        self._stream: BinaryIO | None = None
        self._length = self._crc = 0
        self._next_save = 0.0
        self.is_open = False

    def open(self, problem: Problem, purpose: str) -> None:
        purpose += f" as {self.style}" * bool(self.style)
        if self.path is None:
            return
        if self.path.exists():
            saved, help = state.load(self.path), "it is left as it is; name another file"
            if not any(own in saved.fingerprints for own in _fingerprints(problem)):
                raise error(
                    f"{self.path} belongs to another puzzle, or to other params", None, help
                )
            if saved.purpose != purpose:
                raise error(f"{self.path} is for {saved.purpose}, not for {purpose}", None, help)
            self.state = saved
        else:
            self.state = State(list(_fingerprints(problem)), purpose)
            self.save()
        if self.output:
            with self._writing():
                self._open_output(self.output)
        self.is_open = True
        self.cut_back()

    def _open_output(self, output: Path) -> None:
        wanted = self.state.output_length
        if not wanted or output.exists():
            self._stream = stream = output.open("r+b" if output.exists() else "w+b")
            if hasattr(os, "lockf"):  # two runs must not write one listing
                os.lockf(stream.fileno(), os.F_TLOCK, 0)
            while block := stream.read(min(1 << 20, wanted - self._length)):
                self._length, self._crc = self._length + len(block), zlib.crc32(block, self._crc)
        if (self._length, self._crc) != (wanted, self.state.output_crc):
            help = "put that file back, or remove the checkpoint to start again"
            raise error(
                f"{output} does not hold the solutions that {self.path} has listed", None, help
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as fault:
            help = "the checkpoint is sound, so the same command will go on from it"
            raise error(f"cannot write {self.output}: {fault.strerror}", None, help) from None

    def write(self, text: str) -> None:
        assert self._stream
        data = text.encode()
        with self._writing():
            self._stream.write(data)
        self._length, self._crc = self._length + len(data), zlib.crc32(data, self._crc)

    def cut_back(self) -> None:
        """Drops whatever was written after the last commit."""
        if self._stream and self.is_open:
            self._length, self._crc = self.state.output_length, self.state.output_crc
            with self._writing():
                self._stream.truncate(self._stream.seek(self._length))

    def commit(self, **changes: Any) -> None:
        """All that has been written so far belongs to this state."""
        self.state = replace(
            self.state, output_length=self._length, output_crc=self._crc, **changes
        )
        if monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        if self.path is None:
            return
        started = monotonic()
        self.flush()
        state.save(self.state, self.path)
        if self.state.work:
            pause = max(SECONDS_BETWEEN_SAVES, (monotonic() - started) / _LARGEST_SHARE)
            self._next_save = monotonic() + pause

    def flush(self) -> None:
        if self._stream:
            with self._writing():
                self._stream.flush()
                os.fsync(self._stream.fileno())

    def close(self) -> None:
        if self._stream:
            with suppress(OSError):  # `flush` has reported it
                self._stream.close()
