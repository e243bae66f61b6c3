"""Tells from an array's index and values what it looks like on the region."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from math import gcd
from typing import Literal, NamedTuple

from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.space import Space
from puzzlec.compiler.space.vectors import Vector, minus
from puzzlec.compiler.terms import Scalar, Variable
from puzzlec.compiler.variable_motions import Role
from puzzlec.pictures.words import written

Places = tuple[Cell, ...]  # one cell or point, the ends of a line, or the cells of a shape
# `lines` join cells and `fences` join points. A `list` cannot be drawn.
Kind = Literal["values", "shading", "lines", "fences", "points", "shapes", "list"]


class Part(NamedTuple):
    """An array, or the slice of one in which only the last index varies."""

    array: str
    prefix: tuple[Scalar, ...]  # the index before the places
    kind: Kind
    variables: Mapping[Places, Variable]

    @property
    def title(self) -> str:
        index = ", ".join(map(written, self.prefix))
        return f"{self.array}[{index}]" if index else self.array

    def entry(self, places: Places, value: Scalar | None) -> str:
        """How a list shows an element. Empty for one that is off."""
        name = ("-" if len(places) == 2 else "").join(map(written, places))
        if value is None:
            return name
        if self.kind == "points" and not isinstance(value, bool):
            return f"{name}={written(value)}"
        return {0: "", 1: name}.get(value, f"{name}={written(value)}")  # type: ignore[arg-type]


def parts_of(definition: Definition, variables: Sequence[Variable]) -> list[Part]:
    """Of one array. There are none if its index does not end in places of the region."""
    space = definition.space
    if space is None or not all(variable.index for variable in variables):
        return []
    found = [definition.variable_motions.last_places(variable) for variable in variables]
    roles = {role for role, _, _ in found}
    role = roles.pop() if len(roles) == 1 else None
    sizes = {len(places) for _, _, places in found}
    is_boolean = all(variable.kind == "bool" for variable in variables)
    are_shapes = any(isinstance(part, tuple) for part in _last_items(variables))
    can_be_off = is_boolean or (sizes == {2} and all(map(_counts_strokes, variables)))
    slices: dict[tuple[Scalar, ...], dict[Places, Variable]] = defaultdict(dict)
    if (role == "points" and sizes == {1}) or (role and can_be_off):
        for (_, index, places), variable in zip(found, variables):
            slices[index][places] = variable
        kinds = [_kind(space, role, own, are_shapes) for own in slices.values()]
    elif role != "points" and all(v.index[-1] in space.numbers for v in variables):
        for variable in variables:
            slices[variable.index[:-1]][variable.index[-1:]] = variable  # type: ignore[index]
        kinds = ["shading" if is_boolean else "values"] * len(slices)
    else:
        return []
    array = variables[0].array
    return [Part(array, index, kind, own) for (index, own), kind in zip(slices.items(), kinds)]


def _last_items(variables: Sequence[Variable]) -> Iterator[object]:
    """The first item of each last index: a number in a cell, and a cell in a shape."""
    for variable in variables:
        if isinstance(last := variable.index[-1], tuple):
            yield from last[:1]


def _counts_strokes(variable: Variable) -> bool:
    """No line, a single one or a double one."""
    domain = variable.domain
    return variable.kind == "number" and len(domain) <= 3 and 0 in domain and {*domain} <= {0, 1, 2}


def _kind(space: Space, role: Role | None, groups: Collection[Places], are_shapes: bool) -> Kind:
    sizes = set(map(len, groups))
    if sizes == {1} and role == "points":
        return "points"
    if sizes == {1} and not are_shapes:
        return "shading"
    if space.grid.has_layers:
        return "list"
    if sizes != {2}:
        return "shapes" if role == "cells" else "list"
    if role == "points":
        return "fences" if _are_told_apart(groups) else "list"
    sites = [tuple(map(space.grid.site, pair)) for pair in groups]
    return "lines" if _are_told_apart(sites) else "list"


def _are_told_apart(pairs: Collection[Sequence[Vector]]) -> bool:
    """Whether, drawn as lines, none runs back along another or over another's end."""
    if len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) < len(pairs):
        return False
    ends = set(chain.from_iterable(pairs))
    return all(ends.isdisjoint(between(*pair)) for pair in pairs)


def between(start: Vector, end: Vector) -> Iterator[Vector]:
    """The places with whole coordinates on a line, without its ends."""
    way = minus(end, start)
    steps = gcd(*way)
    for step in range(1, steps):
        yield tuple(x + step * along // steps for x, along in zip(start, way))


def are_disjoint(shapes: Collection[Places]) -> bool:
    return sum(map(len, shapes)) == len(set(chain.from_iterable(shapes)))
