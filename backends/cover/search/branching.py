"""Rules for choosing the demand to branch on, made from suggested orders of the primary items.

A rule gives each demand a *delay*, and the search takes the demand with the least
(size - 1) * 2**delay. Dead ends and forced moves therefore come first under every rule.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from puzzlec.backends.cover.matrix.tables import Tables
from puzzlec.basics.ragged import Ints, among

MOST_DELAY = 24
_GENTLE_DELAY = 6


def demand_orders(tables: Tables, orders: Sequence[Ints]) -> list[Ints]:
    """The primary demands of each order, once each."""
    result = []
    for items in orders:
        demands = np.searchsorted(tables.primary_items, items[among(items, tables.primary_items)])
        result.append(demands[np.sort(np.unique(demands, return_index=True)[1])])
    return result


def ordered_rules(tables: Tables, orders: Sequence[Ints]) -> list[Ints]:
    """A gentle and a strict preference for the early items of the most compact order.

    That leaves one short edge between the filled and the empty, where mistakes show early.
    """
    known = [order for order in demand_orders(tables, orders) if len(order)]
    order = min(known or [np.arange(tables.primary_count)], key=lambda each: _span(tables, each))
    gentle = np.full(tables.demand_count, _GENTLE_DELAY // 2)
    strict = np.full(tables.demand_count, MOST_DELAY)
    for delays, most in ((gentle, _GENTLE_DELAY), (strict, MOST_DELAY)):
        delays[order] = np.arange(len(order)) * most // max(len(order), 1)
    return [gentle, strict]


def _span(tables: Tables, order: Ints) -> float:
    """How far apart an option's first and last items are, as a share of the order, summed."""
    members = tables.members.take(order)
    first, last = np.full(tables.option_count, len(order)), np.zeros(tables.option_count, np.int64)
    np.minimum.at(first, members.values, members.owners)
    np.maximum.at(last, members.values, members.owners)
    return float(np.maximum(last - first, 0).sum()) / max(len(order), 1)
