"""Size limits, set well above real use. Each is raised by an environment variable or by the API."""

from __future__ import annotations

import os
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Lock

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Span

_FRAMES_A_MACRO = 25  # terms are walked recursively, and each call may nest a whole expression


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A field left as None takes its environment variable, or else the default."""

    spec_size: int | None = None
    data_size: int | None = None
    nesting: int | None = None
    yaml_nodes: int | None = None
    macro_depth: int | None = None
    import_depth: int | None = None
    steps: int | None = None
    cells: int | None = None
    shapes: int | None = None
    placements: int | None = None
    clauses: int | None = None
    memory: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and (type(value) is not int or value < 0):
                raise error(f"the limit `{name}` must be a whole number, not {value!r}")


_in_force: ContextVar[Limits | None] = ContextVar("limits", default=None)


@dataclass(frozen=True)
class Limit:
    name: str
    default: int
    what: str

    @property
    def variable(self) -> str:
        return f"PUZZLEC_MAX_{self.name.upper()}"

    @property
    def _given(self) -> int | None:
        given: int | None = getattr(_in_force.get(), self.name, None)
        return given

    @property
    def value(self) -> int:
        if (given := self._given) is not None:
            return given
        if (setting := os.environ.get(self.variable)) is None:
            return self.default
        if not setting.strip().isdecimal():
            raise error(f"{self.variable} must be a whole number, not {setting!r}")
        return int(setting)

    @property
    def how_to_raise(self) -> str:
        if self._given is None:
            return f"set the environment variable {self.variable} to raise it"
        return f"pass a larger `Limits({self.name}=...)` to raise it"

    def check(self, amount: int, span: Span | None = None, advice: str | None = None) -> None:
        if amount > self.value:
            fix = self.how_to_raise
            message = f"past the limit of {self.value:,} {self.what}"
            raise error(message, span, f"{advice}; or {fix}" if advice else fix)


SPEC_SIZE = Limit("spec_size", 2_000_000, "bytes in a spec")
DATA_SIZE = Limit("data_size", 200_000_000, "bytes in a data file")
NESTING = Limit("nesting", 100, "levels of nesting")
YAML_NODES = Limit("yaml_nodes", 200_000, "YAML values, with aliases expanded")
MACRO_DEPTH = Limit("macro_depth", 200, "macro calls inside one another")
IMPORT_DEPTH = Limit("import_depth", 30, "imports inside one another")
STEPS = Limit("steps", 1_000_000, "loop turns, list items and macro calls")
CELLS = Limit("cells", 1_000_000, "cells in a shape")
SHAPES = Limit("shapes", 5_000, "shapes in a set")
PLACEMENTS = Limit("placements", 5_000_000, "placements and variable values")
CLAUSES = Limit("clauses", 30_000_000, "clauses or constraint entries")
MEMORY = Limit("memory", 1024, "MB of remembered states while counting")
SWEEP = Limit("sweep", 100_000, "runs in a sweep")  # of a command, so it is not in `Limits`


class _RecursionRoom:
    """Python's recursion limit, raised while any thread is inside puzzlec and then put back."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._hosts_limit = self._own_limit = 0

    def take(self, frames: int) -> None:
        with self._lock:
            if not self._users:
                self._hosts_limit = sys.getrecursionlimit()
            self._own_limit = max(sys.getrecursionlimit(), min(frames, 10**9))
            sys.setrecursionlimit(self._own_limit)
            self._users += 1

    def give_back(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and sys.getrecursionlimit() == self._own_limit:
                sys.setrecursionlimit(self._hosts_limit)


_room = _RecursionRoom()


class Enforced:
    """Inside this `with` block the limits hold, and the stack has room for what they allow."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits

    def __enter__(self) -> None:
        self._token = _in_force.set(self._limits)
        try:
            _room.take(_FRAMES_A_MACRO * MACRO_DEPTH.value)
        except BaseException:
            _in_force.reset(self._token)
            raise

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _room.give_back()
        _in_force.reset(self._token)
        if kind is RecursionError:
            raise error("the rules nest too deeply; split the longest chain") from None
