"""Reads an address from left to right, and points at what is wrong with it."""

from __future__ import annotations

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_COPY_AGAIN = "copy the whole address again, from the site's own export"


class Cursor:
    def __init__(self, text: str) -> None:
        self.source = Source("<address>", text)
        self.place = 0

    @property
    def at_end(self) -> bool:
        """The site adds a `/` to an address that would end in punctuation."""
        return self.source.text[self.place : self.place + 2] in ("", "/")

    def peek(self) -> str:
        return self.source.text[self.place : self.place + 1]

    def skip(self, text: str) -> bool:
        """Passes over the text, if it comes next."""
        is_next = self.source.text.startswith(text, self.place)
        if is_next:
            self.place += len(text)
        return is_next

    def take(self, allowed: str) -> str:
        if self.at_end:
            raise self.cut_short()
        character = self.peek()
        self.place += 1
        if character not in allowed:
            shown = f"`{character}`" if character.isprintable() else ascii(character)
            raise self.damaged(f"{shown} cannot stand here", self.place - 1)
        return character

    def number(self, base: int, length: int = 1) -> int:
        return int("".join(self.take(DIGITS[:base]) for _ in range(length)), base)

    def field(self) -> Span:
        """The text up to the next `/`, which is passed over too."""
        start, text = self.place, self.source.text
        stop = text.find("/", start)
        if stop < 0:
            stop = len(text)
        self.place = min(stop + 1, len(text))
        return Span(self.source, start, stop)

    def count(self, what: str) -> int:
        """A field that holds a positive decimal number."""
        if self.at_end:
            raise self.cut_short()
        field = self.field()
        digits = field.text
        if not (digits.isascii() and digits.isdecimal() and len(digits) < 10 and int(digits)):
            message = f"this address is damaged: {what} must be from 1 to 999,999,999"
            raise error(message, field, _COPY_AGAIN)
        return int(digits)

    def finish(self) -> None:
        if not self.at_end:
            start, self.place = self.place, len(self.source.text)
            raise self.damaged("it goes on after the end of the puzzle", start)

    def since(self, start: int) -> Span:
        return Span(self.source, start, self.place)

    def damaged(self, fault: str, start: int) -> PuzzleError:
        return error(f"this address is damaged: {fault}", self.since(start), _COPY_AGAIN)

    def cut_short(self) -> PuzzleError:
        return error("this address is cut short", self.since(self.place), _COPY_AGAIN)

    def impossible(self, clue: str, start: int) -> PuzzleError:
        help = "correct the clue in the site's editor, or check the genre's name in the address"
        return error(f"this puzzle cannot have {clue}", self.since(start), help)
