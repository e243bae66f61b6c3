"""Lists the elements of an array that are on, where they cannot be drawn."""

from __future__ import annotations

from collections.abc import Mapping

from puzzlec.compiler.terms import Scalar
from puzzlec.pictures.parts import Part
from puzzlec.pictures.svg.markup import FOUND, Figure, flowed, headed, note

_WIDTH = 520


def part_list(part: Part, values: Mapping[str, Scalar]) -> Figure:
    known = {places: values[v.name] for places, v in part.variables.items() if v.name in values}
    entries = [entry for item in known.items() if (entry := part.entry(*item))]
    if not entries and len(known) == len(part.variables):
        entries = ["none"]
    return headed(part.title, flowed((note(entry, 13, FOUND) for entry in entries), _WIDTH, 6))
