"""Reading and replacing users' files."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span

# Asked when all is written: the file to replace after all, in the same folder, or None for none.
Destination = Callable[[], Path | None]


def read_source(
    path: Path, limit: limits.Limit = limits.SPEC_SIZE, wanted_at: Span | None = None
) -> Source:
    try:
        with path.open("rb") as stream:
            return Source(str(path), read_text(stream, str(path), limit, wanted_at), path)
    except (OSError, ValueError) as fault:
        cause = fault.strerror if isinstance(fault, OSError) else fault
        raise error(f"cannot read {path}: {cause}", wanted_at) from None


def read_text(
    stream: BinaryIO, name: str, limit: limits.Limit, wanted_at: Span | None = None
) -> str:
    data = stream.read(limit.value + 1)
    limit.check(len(data), wanted_at)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise error(
            f"{name}:{line}: this is not UTF-8 text", wanted_at, "save it as UTF-8"
        ) from None


@contextmanager
def replacing(path: Path, destination: Destination | None = None) -> Iterator[BinaryIO]:
    """Writes a file whole or not at all."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            if final := destination() if destination else target:
                draft.replace(final.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise error(f"cannot write {path}: {fault.strerror}") from None
