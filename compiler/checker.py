"""Judges an arrangement by each rule's plain meaning. It shares no code with lowering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.compiler.definition import Arrangement, Definition, Placed, Rule
from puzzlec.compiler.space.grids import Cell, Vector
from puzzlec.compiler.space.pieces import Orientation
from puzzlec.compiler.terms import Copy, Operand, Term, Undefined

T = TypeVar("T")


class Checker:
    """Remembers what it has worked out about single placed pieces, as solutions share them."""

    def __init__(self, puzzle: Definition) -> None:
        self.puzzle = puzzle
        self.evaluations = 0  # roughly the terms, variables and pieces that it has looked at
        self.stock = {piece.name: piece for piece in puzzle.pieces}
        self.studied = cache(lambda placed: Studied(self, placed))
        self._remembered: dict[Hashable, Any] = {}
        self._variable_names = [variable.name for variable in puzzle.variables]
        if puzzle.space:
            self.space, self.grid = puzzle.space, puzzle.space.grid

    def remembered(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(checker, *arguments)`, worked out once."""
        key = work, arguments
        if key not in self._remembered:
            self._remembered[key] = work(self, *arguments)
        result: T = self._remembered[key]
        return result

    def fault(
        self, arrangement: Arrangement, rules: Iterable[Rule] | None = None
    ) -> Diagnostic | None:
        """The first thing wrong, or None for a solution. Hidden variables need values too."""
        judge = Judge(self, arrangement)
        if message := self._variable_fault(judge) or next(self._packing_faults(judge), None):
            return Diagnostic(message)
        for rule in self.puzzle.rules if rules is None else rules:
            if not judge.value(rule.condition):
                where = f" where {rule.detail}" if rule.detail else ""
                return Diagnostic(f"this rule is broken{where}", rule.span)
        if self.puzzle.objective and self._score(judge) is None:
            return Diagnostic("the objective is undefined", self.puzzle.objective.span)
        return None

    def score(self, arrangement: Arrangement) -> int | None:
        return self._score(Judge(self, arrangement)) if self.puzzle.objective else None

    def _score(self, judge: Judge) -> int | None:
        assert self.puzzle.objective
        try:
            return int(judge.value(self.puzzle.objective.value))
        except Undefined:
            return None

    def _variable_fault(self, judge: Judge) -> str | None:
        variables = self.puzzle.variables
        values = list(map(judge.variables.get, self._variable_names))
        self.evaluations += len(values)
        for variable, value in zip(variables, values):
            if value is None or value not in variable.domain:
                return f"{variable.name} does not have one value from its domain"
        judge.known.update(zip(variables, values))
        return None

    def _packing_faults(self, judge: Judge) -> Iterator[str]:
        puzzle, pieces = self.puzzle, judge.pieces
        for piece in pieces:
            if not piece.fits:
                yield f"{piece.name} cannot lie on {list(piece.cells)}"
        if not puzzle.pieces:
            return
        for declared in puzzle.pieces:
            used = len(judge.copies_of.get(declared.name, ()))
            if used < declared.least or (declared.most is not None and used > declared.most):
                yield f"{declared.name} is placed {used} times"
        if len(judge.owner) < sum([len(piece.cells) for piece in pieces]):
            covered = Counter(cell for piece in pieces for cell in piece.cells)
            yield f"two pieces cover {covered.most_common(1)[0][0]}"
        if not puzzle.partial and len(judge.owner) < len(self.space.cells):
            yield f"nothing covers {min(self.space.region.cells.difference(judge.owner))}"
        if self.grid.crossings and not puzzle.crossings:
            for one, other in self.grid.crossings(judge.owner):
                yield f"{one.name} crosses {other.name}"


class Studied:
    """A placed piece, with what its name and cells settle. A checker has one for each."""

    def __init__(self, checker: Checker, placed: Placed) -> None:
        self.checker = checker
        self.name, self.cells = placed
        self.cell_set = frozenset(self.cells)
        self.as_owner = dict.fromkeys(self.cells, self)

    @cached_property
    def pose(self) -> tuple[Orientation, Vector]:
        """How it lies, and how far it is moved."""
        return self.checker.space.orientation_of(self.cells)

    @cached_property
    def fits(self) -> bool:
        checker = self.checker
        return (
            self.name in checker.stock
            and checker.space.region.cells.issuperset(self.cells)
            and self.pose[0] in checker.stock[self.name].orientations
        )

    @cached_property
    def beside(self) -> frozenset[Cell]:
        """The grid's cells that share a side with it."""
        return self._rim(by_point=False)

    @cached_property
    def around(self) -> frozenset[Cell]:
        """The grid's cells that share a point with it."""
        return self._rim(by_point=True)

    def _rim(self, by_point: bool) -> frozenset[Cell]:
        neighbours = (self.checker.space.neighbours(cell, by_point) for cell in self.cells)
        return frozenset[Cell]().union(*neighbours).difference(self.cells)


class Judge:
    """The value of terms in one arrangement."""

    def __init__(self, checker: Checker, arrangement: Arrangement) -> None:
        self.checker = checker
        self.variables = arrangement.variables
        self.pieces = list(map(checker.studied, arrangement.pieces))
        self.copies_of: dict[str, list[Studied]] = {}
        self.owner: dict[Cell, Studied] = {}
        for piece in self.pieces:
            self.copies_of.setdefault(piece.name, []).append(piece)
            self.owner.update(piece.as_owner)
        self.bound: dict[Copy, Studied] = {}
        self.known: dict[Operand, Any] = {}  # under the present binding of copies
        checker.evaluations += len(self.pieces)

    @cached_property
    def occupied(self) -> frozenset[Cell]:
        return frozenset(self.owner)

    def value(self, term: Operand) -> Any:
        """Raises Undefined for a number that has none."""
        value = self.known.get(term)
        if value is None:
            if not isinstance(term, Term):
                return term
            self.checker.evaluations += 1
            try:
                value = term.value(self)
            except Undefined:
                if term.kind != "bool":
                    raise
                value = False
            self.known[term] = value
        return value

    def values(self, terms: Sequence[Operand]) -> list[Any]:
        values = list(map(self.known.get, terms))
        return list(map(self.value, terms)) if None in values else values

    def for_each(self, copy: Copy, names: Iterable[str], body: Operand) -> list[Any]:
        """The body's value with the copy standing for each placed piece of these names."""
        values = []
        known, bound = self.known, self.bound
        try:
            for name in names:
                for piece in self.copies_of.get(name, ()):
                    self.known, self.bound = {}, {**bound, copy: piece}
                    values.append(self.value(body))
        finally:
            self.known, self.bound = known, bound
        return values
