"""Solutions as one HTML page that needs no network.

Its data has one JSON value a line. A list is a view, as the numbers of its parts. Any other line is
the next part: a string of SVG, a note, or a piece of the solid.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from importlib.resources import files
from string import Template
from typing import IO, TYPE_CHECKING

from puzzlec.compiler.definition import Placed
from puzzlec.pictures.palette import labels
from puzzlec.pictures.svg.artist import Artist
from puzzlec.pictures.svg.markup import Figure, escaped, opening, stacked
from puzzlec.pictures.svg.numbering import Numbering
from puzzlec.pictures.svg.single import score

if TYPE_CHECKING:
    from puzzlec.solution import Solution


def _asset(name: str) -> str:
    return (files("puzzlec.pictures.svg") / name).read_text(encoding="utf-8")


class Page:
    def __init__(self, artist: Artist, spool: IO[bytes]) -> None:
        self._artist, self._spool = artist, spool
        self._parts = Numbering()
        self._frame = Figure(0, 0, [])
        self._legend: Figure | None = None

    def add(self, solution: Solution) -> None:
        artist = self._artist
        figure = artist.solution(solution.arrangement, with_solid=False)
        self._legend = self._legend or artist.legend(figure.width)
        solid = artist.colours(solution.pieces) if artist.solid else {}
        self._view(stacked([figure, self._legend], 12), solid, score(solution))

    def add_unsolved(self) -> None:
        artist = self._artist
        self._view(artist.unsolved(with_solid=False), artist.region if artist.solid else {}, "")

    def _view(self, figure: Figure, solid: Mapping[Placed, str], note: str) -> None:
        width, height, _ = self._frame
        self._frame = Figure(max(width, figure.width), max(height, figure.height), [])
        known = self._parts.known
        numbers = [known.get(part) or self._define(part, part) for part in figure.parts]
        for key in solid.items():
            numbers.append(known.get(key) or self._define(key, self._piece(*key)))
        if note:
            numbers.append(known.get(note) or self._define(note, {"note": note}))
        self._spool.write(f"[{','.join(numbers)}]\n".encode())

    def _piece(self, placed: Placed, colour: str) -> object:
        label = labels(self._artist.definition).get(placed.name, "")
        assert self._artist.solid
        cells = [self._artist.solid.turned[cell] for cell in placed.cells]
        return {"label": escaped(label), "colour": colour, "cells": cells}

    def _define(self, key: str | tuple[Placed, str], part: object) -> str:
        # With no `<` in it, the data cannot end its script element or open a comment.
        self._spool.write(json.dumps(part).replace("<", "\\u003c").encode() + b"\n")
        return self._parts.add(key)

    def write(self, stream: IO[bytes], count: int, caption: str) -> None:
        before, after = _asset("page.html").split("$data")
        frame = opening(self._frame.width, self._frame.height, self._artist.title)
        words = {"title": escaped(self._artist.title), "caption": escaped(caption), "frame": frame}
        stance = self._artist.solid.caption if self._artist.solid else ""
        words["stance"] = f"Starting view: {stance}." if stance else ""
        stream.write(Template(before).substitute(words).encode())
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, stream)
        script = _asset("solid.js") + _asset("paging.js")
        stream.write(Template(after).substitute(script=script).encode())
