"""Rows that keep only some solutions of each symmetry class. They are added only on request."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged, among, without
from puzzlec.compiler.flat.model import FALSE, NO_ORIGIN, TRUE, Counts, FlatModel, negated
from puzzlec.compiler.flat.passes import AFTER_ADDING, simplified


def with_lexicographic_leaders(model: FlatModel) -> FlatModel:
    """Keeps exactly the solution of each class whose shown facts come first."""
    shown = model.shown_facts
    motions = [] if model.symmetries is None else list(model.symmetries[1:, : len(shown)])
    return with_leaders_among(model, (shown[images] for images in motions))


def with_leaders_among(model: FlatModel, rivals: Iterable[Ints]) -> FlatModel:
    """Keeps the solutions that no rival comes before. A rival has a literal for each shown fact."""
    blocks, size, shown = [model.counts], model.variable_count, model.shown_facts
    for rival in rivals:
        moved = shown != rival
        own, other = shown[moved], rival[moved]
        tied = 2 * np.arange(size + 1, size + 1 + len(own))  # equal up to and including here
        before = np.append(TRUE, tied)[:-1]
        size += len(own)
        for clause in (
            (negated(before), own, negated(other)),
            (negated(before), own, tied),
            (negated(before), negated(other), tied),
            (negated(tied), before),
            (negated(tied), negated(own), other),
        ):
            rows = Ragged.of_table(np.column_stack(clause))
            blocks.append(Counts.plain(rows, 1, len(clause), NO_ORIGIN))
    joined = replace(model, variable_count=size, counts=Counts.joined(blocks), symmetries=None)
    return simplified(joined, AFTER_ADDING)


def with_one_item_restricted(model: FlatModel) -> FlatModel:
    """Keeps at least one solution of each class, and adds no variable.

    An exactly-one row that every symmetry keeps, such as a piece's, gets one fact of each orbit.
    """
    if model.symmetries is None or model.is_refuted:
        return model
    counts, best, best_share = model.counts, None, 1.0
    is_first = model.symmetries.min(axis=0) == np.arange(len(model.facts))
    for row in np.flatnonzero(counts.exclusive & (counts.low == 1)).tolist():
        literals = counts.literals[row]
        facts = model.facts_of(Ragged.of_table(literals[None])).values
        facts = facts[model.facts[facts] != TRUE]
        images = model.facts[model.symmetries[:, facts]]
        if len(facts) == len(literals) and among(images, literals).all():
            kept = model.facts[facts[is_first[facts]]]
            if 0 < (share := len(kept) / len(literals)) < best_share:
                best, best_share = without(literals, kept), share
    if best is None:
        return model
    banned = Counts.plain(Ragged.of_table(best[None]), 0, 0, NO_ORIGIN)
    return simplified(model.adding(banned), AFTER_ADDING)


def with_symmetries(model: FlatModel, group: Ints) -> FlatModel:
    """Also fixes each fact whose image is fixed, so that the open ones are permuted."""
    while not model.is_refuted:
        images, is_open = model.facts[group], model.facts > TRUE
        false, true = (model.facts[is_open & (images == x).any(axis=0)] for x in (FALSE, TRUE))
        if not len(false) and not len(true):
            break
        untrue = Ragged.of_table(np.concatenate([false, negated(true)])[None])
        model = simplified(model.adding(Counts.plain(untrue, 0, 0, NO_ORIGIN)), AFTER_ADDING)
    return replace(model, symmetries=group)
