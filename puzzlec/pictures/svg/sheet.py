"""Solutions as one SVG contact sheet."""

from __future__ import annotations

from math import ceil, sqrt
from typing import IO, TYPE_CHECKING

from puzzlec.pictures.svg.artist import Artist
from puzzlec.pictures.svg.markup import GAP, SHIFT, UNSHIFT, note, opening, pair, stacked
from puzzlec.pictures.svg.numbering import Numbering
from puzzlec.pictures.svg.single import score, solution_svg

if TYPE_CHECKING:
    from puzzlec.solution import Solution

_WIDEST = 2400
_HEADING = 20


class Sheet:
    """The layout depends on the count, so the drawings wait in the spool, one a line."""

    def __init__(self, artist: Artist, spool: IO[bytes]) -> None:
        self._artist, self._spool = artist, spool
        self._parts = Numbering()
        self._first: Solution | None = None
        self._width = self._height = 0.0

    def add(self, solution: Solution) -> None:
        self._first = self._first or solution
        width, height, parts = self._artist.solution(solution.arrangement)
        self._height = max(self._height, height)
        self._width = max(self._width, width, 130 if solution.objective is not None else 50)
        self._spool.write(f"{score(solution)}\t{''.join(map(self._shared, parts))}\n".encode())

    def _shared(self, part: str) -> str:
        if number := self._parts.known.get(part):
            return f'<use href="#p{number}"/>'
        if part == UNSHIFT or part.startswith(SHIFT):
            return part
        return f'<g id="p{self._parts.add(part)}">{part}</g>'

    def write(self, stream: IO[bytes], count: int, caption: str) -> None:
        if count == 1 and self._first:
            stream.write(solution_svg(self._first, caption).encode())
            return
        across, down = self._width + GAP, self._height + _HEADING + GAP
        columns = max(1, min(ceil(sqrt(count * down / across)), int(_WIDEST // across), count))
        rows = ceil(count / columns)
        columns = ceil(count / rows)
        width = columns * across - GAP
        heading = self._artist.heading(caption or f"{count:,} solutions")
        head = stacked([heading, self._artist.legend(width)], 8)
        top = head.height + 12
        start = opening(max(width, head.width), top + rows * down - GAP, self._artist.title)
        stream.write(f"{start}{''.join(head.parts)}\n".encode())
        self._spool.seek(0)
        for place, entry in enumerate(self._spool):
            scored, _, drawing = entry.decode().partition("\t")
            label = note(f"{place + 1}: {scored}".removesuffix(": ")).parts[0]
            at = pair((place % columns * across, top + place // columns * down))
            tile = f'{SHIFT}{at})">{label}{SHIFT}0 {_HEADING})">{drawing}{UNSHIFT * 2}'
            stream.write(tile.encode())
        stream.write(b"</svg>\n")
