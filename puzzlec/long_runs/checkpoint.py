"""Keeps a checkpoint, and the listing that goes with it, in step with a search."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from puzzlec.basics.diagnostics import error
from puzzlec.long_runs import state
from puzzlec.long_runs.fingerprints import belongs_to, fingerprints
from puzzlec.long_runs.locks import locked
from puzzlec.long_runs.state import State
from puzzlec.solving.problems import Problem

SECONDS_BETWEEN_SAVES = 3.0
_LARGEST_SHARE = 0.01  # of the time, for saving


class Checkpoint:
    """Without a path it keeps nothing. `state` is always one from which a search can go on."""

    def __init__(self, path: Path | None, output: Path | None = None, style: str = "") -> None:
        self.path, self.output, self.style = path, output, style
        self.state = State((), "")
        self._stream: BinaryIO | None = None
        self._locks = ExitStack()
        self._length = self._crc = 0
        self._next_save = 0.0
        self.is_open = False

    def open(self, problem: Problem, purpose: str) -> None:
        purpose += f" as {self.style}" * bool(self.style)
        if self.path is None:
            return
        for path in filter(None, (self.path, self.output)):
            self._locks.enter_context(locked(path))
        if self.path.exists():
            saved, help = state.load(self.path), "it is left as it is; name another file"
            if not belongs_to(problem, saved.fingerprints):
                raise error(
                    f"{self.path} belongs to another puzzle, or to other params", None, help
                )
            if saved.purpose != purpose:
                raise error(f"{self.path} is for {saved.purpose}, not for {purpose}", None, help)
            self.state = replace(saved, fingerprints=fingerprints(problem))
        else:
            self.state = State(fingerprints(problem), purpose)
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
        self._locks.close()
