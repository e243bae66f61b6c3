"""The models that a user would give a general solver: a Boolean for each placement, and sums.

Only the list of placements comes from puzzlec. The rules are written here afresh.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from bench import instances
from bench.workers.general_solvers import Sum
from puzzlec.compiler.definition import Placed

Rules = Callable[[Sequence[Placed]], Iterator[Sum]]
Cell = tuple[int, ...]


def _sums_by_key(
    placements: Sequence[Placed],
    keys: Callable[[Placed], Iterable[Hashable]],
    bounds: Callable[..., tuple[int, int]],
) -> Iterator[Sum]:
    """A sum for each key, in which a placement weighs as often as it has that key."""
    groups: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for number, placed in enumerate(placements):
        for key in keys(placed):
            groups[key][number] += 1
    for key, group in groups.items():
        yield Sum(list(group), list(group.values()), *bounds(key))


def _corners(cell: Cell) -> set[Cell]:
    return {(cell[0] + down, cell[1] + across) for down in (0, 1) for across in (0, 1)}


def tiling(placements: Sequence[Placed]) -> Iterator[Sum]:
    yield from _sums_by_key(placements, lambda p: p.cells, lambda _: (1, 1))


def packing(placements: Sequence[Placed]) -> Iterator[Sum]:
    yield from tiling(placements)
    yield from _sums_by_key(placements, lambda p: [p.name], lambda _: (1, 1))


def tatami(placements: Sequence[Placed]) -> Iterator[Sum]:
    """Each inner grid point is in the middle of some domino's long side."""
    yield from tiling(placements)
    middles = _sums_by_key(
        placements, lambda p: _corners(p.cells[0]) & _corners(p.cells[1]), lambda _: (1, 4)
    )
    yield from (row for row in middles if len(row.placements) == 4)


def queens(placements: Sequence[Placed]) -> Iterator[Sum]:
    yield from _sums_by_key(placements, lambda p: enumerate(p.cells[0]), lambda _: (1, 1))
    yield from _sums_by_key(
        placements,
        lambda p: [key for r, c in p.cells for key in (("rising", r + c), ("falling", r - c))],
        lambda _: (0, 1),
    )


def battleships(placements: Sequence[Placed]) -> Iterator[Sum]:
    yield from _sums_by_key(
        placements, lambda p: set().union(*map(_corners, p.cells)), lambda _: (0, 1)
    )
    yield from _sums_by_key(
        placements, lambda p: [len(p.cells)], lambda size: (instances.FLEET.count(size),) * 2
    )
    yield from _sums_by_key(
        placements,
        lambda p: [line for cell in p.cells for line in enumerate(cell)],
        lambda line: (instances.TALLIES[line[0]][line[1]],) * 2,
    )
    yield from _sums_by_key(
        placements, lambda p: {p.cells} & {(instances.SUBMARINE,)}, lambda _: (1, 1)
    )
    yield from _sums_by_key(placements, lambda p: {*p.cells} & {instances.WATER}, lambda _: (0, 0))


RULES: dict[str, Rules] = {
    rules.__name__: rules for rules in (tiling, packing, tatami, queens, battleships)
}
