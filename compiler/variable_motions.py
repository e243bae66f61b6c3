"""Where a motion takes each variable and each value.

A *place* is a cell or a point. A *slot* is where a part stands in an array's indices, and it moves
only if it holds nothing but places of the region. A *group* is a tuple of places, such as a link.
Its image may be listed in another order.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any, Literal, TypeGuard

from puzzlec.compiler.space.points import Point
from puzzlec.compiler.space.space import Motion, Space
from puzzlec.compiler.terms import Constant, Scalar, Variable

Role = Literal["cells", "points"]  # what the plain tuples of a slot or a domain stand for
Slot = tuple[int, ...]  # a position in the index, then in each tuple on the way down
Index = tuple[Any, ...]


def _is_place(part: Constant) -> TypeGuard[Index]:
    return isinstance(part, tuple) and bool(part) and all(isinstance(x, int) for x in part)


def _is_group(part: Constant) -> TypeGuard[Index]:
    return isinstance(part, tuple) and bool(part) and all(map(_is_place, part))


class PlaceImages:
    """The images of the region's cells and points under one motion."""

    def __init__(self, space: Space, motion: Motion) -> None:
        self._space, self._motion = space, motion
        self._cells = dict(zip(space.cells, (space.cells[n] for n in motion.images.tolist())))
        self._points: dict[Point, Point] | None = None

    def of_place(self, place: Any, role: Role) -> Scalar:
        """What is not in the region stays."""
        if role == "cells":
            return self._cells.get(place, place)
        if self._points is None:
            self._points = self._space.point_images(self._motion)
        return self._points.get(place, place)

    def of_constant(self, value: Constant) -> Constant:
        """A Point moves as a point, a plain cell as a cell, and other tuples part by part."""
        if not isinstance(value, tuple):
            return value
        if _is_place(value):
            return self.of_place(value, "points" if type(value) is Point else "cells")
        return tuple([self.of_constant(part) for part in value])


def _role_of(space: Space, parts: Sequence[Constant]) -> Role | None:
    """None if they are not all places of the region."""
    has_points = Point in set(map(type, parts))
    if not has_points and space.region.cells.issuperset(parts):
        return "cells"
    if space.grid.has_layers or not all(map(_is_place, parts)):
        return None
    # Plain pairs that overhang the region are more often cells, unless they are all its points.
    points, distinct = set(space.corner_points), set(parts)
    return "points" if distinct == points or (has_points and distinct <= points) else None


def _are_of_points(space: Space, groups: Sequence[Index], roles: set[Role | None]) -> bool:
    """For groups whose members, taken a position at a time, do not agree on a role."""
    if space.grid.has_layers:
        return False
    if set(space.borders).issuperset(tuple(sorted(group)) for group in groups):
        return True
    return "cells" not in roles and set(chain.from_iterable(groups)) == set(space.corner_points)


class _Array:
    def __init__(self, space: Space, variables: Sequence[Variable]) -> None:
        self.variables = {_with_pair_joined(variable.index): variable for variable in variables}
        self.value_role = _value_role(space, variables)
        self._parts: dict[Slot, list[Constant]] = defaultdict(list)
        self._groups: dict[Slot, list[Index]] = defaultdict(list)
        for index in self.variables:
            self._note((), index)
        self.roles = {slot: _role_of(space, parts) for slot, parts in self._parts.items()}
        # For each slot whose groups may be reordered: the orders in which each group is listed.
        self._orders: dict[Slot, dict[Index, set[Index]]] = {}
        for slot, groups in self._groups.items():
            members = [(*slot, position) for position in range(max(map(len, groups)))]
            roles = {self.roles[member] for member in members}
            if len(roles) > 1 or None in roles:
                if not _are_of_points(space, groups, roles):
                    continue
                self.roles.update(dict.fromkeys(members, "points"))
            orders = self._orders[slot] = defaultdict(set)
            for group in groups:
                orders[tuple(sorted(group))].add(group)

    def _note(self, slot: Slot, parts: Index) -> None:
        for position, part in enumerate(parts):
            if not isinstance(part, tuple) or _is_place(part):
                self._parts[*slot, position].append(part)
                continue
            self._note((*slot, position), part)
            if _is_group(part):
                self._groups[*slot, position].append(part)

    def targets(self, images: PlaceImages) -> dict[Variable, Variable | None]:
        if not any(self.roles.values()):
            return {variable: variable for variable in self.variables.values()}
        found = {own: self._target(index, images) for index, own in self.variables.items()}
        # Both directions of a pair cannot go to a pair that is listed in only one.
        arrivals = Counter(found.values())
        return {own: target if arrivals[target] == 1 else None for own, target in found.items()}

    def _target(self, index: Index, images: PlaceImages) -> Variable | None:
        """The variable whose index is the image, with as few groups reordered as can be."""
        known = [way for way in self._ways_of_parts((), index, images) if way[1] in self.variables]
        fewest = min((changes for changes, _ in known), default=0)
        best = [moved for changes, moved in known if changes == fewest]
        return self.variables[best[0]] if len(best) == 1 else None

    def _ways(self, slot: Slot, part: Constant, images: PlaceImages) -> list[tuple[int, Any]]:
        """Each way to write a part's image, after the number of groups that it reorders."""
        if not isinstance(part, tuple) or _is_place(part):
            role = self.roles.get(slot)
            return [(0, images.of_place(part, role) if role else part)]
        if slot not in self._orders or not _is_group(part):
            return list(self._ways_of_parts(slot, part, images))
        ((_, moved),) = self._ways_of_parts(slot, part, images)
        orders = self._orders[slot].get(tuple(sorted(moved)), set())
        if len(moved) > 2 and len(orders) > 1:  # the order matters, and no other is the opposite
            return [(0, moved)]
        return [(int(order != moved), order) for order in orders]

    def _ways_of_parts(
        self, slot: Slot, parts: Index, images: PlaceImages
    ) -> Iterator[tuple[int, Index]]:
        ways = [self._ways((*slot, n), part, images) for n, part in enumerate(parts)]
        for choice in product(*ways):
            yield sum([changes for changes, _ in choice]), tuple([part for _, part in choice])


def _with_pair_joined(index: Index) -> Index:
    """`x[a, b]` is `x[(a, b)]`, if those are its only places."""
    places = [position for position, part in enumerate(index) if _is_place(part)]
    if len(places) != 2 or places[1] != places[0] + 1:
        return index
    first = places[0]
    return (*index[:first], index[first : first + 2], *index[first + 2 :])


def _value_role(space: Space, variables: Sequence[Variable]) -> Role | None:
    if any(variable.kind != "cell" for variable in variables):
        return None
    domains = {id(variable.domain): variable.domain for variable in variables}
    return _role_of(space, list(chain.from_iterable(domains.values())))


class VariableMotions:
    def __init__(self, space: Space, variables: Sequence[Variable]) -> None:
        arrays = defaultdict(list)
        for variable in variables:
            arrays[variable.array].append(variable)
        self._space = space
        self._arrays = {name: _Array(space, own) for name, own in arrays.items()}
        self._images: dict[Motion, PlaceImages] = {}
        self._targets: dict[Motion, dict[Variable, Variable | None]] = {}

    def images(self, motion: Motion) -> PlaceImages:
        if motion not in self._images:
            self._images[motion] = PlaceImages(self._space, motion)
        return self._images[motion]

    def targets(self, motion: Motion) -> dict[Variable, Variable | None]:
        """None for a variable whose array has no element at the image of its index."""
        if motion not in self._targets:
            found = (array.targets(self.images(motion)) for array in self._arrays.values())
            self._targets[motion] = dict(chain.from_iterable(own.items() for own in found))
        return self._targets[motion]

    def value_role(self, variable: Variable) -> Role | None:
        return self._arrays[variable.array].value_role

    def last_places(self, variable: Variable) -> tuple[Role | None, Index, Index]:
        """What its index ends in, the index before that, and the cells or points themselves."""
        *before, last = _with_pair_joined(variable.index)
        roles = self._arrays[variable.array].roles
        if _is_group(last):
            found = {roles[len(before), position] for position in range(len(last))}
            return found.pop() if len(found) == 1 else None, tuple(before), last
        return roles.get((len(before),)), tuple(before), (last,)
