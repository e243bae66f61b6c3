"""Cuts an exact-cover file into lines and words, as either of its two dialects would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span

# Knuth's programs know only ASCII's spaces, so any other character can be part of a name.
_WORD = re.compile(r"\S+", re.ASCII)
_LINE = re.compile(r"(?m)^[^\S\n]*+[^|\s].*", re.ASCII)

_OTHER_SPACE = r"[^\S \t\n\r\f\v]"
_SLASH_COMMENT = r"(?<!\S)//.*"
# A `\` that ends a comment continues nothing, and a `|` after a continuation starts no comment.
_COMMENT_OR_BREAK = r"(?m)^[^\S\n]*+\|.*|(\\[^\S\n]*+\n[^\S\n]*+)(\|?)"


@dataclass(frozen=True)
class Line:
    source: Source
    start: int
    text: str

    def words(self) -> list[str]:
        # `split` is faster, and agrees where the only space is the plain one.
        return self.text.split() if self.text.isprintable() else _WORD.findall(self.text)

    def span(self, place: int) -> Span:
        word = list(_WORD.finditer(self.text))[place]
        return Span(self.source, self.start + word.start(), self.start + word.end())

    def fault(self, place: int, message: str, help: str | None = None) -> PuzzleError:
        return error(message, self.span(place), help)


@dataclass(frozen=True)
class Reading:
    """A file as one dialect sees it. Every word of `text` is at its place in the source."""

    source: Source
    text: str
    has_bracket_bounds: bool

    def lines(self) -> Iterator[Line]:
        for line in _LINE.finditer(self.text):
            yield Line(self.source, line.start(), line[0])


def knuths_reading(source: Source) -> Reading:
    return Reading(source, source.text, has_bracket_bounds=False)


def second_reading(source: Source) -> Reading:
    """With `//` comments, `\\` continuations and bounds such as `C[2:3]`."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    def joined(found: re.Match[str]) -> str:
        return " " * len(found[1]) + found[2] if found[1] else found[0]

    text = source.text
    if not text.isascii():
        text = re.sub(_OTHER_SPACE, " ", text)
    if "//" in text:
        text = re.sub(_SLASH_COMMENT, blank, text)
    if "\\" in text:
        text = re.sub(_COMMENT_OR_BREAK, joined, text)
    return Reading(source, text, has_bracket_bounds=True)
