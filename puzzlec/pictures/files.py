"""Writes pictures to a file, in the format that its extension names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import Destination, replacing
from puzzlec.compiler.definition import Definition
from puzzlec.pictures.svg.page import Page
from puzzlec.pictures.svg.sheet import Sheet
from puzzlec.pictures.svg.single import artist_for, puzzle_svg

if TYPE_CHECKING:
    from puzzlec.solution import Solution

_FORMATS: dict[str, type[Sheet | Page]] = {".svg": Sheet, ".html": Page}


class Pictures:
    def __init__(self, writer: Sheet | Page) -> None:
        self._writer = writer
        self.count = 0
        self.captions: list[str] = []

    def add(self, solution: Solution) -> None:
        self._writer.add(solution)
        self.count += 1

    def caption(self, text: str) -> None:
        """Adds words under the title."""
        self.captions.append(text)


class _NothingDrawn(Exception):
    pass


def _format(path: Path) -> type[Sheet | Page]:
    if found := _FORMATS.get(path.suffix.lower()):
        return found
    raise error(
        f"cannot tell what kind of picture {path} is", None, "end its name in .svg or .html"
    )


@contextmanager
def picture_file(
    path: Path, definition: Definition | None, destination: Destination | None = None
) -> Iterator[Pictures]:
    """The file is replaced at the end, unless nothing was added or an exception is raised."""
    kind, artist = _format(path), artist_for(definition)
    with suppress(_NothingDrawn), replacing(path, destination) as stream, TemporaryFile() as spool:
        writer = kind(artist, spool)
        yield (pictures := Pictures(writer))
        if not pictures.count:
            raise _NothingDrawn
        writer.write(stream, pictures.count, " ".join(pictures.captions))


def save_unsolved(path: Path, definition: Definition | None) -> None:
    """Draws the region, the givens and the pieces."""
    kind, artist = _format(path), artist_for(definition)
    with replacing(path) as stream, TemporaryFile() as spool:
        if kind is Page:
            page = Page(artist, spool)
            page.add_unsolved()
            page.write(stream, 1, "")
        else:
            stream.write(puzzle_svg(definition).encode())
