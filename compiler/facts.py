"""Numbers all that can be true of a solution: placements, shown values, then hidden values."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, cached_property
from itertools import accumulate

import numpy as np

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, ints
from puzzlec.compiler.definition import Arrangement, Definition, Placed
from puzzlec.compiler.flat.extension import holds
from puzzlec.compiler.flat.model import negated
from puzzlec.compiler.packing.surroundings import Surroundings
from puzzlec.compiler.space.placements import NO_IMAGE, Placements
from puzzlec.compiler.space.space import Motion
from puzzlec.compiler.terms import Scalar, Variable

LARGEST_DIRECT_DOMAIN = 1000


def is_wide(variable: Variable) -> bool:
    """A wide variable has a fact for each binary digit, and any other a fact for each value."""
    return _is_wide(variable.domain)


def _is_wide(domain: Sequence[Scalar]) -> bool:
    return isinstance(domain, range) and len(domain) > LARGEST_DIRECT_DOMAIN


def fact_count(domain: Sequence[Scalar]) -> int:
    return (len(domain) - 1).bit_length() if _is_wide(domain) else len(domain)


def compact(value: Scalar) -> str:
    return str(value).replace(" ", "") if isinstance(value, tuple) else str(value)


class Facts:
    def __init__(self, puzzle: Definition) -> None:
        self.puzzle = puzzle
        self.placement_count = len(self.placements) if puzzle.pieces else 0
        hidden = (variable for variable in puzzle.variables if variable.is_hidden)
        self._variables = (*puzzle.shown_variables, *hidden)
        sizes = (fact_count(variable.domain) for variable in self._variables)
        self._starts = list(accumulate(sizes, initial=self.placement_count))
        self.shown_count = self._starts[len(puzzle.shown_variables)]
        limits.PLACEMENTS.check(len(self))
        self.of_variable = dict(zip(self._variables, map(range, self._starts, self._starts[1:])))
        self.placed = cache(self._placed)
        self.images = cache(self._images)
        if puzzle.pieces:
            self.surroundings = Surroundings(self.placements)

    def __len__(self) -> int:
        return self._starts[-1]

    def for_rules(self, definition: Definition) -> Facts:
        """For a definition that differs only in its rules. The two share all their work."""
        twin = copy(self)
        twin.puzzle = definition
        return twin

    @cached_property
    def placements(self) -> Placements:
        assert self.puzzle.space
        return Placements.on(self.puzzle.space, self.puzzle.pieces)

    @cached_property
    def _piece_starts(self) -> list[int]:
        return [int(start) for start in self.placements.by_piece.starts]

    def _placed(self, fact: int) -> Placed:
        placements, number = self.placements, bisect_right(self._piece_starts, fact) - 1
        row = placements.tables[number][fact - self._piece_starts[number]].tolist()
        return Placed(
            placements.pieces[number].name, tuple(map(placements.space.cells.__getitem__, row))
        )

    def variable_of(self, fact: int) -> tuple[Variable, int]:
        """With the fact's place among those of the variable."""
        number = bisect_right(self._starts, fact) - 1
        return self._variables[number], fact - self._starts[number]

    def literals_of_value(self, variable: Variable, value: Scalar) -> list[int]:
        """The `holds` literals that together say that it has this value of its domain."""
        own, place = self.of_variable[variable], variable.domain.index(value)
        if not is_wide(variable):
            return [holds(own[place])]
        bits = enumerate(map(holds, own))
        return [literal if place >> bit & 1 else negated(literal) for bit, literal in bits]

    @cached_property
    def labels(self) -> list[str]:
        labels = []
        if self.placement_count:
            cells = np.array([compact(cell) for cell in self.placements.space.cells], object)
            for piece, table in zip(self.placements.pieces, self.placements.tables):
                labels += [f"{piece.name} {' '.join(row)}" for row in cells[table].tolist()]
        for variable, own in self.of_variable.items():
            if is_wide(variable):
                number = f"{variable.name} - {variable.domain[0]}".removesuffix(" - 0")
                labels += [f"bit {bit} of {number}" for bit in range(len(own))]
            else:
                labels += [f"{variable.name} = {compact(value)}" for value in variable.domain]
        return labels

    def arrangement(self, true_facts: Iterable[int]) -> Arrangement:
        """A variable with no value, or with several, is left out for the checker to find."""
        facts = sorted(true_facts)
        first = bisect_left(facts, self.placement_count)
        pieces = map(self.placed, facts[:first])
        values = {}
        for variable, own in self.of_variable.items():
            end = bisect_left(facts, own.stop, first)
            if len(own) < len(variable.domain):  # it is wide
                place = sum(1 << fact - own.start for fact in facts[first:end])
                if place < len(variable.domain):
                    values[variable.name] = variable.domain[place]
            elif end == first + 1:
                values[variable.name] = variable.domain[facts[first] - own.start]
            first = end
        return Arrangement(tuple(pieces), values)

    def _images(self, motion: Motion) -> Ints | None:
        """Where a motion takes each fact, or NO_IMAGE. None if a shown variable has no place."""
        images: list[int] = []
        targets = self.puzzle.moved_variables(motion)
        for variable, own in self.of_variable.items():
            target = targets[variable]
            if target and (moved := self._value_images(motion, variable, target)) is not None:
                images += moved
            elif variable.is_hidden:
                images += [NO_IMAGE] * len(own)
            elif target is None:
                return None
            else:
                raise error(
                    f"{variable.name} and {target.name} are images under a symmetry, so their "
                    f"domains must be equal or have at most {LARGEST_DIRECT_DOMAIN} values"
                )
        placements = self.placements.images(motion) if self.puzzle.pieces else ints()
        return np.concatenate([placements, ints(images)])

    def _value_images(
        self, motion: Motion, variable: Variable, target: Variable
    ) -> Sequence[int] | None:
        """None if their facts do not correspond, as the bits of unequal domains do not."""
        if target.domain == variable.domain and not self.puzzle.value_role(variable):
            return self.of_variable[target]
        if is_wide(variable) or is_wide(target):
            return None
        facts = dict(zip(target.domain, self.of_variable[target]))
        values = (self.puzzle.moved_value(motion, variable, value) for value in variable.domain)
        return [facts.get(value, NO_IMAGE) for value in values]
