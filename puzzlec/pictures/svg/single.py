"""One solution or one puzzle as SVG. It has no ids or style sheet, so a page may hold many."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from puzzlec.basics.diagnostics import error
from puzzlec.compiler.definition import Definition
from puzzlec.pictures.svg.artist import Artist
from puzzlec.pictures.svg.markup import document, stacked

if TYPE_CHECKING:
    from puzzlec.solution import Solution

_artist = lru_cache(2)(Artist)


def artist_for(definition: Definition | None) -> Artist:
    if definition is None:
        raise error("a DLX file has no region or variables to draw")
    return _artist(definition)


def score(solution: Solution) -> str:
    return "" if solution.objective is None else f"objective {solution.objective}"


def solution_svg(solution: Solution, caption: str = "") -> str:
    artist = artist_for(solution.definition)
    figure = artist.solution(solution.arrangement)
    parts = [artist.heading(score(solution), caption), figure, artist.legend(figure.width)]
    return document(stacked(parts, 12), artist.title)


def puzzle_svg(definition: Definition | None) -> str:
    artist = artist_for(definition)
    return document(stacked([artist.heading(), artist.unsolved()], 12), artist.title)
