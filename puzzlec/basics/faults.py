"""Gathers faults, so that one run reports them all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from puzzlec.basics.diagnostics import Diagnostic, PuzzleError

MOST_FAULTS = 100  # a file with more is probably not a spec


class Faults:
    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}  # a YAML alias can repeat a fault

    def add(self, *diagnostics: Diagnostic) -> None:
        self._found.update(dict.fromkeys(diagnostics))
        if len(self._found) > MOST_FAULTS:
            more = Diagnostic(f"stopped after {MOST_FAULTS} errors")
            raise PuzzleError(*self.in_order()[:MOST_FAULTS], more) from None

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except PuzzleError as fault:
            self.add(*fault.diagnostics)

    def __bool__(self) -> bool:
        return bool(self._found)

    def raise_any(self) -> None:
        if self._found:
            raise PuzzleError(*self.in_order()) from None

    def in_order(self) -> list[Diagnostic]:
        """File by file, with those that have no place last."""
        return sorted(
            self._found,
            key=lambda d: (0, d.span.source.name, d.span.start) if d.span else (1, "", 0),
        )
