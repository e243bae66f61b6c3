"""Judges an arrangement by each rule's plain meaning. It shares no code with lowering."""

from __future__ import annotations

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.compiler import terms as t
from puzzlec.compiler.definition import Arrangement, Definition, Placed
from puzzlec.compiler.space.grids import Cell, Turn, Vector, minus, plus
from puzzlec.compiler.space.pieces import Orientation, traded_names
from puzzlec.compiler.space.shapes import connected_parts

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
}


class _Undefined(Exception):
    pass


class Checker:
    """Remembers what it has worked out about single placed pieces, as solutions share them."""

    def __init__(self, puzzle: Definition) -> None:
        self.puzzle = puzzle
        self.stock = {piece.name: piece for piece in puzzle.pieces}
        self.pose = cache(self._pose)
        self.fits = cache(self._fits)
        self.touches = cache(self._touches)
        self.rim = cache(self._rim)
        self.points = cache(self._points)
        self.pose_points = cache(self._pose_points)
        self.extreme = cache(self._extreme)
        if puzzle.space:
            self.space, self.grid = puzzle.space, puzzle.space.grid

    def fault(self, arrangement: Arrangement) -> Diagnostic | None:
        """The first thing wrong, or None for a solution."""
        if message := next(self._basic_faults(arrangement), None):
            return Diagnostic(message)
        judge = _Judge(self, arrangement)
        for rule in self.puzzle.rules:
            if not judge.value(rule.condition):
                where = f" where {rule.detail}" if rule.detail else ""
                return Diagnostic(f"this rule is broken{where}", rule.span)
        if self.puzzle.objective and self.score(arrangement) is None:
            return Diagnostic("the objective is undefined", self.puzzle.objective.span)
        return None

    def score(self, arrangement: Arrangement) -> int | None:
        if self.puzzle.objective is None:
            return None
        try:
            return int(_Judge(self, arrangement).value(self.puzzle.objective.value))
        except _Undefined:
            return None

    def _basic_faults(self, arrangement: Arrangement) -> Iterator[str]:
        puzzle = self.puzzle
        for variable in puzzle.variables:
            value = arrangement.variables.get(variable.name)
            if value is None or value not in variable.domain:
                yield f"{variable.name} does not have one value from its domain"
        for placed in arrangement.pieces:
            if not self.fits(placed):
                yield f"{placed.name} cannot lie on {list(placed.cells)}"
        copies = Counter(placed.name for placed in arrangement.pieces)
        for piece in puzzle.pieces:
            used = copies[piece.name]
            if used < piece.least or (piece.most is not None and used > piece.most):
                yield f"{piece.name} is placed {used} times"
        covered = [cell for placed in arrangement.pieces for cell in placed.cells]
        if len(set(covered)) < len(covered):
            yield f"two pieces cover {Counter(covered).most_common(1)[0][0]}"
        if puzzle.pieces and not puzzle.partial and len(covered) < len(self.space.cells):
            yield f"nothing covers {min(self.space.region.cells.difference(covered))}"
        if puzzle.pieces and self.grid.is_edges and not puzzle.crossings:
            owner = {cell: placed for placed in arrangement.pieces for cell in placed.cells}
            for (r, c), placed in owner.items():
                if r % 2 == 0 and owner.get((r, c + 2)) == placed:
                    above, below = owner.get((r - 1, c + 1)), owner.get((r + 1, c + 1))
                    if above and above == below != placed:
                        yield f"{placed.name} crosses {above.name}"

    def _pose(self, placed: Placed) -> tuple[Orientation, Vector]:
        """How a piece lies, and how far it is moved."""
        sites = list(map(self.grid.site, placed.cells))
        orientation = self.grid.normalised(sites)
        return orientation, minus(min(sites), orientation[0])

    def _fits(self, placed: Placed) -> bool:
        return (
            placed.name in self.stock
            and self.space.region.cells.issuperset(placed.cells)
            and self.pose(placed)[0] in self.stock[placed.name].orientations
        )

    def _rim(self, placed: Placed, by_point: bool) -> frozenset[Cell]:
        around = (self.grid.neighbours(cell, by_point) for cell in placed.cells)
        return frozenset[Cell]().union(*around).difference(placed.cells)

    def _extreme(self, edge: str) -> tuple[int, int]:
        name, pick = t.EXTREMES[edge]
        axis = self.grid.axes.index(name)
        return axis, pick(cell[axis] for cell in self.space.cells)

    def _touches(self, placed: Placed, edge: str) -> bool:
        if edge in t.EXTREMES:
            axis, last = self.extreme(edge)
            return any(cell[axis] == last for cell in placed.cells)
        beyond = self.rim(placed, False) - self.space.region.cells
        if edge == "hole":
            return bool(beyond & self.space.holes)
        return bool(beyond if edge == "boundary" else beyond - self.space.holes)

    def _points(self, placed: Placed, corners: bool) -> list[Vector]:
        """The grid points that a piece has, or only its convex corners."""
        orientation, shift = self.pose(placed)
        return [plus(point, shift) for point in self.pose_points(orientation, corners)]

    def _pose_points(self, orientation: Orientation, corners: bool) -> list[Vector]:
        around = defaultdict(list)
        for cell in map(self.grid.cell, orientation):
            for point in self.grid.points(cell):
                around[point].append(cell)
        return [
            point
            for point, cells in around.items()
            if not corners
            or min(map(len, connected_parts(cells, self.grid.neighbours))) <= self.grid.corner_cells
        ]


class _Judge:
    """The value of terms in one arrangement."""

    def __init__(self, checker: Checker, arrangement: Arrangement) -> None:
        self.checker = checker
        self.pieces = arrangement.pieces
        self.variables = arrangement.variables
        self.bound: dict[t.Copy, Placed] = {}
        self.known: dict[t.Term, Any] = {}

    @cached_property
    def owner(self) -> dict[Cell, Placed]:
        return {cell: placed for placed in self.pieces for cell in placed.cells}

    @cached_property
    def occupied(self) -> frozenset[Cell]:
        return frozenset(self.owner)

    def value(self, term: t.Operand) -> Any:
        if isinstance(term, t.Variable):
            return self.variables[term.name]
        if not isinstance(term, t.Term):
            return term
        if term not in self.known:
            try:
                self.known[term] = self._meaning(term)
            except _Undefined:
                if term.kind != "bool":
                    raise
                self.known[term] = False
        return self.known[term]

    def _meaning(self, term: t.Term) -> Any:
        value = self.value
        match term:
            case t.Not(operand):
                return not value(operand)
            case t.Junction(is_and, operands):
                return (all if is_and else any)(map(value, operands))
            case t.Compare(name, left, right):
                return _FUNCTIONS[name](value(left), value(right))
            case t.Table(operands, rows):
                return tuple(map(value, operands)) in rows
            case t.AllDifferent(operands):
                return len(set(map(value, operands))) == len(operands)
            case t.Sum(addends, constant):
                return constant + sum(factor * value(addend) for factor, addend in addends)
            case t.Arithmetic(name, operands):
                try:
                    return _FUNCTIONS[name](*map(value, operands))
                except ZeroDivisionError:
                    raise _Undefined from None
            case t.Select(index, cases):
                if value(index) not in cases:
                    raise _Undefined
                return value(cases[value(index)])
        return self._piece_meaning(term)

    def _piece_meaning(self, term: t.Term) -> Any:
        match term:
            case t.OverPieces():
                return (all if term.kind == "bool" else sum)(self._each_value(term))
            case t.Named(copy, names):
                return self.bound[copy].name in names
            case t.Size(copy):
                return len(self.bound[copy].cells)
            case t.Touches(copy, edge):
                return self.checker.touches(self.bound[copy], edge)
            case t.Overlaps(copy, relation, cells):
                there = [cell in cells for cell in self.bound[copy].cells]
                if relation == "crosses":
                    return any(there) and not all(there)
                return all(there) if relation == "inside" else any(there)
            case t.Contact(copy, other, by_point):
                rim = self.checker.rim(self.bound[copy], by_point)
                if isinstance(other, t.Copy):
                    return not rim.isdisjoint(self.bound[other].cells)
                return any(self.owner[cell].name in other for cell in rim if cell in self.owner)
            case t.SameCopy(copy, other):
                return self.bound[copy] == self.bound[other]
            case t.Filled(cell):
                return cell in self.owner
            case t.Covered(cells):
                return len(self.occupied & cells)
            case t.NoMeeting(count, corners):
                points = (self.checker.points(placed, corners) for placed in self.pieces)
                return all(n < count for n in Counter(p for own in points for p in own).values())
            case t.Symmetric(turn):
                return self._is_symmetric(turn)
        raise NotImplementedError(term)

    def _each_value(self, term: t.OverPieces) -> list[Any]:
        outer, values = self.known, []
        try:
            for placed in self.pieces:
                if placed.name in term.names:
                    self.bound[term.copy], self.known = placed, {}
                    values.append(self.value(term.body))
        finally:
            self.known = outer
        return values

    def _is_symmetric(self, turn: Turn) -> bool:
        puzzle, space = self.checker.puzzle, self.checker.space
        motion = next((motion for motion in space.motions if motion.turn == turn), None)
        if motion is None:
            return False
        image = dict(zip(space.cells, (space.cells[number] for number in motion.images.tolist())))
        names = traded_names(space.grid, puzzle.pieces, turn)
        moved = {(names[name], tuple(sorted(image[c] for c in own))) for name, own in self.pieces}
        return moved == set(self.pieces) and all(
            target is not None
            and self.value(target) == puzzle.moved_value(motion, variable, self.value(variable))
            for variable, target in puzzle.moved_variables(motion).items()
        )
