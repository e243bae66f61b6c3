"""Small helpers for wording."""

from __future__ import annotations


def plural(count: int, noun: str) -> str:
    """As in `1 cell` and `2 cells`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str, keep: str = "") -> str:
    """With a space for each character that cannot be printed, except those to keep."""
    if text.isprintable():
        return text
    return "".join(mark if mark.isprintable() or mark in keep else " " for mark in text)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."
