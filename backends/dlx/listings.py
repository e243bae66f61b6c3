"""Reads the solutions that Knuth's programs print when given `m1`."""

from __future__ import annotations

import re

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span

Cover = list[list[str]]  # the words of each option

_HEADING = re.compile(r"\s*[0-9]+:(\s*\(total cost.*)?\s*")
_SUMMARY = re.compile(r"Altogether ([0-9]+) solution")


def is_listing(text: str) -> bool:
    return bool(_SUMMARY.search(text) or any(map(_HEADING.fullmatch, text.split("\n", 50)[:50])))


def read_listing(source: Source) -> tuple[list[Cover], bool]:
    """The covers, and whether the program said that there are none."""
    covers: list[Cover] = []
    for line in source.text.split("\n"):
        if _HEADING.fullmatch(line):
            covers.append([])
        elif covers and line[:1].isspace():
            words = line.partition("(")[0].split()
            words = [word for word in words if not word.startswith(("$", "|"))]
            if words and words[0] != "null":
                covers[-1].append(words)
    summary = _SUMMARY.search(source.text)
    unsolvable = bool(summary and not summary[1].strip("0"))
    if not covers and not unsolvable:
        help = "Knuth's programs print solutions when given the argument `m1`"
        raise error("there is no solution listed here", Span(source, 0, 0), help)
    return covers, unsolvable
