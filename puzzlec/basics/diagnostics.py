"""Errors and warnings as data, and their text form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from puzzlec.basics.source import Span
from puzzlec.basics.words import printable


@dataclass(frozen=True)
class Diagnostic:
    message: str
    span: Span | None = None
    help: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        place = f"{self.span}: " if self.span else ""
        lines = [f"{place}{self.severity}: {self.message}"]
        if self.span:
            lines += _excerpt(self.span)
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


class PuzzleError(Exception):
    """Bad input. `diagnostics` holds each fault with its place."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def at(self, span: Span) -> PuzzleError:
        """Gives a place to the faults that have none yet."""
        return PuzzleError(*(d if d.span else replace(d, span=span) for d in self.diagnostics))


def error(message: str, span: Span | None = None, help: str | None = None) -> PuzzleError:
    return PuzzleError(Diagnostic(message, span, help))


def warning(message: str, span: Span | None = None, help: str | None = None) -> Diagnostic:
    return Diagnostic(message, span, help, "warning")


@contextmanager
def placed_at(span: Span) -> Iterator[None]:
    try:
        yield
    except PuzzleError as fault:
        raise fault.at(span) from None


def suggestion(word: str, known: Iterable[str]) -> str | None:
    """A help line that names the known word nearest to a misspelt one."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known if name != word}
    nearest = get_close_matches(word.lower(), by_lower, n=1)
    return f"did you mean `{by_lower[nearest[0]]}`?" if nearest else None


def _excerpt(span: Span) -> list[str]:
    column = span.column - 1
    line = span.source.text[span.start - column :].partition("\n")[0]
    skipped = max(0, column - 80)
    line, column = line[skipped : skipped + 160], column - skipped
    line = printable(line)
    marks = "^" * max(1, min(span.end - span.start, len(line) - column))
    number = str(span.line)
    return [f"  {number} | {line}", f"  {' ' * len(number)} | {' ' * column}{marks}"]
