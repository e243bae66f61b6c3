"""Keeps two runs from writing one file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from puzzlec.basics.diagnostics import error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is on a file beside it, since a checkpoint is replaced at each save."""
    target = path.resolve()
    marker = target.with_name(f".{target.name}.lock")
    if not target.parent.is_dir():  # the lock would make the folder
        raise error(f"cannot write {path}: there is no such folder")
    lock = FileLock(marker, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise error(f"another run is using {path}", None, "let it end, or stop it") from None
    except OSError as fault:
        raise error(f"cannot write beside {path}: {fault.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file; the lock removes it there
            marker.unlink()
        lock.release()
