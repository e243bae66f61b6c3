"""A model in the form that the cover engine's methods take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.backends.cover.matrix.covering import covering
from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.basics.ragged import Ints, Ragged, among, distinct, without
from puzzlec.compiler.flat.model import TRUE, FlatModel

_SMALLEST_HUB = 3


@dataclass(frozen=True, eq=False)
class Prepared:
    matrix: Matrix
    option_literals: Ints  # FALSE for an option that only fills an item
    orders: Sequence[Ints]  # of items
    symmetries: Ints  # of options

    @staticmethod
    def of(model: FlatModel) -> Prepared:
        lowered = covering(model, mirror_lower_bounds=True)
        matrix, origins = _with_hubs(lowered.matrix, lowered.origins)
        items = np.flatnonzero(matrix.primary)
        items = items[np.argsort(origins[items])]
        known = origins[items]
        orders = [
            items[np.searchsorted(known, order[among(order, known)])] for order in model.orders
        ]
        return Prepared(matrix, lowered.literals, orders, _symmetries(model, lowered.literals))

    def literals(self, covers: Ragged) -> Ragged:
        literals = covers.holding(self.option_literals[covers.values])
        return literals.where(literals.values > TRUE)


def options_of_facts(model: FlatModel, option_literals: Ints) -> Ints:
    """-1 for a fact that is fixed, or whose option turned out to be dead."""
    options = np.full(model.literal_count, -1)
    options[option_literals] = np.arange(len(option_literals))
    options[: TRUE + 1] = -1
    return options[model.facts]


def _symmetries(model: FlatModel, option_literals: Ints) -> Ints:
    """If the passes treated a fact and its image unalike, there are none."""
    identity = np.arange(len(option_literals))[None]
    if model.symmetries is None or len(model.symmetries) == 1:
        return identity
    own = options_of_facts(model, option_literals)
    live = own >= 0
    images = own[model.symmetries[:, live]]
    table = np.full((len(images), len(option_literals)), -1)
    table[:, own[live]] = images
    if (images < 0).any() or (table[:, own[live]] != images).any():
        return identity
    return np.array(list({row.tobytes(): row for row in table}.values()))


def _with_hubs(matrix: Matrix, origins: Ints) -> tuple[Matrix, Ints]:
    """Gathers the many two-option conflicts of one option into one item of two colours."""
    items = matrix.items
    is_pair = (
        (items.lengths == 2)
        & (matrix.low == 0)
        & (items.sums(matrix.colours + matrix.weights) == 2)
    )
    pairs = np.flatnonzero(is_pair)
    ends = items.take(pairs).values.reshape(-1, 2)
    degrees = np.bincount(ends.ravel(), minlength=matrix.option_count)
    swap = degrees[ends[:, 0]] < degrees[ends[:, 1]]
    hubs, spokes = np.where(swap[:, None], ends[:, ::-1], ends).T
    gathered = np.bincount(hubs, minlength=matrix.option_count)[hubs] >= _SMALLEST_HUB
    if not gathered.any():
        return matrix, origins
    size = matrix.option_count
    centres, rows = np.unique(hubs[gathered], return_inverse=True)
    keys = np.concatenate(
        [rows * size + spokes[gathered], np.arange(len(centres)) * size + centres]
    )
    rows, options = np.divmod(distinct(keys), size)
    kept = without(np.arange(len(items)), pairs[gathered])
    entries, none = items.entries(kept).values, np.zeros_like(centres)
    merged = Matrix(
        option_count=size,
        items=Ragged.joined([items.take(kept), Ragged.grouped(rows, options, len(centres))]),
        weights=np.concatenate([matrix.weights[entries], np.ones_like(options)]),
        colours=np.concatenate([matrix.colours[entries], 1 + (options == centres[rows])]),
        low=np.concatenate([matrix.low[kept], none]),
        high=np.concatenate([matrix.high[kept], none + 1]),
        deferred=np.concatenate([matrix.deferred[kept], none > 0]),
    )
    return merged, np.concatenate([origins[kept], none - 1])
