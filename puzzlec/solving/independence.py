"""Cuts a model into components that share no variable, so that their counts multiply."""

from __future__ import annotations

from dataclasses import replace
from math import prod

import numpy as np

from puzzlec.basics.ragged import Bools, among, distinct
from puzzlec.compiler.flat.components import connect_rows
from puzzlec.compiler.flat.model import FlatModel

_MOST_COMPONENTS = 200  # beyond it, starting an engine for each costs more than it saves


def independent_parts(model: FlatModel) -> tuple[int, list[FlatModel]]:
    """The count of the components that need no search, and a model for each of the others."""
    if model.is_refuted:
        return 0, []
    if len(model.colourings) or model.constraints:
        return 1, [model]
    counts, size = model.counts, model.variable_count + 1
    variables = counts.literals.holding(counts.literals.values >> 1)
    component_of = connect_rows(size, variables)
    row_components = component_of[variables.values[variables.starts[:-1]]]
    rows_in = np.bincount(row_components, minlength=size)

    is_shown = np.ones(size, np.bool_)
    if model.is_projected:
        is_shown = among(np.arange(size), model.shown_facts >> 1)
    shown_in_row = variables.sums(is_shown[variables.values])
    is_choice = (rows_in[row_components] == 1) & counts.exclusive
    # A choice may also take none of its shown literals: none at all, or a hidden one.
    may_show_none = (counts.low == 0) | (shown_in_row < variables.lengths)
    choices = (shown_in_row + may_show_none)[is_choice]
    is_free = (rows_in[component_of] == 0) & is_shown
    factor = prod(choices.tolist()) << int(is_free[1:].sum())

    others = distinct(row_components[~is_choice])
    if factor == 1 and len(others) == 1:
        return 1, [model]
    if not len(others):
        return factor, []
    parts = []
    for bundle in np.array_split(others, min(len(others), _MOST_COMPONENTS)):
        part = _restricted(model, among(component_of, bundle), among(row_components, bundle))
        parts.append(replace(part, symmetries=model.symmetries if len(others) == 1 else None))
    return factor, sorted(parts, key=lambda part: part.variable_count)


def _restricted(model: FlatModel, has_variable: Bools, has_row: Bools) -> FlatModel:
    """Facts of other variables become false."""
    positive = 2 * np.cumsum(has_variable)
    renamed = (np.column_stack([positive, positive + 1]) * has_variable[:, None]).ravel()
    rows = model.counts.where(has_row)
    return replace(
        model,
        variable_count=int(has_variable.sum()),
        counts=replace(rows, literals=rows.literals.holding(renamed[rows.literals.values])),
        facts=renamed[model.facts],
        cost=None,
    )
