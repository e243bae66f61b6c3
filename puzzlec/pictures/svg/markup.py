"""SVG fragments and their layout. Styles are attributes, so nothing leaks into a host page."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

from puzzlec.compiler.space.drawing import Point

INK, MUTED, FAINT, BLANK = "#22262b", "#5d646d", "#c3c6ca", "#f6f4ee"
FOUND = "#0b4f9e"  # for what a solution adds to the givens
MARGIN, GAP = 12, 20
CACHED = 1 << 14  # how many fragments of one kind are remembered
SHIFT, UNSHIFT = '<g transform="translate(', "</g>"

# What XML forbids, a terminal obeys, or reorders the text round it.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Figure(NamedTuple):
    """Its parts recur from one solution to the next, so a file need hold each only once."""

    width: float
    height: float
    parts: Sequence[str]


def visible(words: str) -> str:
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], words)


def escaped(words: str) -> str:
    return html.escape(visible(words))


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def pair(point: Point) -> str:
    return f"{number(point[0])} {number(point[1])}"


def line(points: Iterable[Point]) -> str:
    return "M" + " ".join(map(pair, points))


def path(data: str, fill: str = "none", stroke: str = "none", width: float = 1, **more: str) -> str:
    extra = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in more.items())
    return f'<path d="{data}" fill="{fill}" stroke="{stroke}" stroke-width="{width:g}"{extra}/>'


def dot(at: Point, radius: float, fill: str, stroke: str = "none") -> str:
    x, y = map(number, at)
    return f'<circle cx="{x}" cy="{y}" r="{number(radius)}" fill="{fill}" stroke="{stroke}"/>'


def text_width(words: str, size: float) -> float:
    """A generous guess, since the reader's fonts are unknown."""
    return size * sum(map(_letter_width, visible(words)))


@lru_cache(256)
def _letter_width(letter: str) -> float:
    if letter in "MWmw@%" or east_asian_width(letter) in ("W", "F"):
        return 1.05
    if letter in " .,:;'ijl()[]":
        return 0.36
    return 0.74 if letter.isupper() else 0.62


def text(
    at: Point, words: str, size: float, fill: str = INK, bold: bool = False, centred: bool = True
) -> str:
    """`at` is halfway up the capitals."""
    style = ' font-weight="700"' if bold else ""
    if centred:
        style += ' text-anchor="middle"'
    place = f'x="{number(at[0])}" y="{number(at[1] + 0.35 * size)}"'
    return f'<text {place} font-size="{number(size)}" fill="{fill}"{style}>{escaped(words)}</text>'


@lru_cache(256)
def note(words: str, size: float = 12, fill: str = MUTED, bold: bool = False) -> Figure:
    part = text((0, 0.65 * size), words, size, fill, bold, centred=False)
    return Figure(text_width(words, size), 1.3 * size, [part])


@lru_cache(1024)
def _shift(x: float, y: float) -> str:
    return f'{SHIFT}{pair((x, y))})">'


def moved(parts: Sequence[str], x: float, y: float) -> Sequence[str]:
    return [_shift(x, y), *parts, UNSHIFT] if x or y else parts


def padded(figure: Figure, margin: float) -> Figure:
    width, height, parts = figure
    return Figure(width + 2 * margin, height + 2 * margin, moved(parts, margin, margin))


def stacked(figures: Iterable[Figure], gap: float = GAP) -> Figure:
    shown = [figure for figure in figures if figure.height]
    width = max((figure.width for figure in shown), default=0)
    parts: list[str] = []
    y = 0.0
    for figure in shown:
        parts += moved(figure.parts, 0, y)
        y += figure.height + gap
    return Figure(width, max(0, y - gap), parts)


def flowed(figures: Iterable[Figure], limit: float = 720, gap: float = GAP) -> Figure:
    """Left to right, wrapping like words."""
    parts: list[str] = []
    x = y = width = height = 0.0
    for figure in figures:
        if x and x + figure.width > limit:
            x, y = 0, height + gap
        parts += moved(figure.parts, x, y)
        width, height = max(width, x + figure.width), max(height, y + figure.height)
        x += figure.width + gap
    return Figure(width, height, parts)


def headed(heading: str, figure: Figure) -> Figure:
    return stacked([note(heading), figure], 5) if heading else figure


def opening(width: float, height: float, title: str) -> str:
    """The start of a document with a white margin round a figure of this size."""
    across, down = round(width) + 2 * MARGIN, round(height) + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
        f'viewBox="-{MARGIN} -{MARGIN} {across} {down}" role="img" '
        'font-family="Helvetica, Arial, sans-serif" '
        'stroke-linejoin="round" stroke-linecap="round" fill-rule="evenodd">'
        f"<title>{escaped(title)}</title>"
        f'<rect x="-{MARGIN}" y="-{MARGIN}" width="{across}" height="{down}" fill="#fff"/>'
    )


def document(figure: Figure, title: str) -> str:
    return f"{opening(figure.width, figure.height, title)}{''.join(figure.parts)}</svg>\n"
