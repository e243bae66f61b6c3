"""Short proofs that a packing is impossible, in words that a person can check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import gcd

import numpy as np

from puzzlec.basics.ragged import Bools, Ints, Ragged
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.components import connect_rows
from puzzlec.compiler.packing.stock import Stock, left_by_others, stock_of
from puzzlec.compiler.space.placements import Placements
from puzzlec.compiler.space.space import Space

_LONGEST_PERIOD = 8
_LISTED_CELLS = 6
_SIGNS = {1: "+", -1: "-"}
_PARITIES = ("even", "odd")


def refutation(facts: Facts) -> str | None:
    return next(_arguments(facts), None) if facts.puzzle.pieces else None


def _arguments(facts: Facts) -> Iterator[str]:
    definition, placements = facts.puzzle, facts.placements
    cells, stock = placements.space.cells, stock_of(definition)
    for piece, table in zip(definition.pieces, placements.tables):
        if piece.least and not len(table):
            yield f"{piece.name} fits nowhere in the region"
    needed = sum(piece.least * len(piece.shape) for piece in definition.pieces)
    if needed > len(cells):
        yield f"the pieces have {needed} cells, but the region has only {len(cells)}"
    if definition.partial:
        return
    if all(piece.least == piece.most for piece in definition.pieces) and needed < len(cells):
        yield f"the pieces have only {needed} cells, but the region has {len(cells)}"
    if not _has_bit(_totals(stock, len(cells)), len(cells)):
        yield f"no choice of pieces adds up to the region's {len(cells)} cells"
    for cell in np.flatnonzero(placements.by_cell.lengths == 0).tolist():
        yield f"no piece can cover {cells[cell]}"
    sizes = np.bincount(connect_rows(len(cells), placements.cells))
    totals = _totals([Stock(size, 0, most) for size, _, most in stock], len(cells))
    for cell in np.flatnonzero(sizes).tolist():
        if not _has_bit(totals, int(sizes[cell])):
            part = f"the {sizes[cell]} cells of the part at {cells[cell]}"
            yield f"no choice of pieces adds up to {part}"
    yield from _colouring_arguments(placements, stock)


def _has_bit(bits: int, place: int) -> bool:
    return bits >> place & 1 == 1


def _totals(stock: Sequence[Stock], most: int) -> int:
    """A bit for each area that the stock can make."""
    totals = 1
    for size, least, copies in stock:
        totals <<= size * least
        spare, batch = copies - least, 1  # batches of 1, 2, 4... make every number of spare copies
        while spare > 0:
            totals |= totals << size * min(batch, spare)
            spare, batch = spare - batch, 2 * batch
        totals &= (2 << most) - 1
    return totals


def _colourings(space: Space, period: int) -> Iterator[tuple[str, Bools]]:
    """Ways to shade cells by their coordinates, each with the words that describe it."""
    axes = list(space.grid.axes[: space.grid.dimension])
    if len(space.grid.axes) > len(axes):
        axes.append("kind")
    for form in product((1, 0, -1), repeat=len(axes)):
        terms = [f"{_SIGNS[factor]} {axis}" for factor, axis in zip(form, axes) if factor]
        if not terms or terms[0].startswith("-"):  # a form and its negative shade alike
            continue
        words = " ".join(terms).removeprefix("+ ")
        values = space.coordinates @ np.array(form)
        if -1 not in form:
            yield f"{words} is even", values % 2 == 0
        if 2 < period <= _LONGEST_PERIOD and (0 not in form or len(axes) == 2):
            for rest in range(period):
                yield f"{words} is {rest} modulo {period}", values % period == rest
    for rests in product((0, 1), repeat=len(axes)):
        words = " and ".join(f"{axis} is {_PARITIES[r]}" for axis, r in zip(axes, rests))
        yield words, np.all(space.coordinates % 2 == rests, axis=1)


def _colouring_arguments(placements: Placements, declared: Sequence[Stock]) -> Iterator[str]:
    area, by_piece = len(placements.space.cells), placements.by_piece
    stock = []
    for number, (size, least, most) in enumerate(declared):
        left = left_by_others(declared, number, area, partial=False)
        most = min(most, left.most) if by_piece.lengths[number] else 0
        stock.append(Stock(size, max(least, left.least), most))
    is_known = all(own.least == own.most for own in stock)
    names, shadings = zip(*_colourings(placements.space, gcd(*(own.size for own in stock))))
    shades = np.array(shadings, np.int32).T.copy()  # a row for each cell
    fewest, most_covered, steps = np.zeros((3, len(stock), len(names)), np.int64)
    for number, table in enumerate(placements.tables):
        if len(table):
            covers = sum(shades[column] for column in table.T)
            fewest[number], most_covered[number] = np.min(covers, axis=0), np.max(covers, axis=0)
            steps[number] = _steps(covers - fewest[number]) if is_known else 0
    for number, words in enumerate(names):
        target, lows = int(shadings[number].sum()), fewest[:, number]
        opening = f"shade the {target} of {area} cells where {words}: the pieces cover"
        if (most := _most_covered(stock, most_covered[:, number], area)) < target:
            yield f"{opening} at most {most} of them"
        if (least := -_most_covered(stock, -lows, area)) > target:
            yield f"{opening} at least {least} shaded cells"
        base = sum(own.least * count for own, count in zip(stock, lows.tolist()))
        if (step := gcd(*steps[:, number].tolist())) and (target - base) % step:
            yield f"{opening} {base % step} modulo {step} of them, however they lie"
    halving = ((fewest == 1) & (most_covered == 1))[by_piece.lengths > 0].all(axis=0)
    if halving.any() and (placements.cells.lengths == 2).all():
        yield from _matching_argument(placements, shadings[halving.argmax()])


def _steps(gaps: Ints) -> Ints:
    """A common divisor of each column: the greatest power of two, which is quick to find."""
    bits = np.bitwise_or.reduce(gaps, axis=0)
    return np.asarray(bits & -bits)


def _most_covered(stock: Sequence[Stock], gains: Ints, area: int) -> int:
    """An upper bound, which lets the last optional piece be cut to fit."""
    pairs = list(zip(stock, gains.tolist()))
    total: int = sum(own.least * gain for own, gain in pairs)
    room = area - sum(own.least * own.size for own in stock)
    optional = [(own, gain) for own, gain in pairs if own.most > own.least]
    for own, gain in sorted(optional, key=lambda pair: Fraction(-pair[1], pair[0].size)):
        spare = (own.most - own.least) * own.size
        if spare >= room:
            return total + int(room * gain // own.size)
        total, room = total + (own.most - own.least) * gain, room - spare
    return total


def _matching_argument(placements: Placements, shaded: Bools) -> Iterator[str]:
    """Every piece joins a shaded cell to a plain one, so a tiling is a perfect matching."""
    ends = placements.cells.values
    partners = Ragged.grouped(ends[shaded[ends]], ends[~shaded[ends]], len(shaded)).lists()
    mate: dict[int, int] = {}
    unmatched = []
    for cell in np.flatnonzero(shaded).tolist():
        free = [other for other in partners[cell] if other not in mate]
        if free:
            mate[min(free)], mate[cell] = cell, min(free)
        else:
            unmatched.append(cell)
    for start in unmatched:
        if stuck := _augment(start, partners, mate):
            cells = sorted(placements.space.cells[cell] for cell in stuck)
            listed = ", ".join(map(str, cells[:_LISTED_CELLS]))
            if len(cells) > _LISTED_CELLS:
                listed += ", ..."
            yield f"the {len(cells)} cells {listed} have only {len(cells) - 1} to pair with"


def _augment(start: int, partners: list[list[int]], mate: dict[int, int]) -> list[int]:
    """Matches one more cell, or gives a set of cells with too few partners."""
    reached, came_from = [start], dict[int, int]()
    for cell in reached:
        for other in partners[cell]:
            if other in came_from:
                continue
            came_from[other] = cell
            if other in mate:
                reached.append(mate[other])
                continue
            end: int | None = other
            while end is not None:
                taker = came_from[end]
                freed = mate.get(taker)
                mate[end], mate[taker] = taker, end
                end = freed
            return []
    return reached
