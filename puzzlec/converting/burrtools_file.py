"""Reads a BurrTools `.xmpuzzle` file: XML, usually gzipped."""

from __future__ import annotations

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error

FILLED, VARIABLE = "#", "+"
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Voxels:
    label: str  # as BurrTools lists it, such as `S2`
    name: str
    width: int
    height: int
    states: str  # one of `#+_` a cell; x runs fastest, then y, then z
    colours: frozenset[int]


def read_puzzle(path: Path) -> Element:
    try:
        with path.open("rb") as stream:
            unpacked = gzip.open(stream) if stream.peek(2).startswith(_GZIP_MAGIC) else stream  # noqa: SIM115
            data = unpacked.read(limits.DATA_SIZE.value + 1)
    except (OSError, EOFError, zlib.error) as fault:
        raise error(f"cannot read it: {getattr(fault, 'strerror', None) or fault}") from None
    limits.DATA_SIZE.check(len(data))
    try:
        text = data.decode()
    except (
        UnicodeDecodeError
    ):  # BurrTools declares no encoding, and writes names as they were typed
        text = data.decode("latin-1")
    parser = XMLParser(target=_PuzzleBuilder())
    try:
        for start in range(0, len(text), 1 << 20):  # a refusal takes effect at the end of a chunk
            parser.feed(text[start : start + (1 << 20)])
        root: Element = parser.close()
    except ParseError as fault:
        raise error(f"this is not valid XML: {fault}") from None
    if root.tag != "puzzle":
        raise error("this is not a BurrTools puzzle")
    return root


class _PuzzleBuilder(TreeBuilder):
    def doctype(self, *_: object) -> NoReturn:
        raise error("a BurrTools file has no DOCTYPE, and its entities could expand without end")


def whole_number(element: Element, attribute: str, default: int | None = None) -> int:
    text = element.get(attribute, "")
    if not text and default is not None:
        return default
    if not re.fullmatch("[0-9]{1,10}", text):
        raise error(f"<{element.tag}> needs a whole number as `{attribute}`")
    return int(text)


def voxels_of(element: Element, label: str) -> Voxels:
    width, height, depth = (whole_number(element, axis) for axis in "xyz")
    size = width * height * depth
    limits.CELLS.check(size)
    content = (element.text or "").strip()
    if whole_number(element, "type", 0) or not re.fullmatch("(?:[#+_][0-9]{0,2})*+", content):
        raise error(f"shape {label} is not written with `#`, `+`, `_` and colour numbers")
    if (found := sum(map(content.count, "#+_"))) != size:
        raise error(f"shape {label} has {found} cells, but its size is {width}x{height}x{depth}")
    colours = frozenset(map(int, re.findall("[#+]([0-9]+)", content))) - {0}
    states = re.sub("[0-9]", "", content)
    return Voxels(label, element.get("name", ""), width, height, states, colours)
