"""Sorts variables into pictures on a grid, and those that are listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import cast

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.grids import DEFAULT_GRID, Cell
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.terms import Scalar, Variable
from puzzlec.pictures.clues import NO_CLUES, Clues, clues
from puzzlec.pictures.parts import Kind, Part, Places, parts_of

_STROKES = {"lines", "fences", "shapes"}  # one of these kinds would be taken for another


@dataclass(frozen=True)
class Panel:
    title: str  # empty if the panel is all that there is to show
    space: Space  # the puzzle's, or for a matrix one of its own
    parts: Sequence[Part]
    is_on_region: bool
    clues: Clues = NO_CLUES

    def of_kind(self, kind: Kind) -> dict[Places, Variable]:
        own = (part for part in self.parts if part.kind == kind)
        return {places: variable for part in own for places, variable in part.variables.items()}

    @cached_property
    def variables(self) -> Mapping[Cell, Variable]:
        """Those whose values are written in cells."""
        return {cell: variable for (cell,), variable in self.of_kind("values").items()}

    @cached_property
    def shading(self) -> Mapping[Cell, Variable]:
        return {cell: variable for (cell,), variable in self.of_kind("shading").items()}

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(part.kind for part in self.parts)

    @cached_property
    def walls(self) -> frozenset[Cell]:
        """The cells that are marked, but are not in the region."""
        return frozenset(self.clues.marks).difference(self.space.cells)

    @cached_property
    def marks(self) -> Mapping[Cell, str]:
        """Those that no value covers."""
        return {c: mark for c, mark in self.clues.marks.items() if c not in self.variables}


@lru_cache(4)
def panels(definition: Definition) -> tuple[Sequence[Panel], Sequence[Variable]]:
    """The panels, and the variables that are in none."""
    arrays: dict[str, list[Variable]] = defaultdict(list)
    for variable in definition.shown_variables:
        arrays[variable.array].append(variable)
    found: list[Panel] = []
    listed: list[Variable] = []
    by_prefix: dict[tuple[Scalar, ...], list[int]] = defaultdict(list)  # places in `found`
    for name, variables in arrays.items():
        parts = parts_of(definition, variables)
        for part in parts:
            assert definition.space
            place = next((n for n in by_prefix[part.prefix] if _has_room(found[n], part)), None)
            if place is None:
                by_prefix[part.prefix].append(len(found))
                found.append(Panel(part.title, definition.space, [part], True, clues(definition)))
            else:
                old = found[place]
                title = f"{old.title}, {part.title}"
                found[place] = replace(old, title=title, parts=[*old.parts, part])
        if not parts and _is_matrix(variables):
            found.append(_matrix(name, variables))
        elif not parts:
            listed += variables
    if len(found) == 1 and not listed and not definition.pieces:
        found = [replace(found[0], title="")]
    return found, listed


def _has_room(panel: Panel, part: Part) -> bool:
    kinds = panel.kinds | {part.kind}
    if "list" in kinds or len(kinds & _STROKES) > 1:
        return False
    if part.kind in ("lines", "fences"):  # such as one array across and one down
        taken = set(map(frozenset, panel.of_kind(part.kind)))
        return taken.isdisjoint(map(frozenset, part.variables))
    return part.kind not in panel.kinds


def _matrix(name: str, variables: Sequence[Variable]) -> Panel:
    entries: dict[Places, Variable] = {(cast(Cell, v.index),): v for v in variables}
    space = Space(DEFAULT_GRID, Shape(frozenset(cell for (cell,) in entries)))
    kind: Kind = "shading" if all(v.kind == "bool" for v in variables) else "values"
    return Panel(name, space, [Part(name, (), kind, entries)], False)


def _is_matrix(variables: Sequence[Variable]) -> bool:
    if not all(len(v.index) == 2 and all(type(x) is int for x in v.index) for v in variables):
        return False
    rows, columns = (set(axis) for axis in zip(*(v.index for v in variables)))
    return bool((max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) == len(variables))
