"""What a state remembers of the rows that are partly settled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from puzzlec.backends.cover.frontier.key_bits import KeyBits
from puzzlec.backends.cover.native.records import ADD_WEIGHT
from puzzlec.backends.partitions.moves import Move, Tracker, mask_of
from puzzlec.backends.partitions.rules import Row
from puzzlec.backends.partitions.steps import Choice
from puzzlec.compiler.flat.model import negated, variable_of


class Bans(Tracker):
    """For rows of two literals: a bit for each later literal that they may rule out.

    States then agree whichever earlier literal it was that did so.
    """

    def __init__(self, rows: Sequence[Row], step_of: Sequence[int], bits: KeyBits) -> None:
        causes = defaultdict[int, list[int]](list)
        for row in rows:
            if len(row.literals) == 2:
                for clash in _clashes(row):
                    early, late = sorted(clash, key=lambda x: step_of[variable_of(x)])
                    if step_of[variable_of(early)] < step_of[variable_of(late)]:
                        causes[late].append(early)
        firsts = {late: min(step_of[variable_of(x)] for x in own) for late, own in causes.items()}
        self._set_by, self._tested_by, self._spent = (defaultdict[int, int](int) for _ in range(3))
        for late in sorted(causes, key=firsts.__getitem__):
            last = step_of[variable_of(late)]
            self._tested_by[late] = bit = 1 << bits.place(firsts[late], last, 1)
            self._spent[last] |= bit
            for early in causes[late]:
                self._set_by[early] |= bit

    def shape(self, move: Move, step: int, choice: Choice) -> None:
        for literal in choice.true:
            move.set |= self._set_by[literal]
            move.forbidden |= self._tested_by[literal]

    def spent_bits(self, step: int) -> int:
        return self._spent[step]


def _clashes(row: Row) -> list[tuple[int, int]]:
    cases = ([(x, weight), (negated(x), 0)] for x, weight in zip(row.literals, row.weights))
    return [(a, b) for (a, u), (b, v) in product(*cases) if not row.low <= u + v <= row.high]


class _Visit(NamedTuple):
    """Of a step to a row."""

    number: int
    place: int
    weight_left: int  # in later steps


class Sums(Tracker):
    """For longer rows: the weight of the true literals so far."""

    def __init__(self, rows: Sequence[Row], step_of: Sequence[int], bits: KeyBits) -> None:
        self._rows = rows
        self._visits = defaultdict[int, list[_Visit]](list)
        self._spent = defaultdict[int, int](int)
        weights = {n: _by_step(row, step_of) for n, row in enumerate(rows) if len(row.literals) > 2}
        spread = (number for number, own in weights.items() if len(own) > 1 and rows[number].cap)
        for number in sorted(spread, key=lambda number: min(weights[number])):
            steps, width = sorted(weights[number]), rows[number].cap.bit_length()
            place, weight_left = bits.place(steps[0], steps[-1], width), rows[number].total
            for step in steps:
                weight_left -= weights[number][step]
                self._visits[step].append(_Visit(number, place, weight_left))
            self._spent[steps[-1]] |= mask_of(width) << place

    def shape(self, move: Move, step: int, choice: Choice) -> None:
        for number, place, weight_left in self._visits[step]:
            row, gained = self._rows[number], choice.gained.get(number, 0)
            least, most_safe = row.low - weight_left, row.high - weight_left
            if row.cap > 1:
                mask = mask_of(row.cap.bit_length())
                move.act(ADD_WEIGHT, place, mask, gained, least, row.high, row.low, most_safe)
                continue
            # One bit needs no action, as what becomes of each of its values is known now.
            outcomes = set()
            if least <= gained <= row.high:
                outcomes.add(row.low if row.low <= gained <= most_safe else gained)
            else:
                move.required |= 1 << place
            if least <= gained + 1 <= row.high:
                outcomes.add(row.low if gained + 1 <= most_safe else 1)
            else:
                move.forbidden |= 1 << place
            if outcomes == {0}:
                move.cleared |= 1 << place
            elif outcomes == {1}:
                move.set |= 1 << place

    def spent_bits(self, step: int) -> int:
        return self._spent[step]


def _by_step(row: Row, step_of: Sequence[int]) -> Mapping[int, int]:
    weights = defaultdict[int, int](int)
    for literal, weight in zip(row.literals, row.weights):
        weights[step_of[variable_of(literal)]] += weight
    return weights
