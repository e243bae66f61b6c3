"""A running program and all that it starts, so that they can be ended together."""

from __future__ import annotations

import atexit
import subprocess
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import IO

import psutil

_WATCH_SECONDS = 0.1  # between looks for new descendants
_TIDY_SECONDS = 0.5  # for a wrapper to clean up, before it is killed


class ProcessTree:
    """It stays in our process group, so the terminal's signals reach it as they reach us.

    Ctrl-C may therefore end a wrapper and orphan its solver before we act. So descendants are
    noted while they run, and not just looked for at the end.
    """

    def __init__(self, command: Sequence[str], stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self._root = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        self._members: list[psutil.Process] = []  # parents first
        with suppress(psutil.Error):
            self._members.append(psutil.Process(self._root.pid))
        atexit.register(self.end)

    def wait(self, seconds: float) -> int | None:
        """The program's exit code, or None if it is still running."""
        deadline = monotonic() + seconds
        while True:
            with suppress(subprocess.TimeoutExpired):
                return self._root.wait(min(_WATCH_SECONDS, deadline - monotonic()))
            self._note_descendants()
            if monotonic() >= deadline:
                return None

    def end(self) -> None:
        try:
            self._freeze()
            _tell(self._members, psutil.Process.terminate)
            _tell(self._members, psutil.Process.resume)
            deadline = monotonic() + _TIDY_SECONDS
            while any(map(_is_alive, self._members)) and monotonic() < deadline:
                sleep(0.01)
            self._freeze()
        finally:  # even after a second Ctrl-C
            _tell(self._members, psutil.Process.kill)
            self._root.kill()
            self._root.wait()
            atexit.unregister(self.end)

    def _freeze(self) -> None:
        """Suspends every member, so that none starts a process that we would miss."""
        _tell(self._members, psutil.Process.suspend)
        while newcomers := self._note_descendants():
            _tell(newcomers, psutil.Process.suspend)

    def _note_descendants(self) -> list[psutil.Process]:
        """Gives those that are new."""
        self._members = [member for member in self._members if _is_alive(member)]
        descendants: list[psutil.Process] = []
        for member in self._members:
            if member not in descendants:
                with suppress(psutil.Error):
                    descendants += member.children(recursive=True)
        newcomers = [p for p in descendants if p not in self._members and _is_alive(p)]
        self._members += newcomers
        return newcomers


def _is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def _tell(processes: Iterable[psutil.Process], action: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.Error):  # it has gone, or belongs to another user
            action(process)
