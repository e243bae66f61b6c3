"""Counts a model's solutions, and their classes under a group, without listing them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np

from puzzlec.backends.protocol import Goal, Run
from puzzlec.basics.ragged import Ints, Ragged, among, distinct
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.components import connect_rows
from puzzlec.compiler.flat.model import NO_ORIGIN, Counts, FlatModel
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified
from puzzlec.solving.driver import Driver

_MOST_PARTS = 200  # beyond it, starting an engine for each costs more than it saves


def totals(model: FlatModel, driver: Driver, rival: Run | None = None) -> Iterator[int]:
    """Lower bounds on the number of solutions, of which the last is exact."""
    yield 0
    if model.is_refuted:
        return
    factor, parts = _independent_parts(model)
    for part in parts:
        total = 0
        for run, _ in driver.slices(part, Goal.COUNT, rival=rival if part is model else None):
            total = run.total
            yield factor * total if part is parts[-1] else 0
        if not (factor := factor * total):
            break
    yield factor


def _independent_parts(model: FlatModel) -> tuple[int, list[FlatModel]]:
    """A factor for the variables that are on their own, and a model for each other part."""
    counts, size = model.counts, model.variable_count + 1
    if len(model.colourings):
        return 1, [model]
    variables = counts.literals.holding(counts.literals.values >> 1)
    part_of = connect_rows(size, variables)
    row_parts = part_of[variables.values[variables.starts[:-1]]]
    row_counts = np.bincount(row_parts, minlength=size)
    alone = (row_counts[row_parts] == 1) & counts.exclusive
    factor = prod((variables.lengths + 1 - counts.low)[alone].tolist())
    factor <<= int((row_counts[part_of[1:]] == 0).sum())
    labels = distinct(row_parts[~alone])
    if factor == 1 and len(labels) == 1:
        return 1, [model]
    parts = []
    for bundle in np.array_split(labels, min(len(labels), _MOST_PARTS)) if len(labels) else ():
        inside = among(part_of, bundle)
        table = np.repeat(2 * np.cumsum(inside) * inside, 2) + np.tile(
            [0, 1], size
        ) * inside.repeat(2)
        rows = counts.where(among(row_parts, bundle))
        rows = replace(rows, literals=rows.literals.holding(table[rows.literals.values]))
        symmetries = model.symmetries if len(labels) == 1 else None
        facts = table[model.facts]
        parts.append(
            FlatModel(int(inside.sum()), rows, facts, model.labels, None, model.orders, symmetries)
        )
    return factor, sorted(parts, key=lambda part: part.variable_count)


def class_count(model: FlatModel, total: int, group: Ints, driver: Driver) -> int:
    """Burnside's lemma: the classes number the mean, over the group, of the solutions it fixes."""
    fixed = total
    counts = model.counts
    homes = AtMostOnes(counts, counts.exclusive, model.literal_count).homes[model.facts]
    for member, alike in _conjugacy_classes(group)[1:] if total else ():
        # Usually some piece clashes with its own image wherever it lies.
        clashing = np.zeros(model.literal_count, np.bool_)
        is_moved = model.facts != model.facts[member]
        clashing[model.facts[is_moved & (homes == homes[member]) & (homes != HOMELESS)]] = True
        if (
            counts.literals.sums(counts.weights * ~clashing[counts.literals.values]) < counts.low
        ).any():
            continue
        pairs = Ragged.of_table(np.column_stack([model.facts, model.facts[member] ^ 1]))
        unmoved = simplified(model.adding(Counts.plain(pairs, 1, 1, NO_ORIGIN)), AFTER_ADDING)
        *_, count = totals(unmoved, driver)
        fixed += alike * count
    classes, rest = divmod(fixed, len(group))
    if rest:
        raise RuntimeError("the counts disagree with the symmetries; please report this")
    return classes


def _conjugacy_classes(group: Ints) -> list[tuple[Ints, int]]:
    """A member of each class, with the class's size. Members of a class fix equally many."""
    base, unsettled = [], group[1:] != group[0]
    while len(unsettled):  # facts that only the identity fixes, so their images name a member
        base.append(int(unsettled[0].argmax()))
        unsettled = unsettled[~unsettled[:, base[-1]]]
    preimages = np.array([(group == fact).argmax(axis=1) for fact in base], np.int64)
    preimages = preimages.reshape(len(base), len(group)).T
    classes, seen = [], set[tuple[int, ...]]()
    for member in group:
        if tuple(member[base].tolist()) not in seen:
            conjugates = set(map(tuple, np.take_along_axis(group, member[preimages], 1).tolist()))
            seen |= conjugates
            classes.append((member, len(conjugates)))
    return classes
