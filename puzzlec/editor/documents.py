"""An editor's buffer as a Source, and places in it as the protocol counts them."""

from __future__ import annotations

import re
from pathlib import Path

from puzzlec.basics.source import Source

Place = tuple[int, int]  # a line, and code units along it, both from 0

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n?|\n")


def source_of(text: str, path: Path) -> Source:
    """Places are lines and columns, so they do not depend on the kind of line end."""
    return Source(path.name, _LINE_END.sub("\n", text), path)


def with_line_ends_of(original: str, text: str) -> str:
    first = _LINE_END.search(original)
    return text.replace("\n", first[0]) if first else text


def _units(text: str, encoding: str) -> int:
    codec, size = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // size


def place_of(source: Source, offset: int, encoding: str) -> Place:
    text = source.text
    start = text.rfind("\n", 0, offset) + 1
    return text.count("\n", 0, start), _units(text[start:offset], encoding)


def offset_of(source: Source, place: Place, encoding: str) -> int:
    """A place past the end of its line is at the end."""
    number, left = place
    lines = source.text.split("\n")
    offset = sum(len(line) + 1 for line in lines[:number])
    for character in lines[number] if number < len(lines) else "":
        if (left := left - _units(character, encoding)) < 0:
            break
        offset += 1
    return min(offset, len(source.text))
