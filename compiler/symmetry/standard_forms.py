"""Rows about the standard forms of `renamings`.

A *grid* holds the literals of one array: a row for each variable and a column for each value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from puzzlec.basics.ragged import Ints, Ragged
from puzzlec.compiler.flat.extension import Extension
from puzzlec.compiler.flat.model import FALSE, NO_ORIGIN, TRUE, Counts, FlatModel, negated
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.symmetry.breaking import with_leaders_among
from puzzlec.compiler.symmetry.renamings import Renamable

Grid = list[list[int]]


def in_standard_form(arrays: Sequence[Renamable], fact_count: int) -> Extension:
    builder = _builder_after(fact_count)
    for array in arrays:
        _require_standard(builder, _holding(array.facts).tolist())
    return Extension(builder.finish(), builder.variable_count - fact_count)


def using(array: Renamable, used: int) -> Extension:
    """For a standard form: it has just so many different values."""
    last, beyond = _holding(array.facts[:, used - 1]), _holding(array.facts[:, used:]).ravel()
    rows = Ragged.of([last.tolist(), beyond.tolist()])
    return Extension(Counts.plain(rows, np.array([1, 0]), np.array([len(last), 0]), NO_ORIGIN))


def renamed_by(motion: Ints, arrays: Sequence[Renamable]) -> Extension:
    """For a standard form: the motion does no more to these arrays than rename their values."""
    builder = _builder_after(len(motion))
    for array in arrays:
        facts = array.facts[:, : array.most_used]
        sources, targets = _holding(facts).T.tolist(), _holding(motion[facts]).T.tolist()
        becomes = [[_coincide(builder, own, other) for other in targets] for own in sources]
        for line in (*becomes, *zip(*becomes)):
            builder.count(line, 0, 1)
    return Extension(builder.finish(), builder.variable_count - len(motion))


def with_standard_leaders(model: FlatModel, group: Ints, arrays: Sequence[Renamable]) -> FlatModel:
    """Keeps exactly one solution of each class, under the group and the renamings together."""
    builder = _builder_after(model.variable_count)
    for array in arrays:
        _require_standard(builder, model.facts[array.facts].tolist())
    rivals = []
    for motion in group[1:]:
        image = model.facts[motion]
        for array in arrays:
            facts = array.facts[:, : array.most_used]  # the other values are never used
            image[array.facts] = model.facts[array.facts]
            image[facts] = _standardised(builder, model.facts[motion[facts]].tolist())
        rivals.append(image[: model.shown_count])
    rows = builder.finish()
    rows = replace(rows, origins=np.full(len(rows), NO_ORIGIN))
    standard = replace(model.adding(rows), variable_count=builder.variable_count)
    return with_leaders_among(standard, rivals)


def _holding(facts: Ints) -> Ints:
    return 2 * facts + 2


def _builder_after(variable_count: int) -> Builder:
    builder = Builder()
    builder.fresh(variable_count)
    return builder


def _coincide(builder: Builder, these: Sequence[int], those: Sequence[int]) -> int:
    """A literal that says that both are true at some place."""
    return builder.any([builder.all(pair) for pair in zip(these, those)])


def _seen_before(builder: Builder, grid: Grid) -> Grid:
    """For each variable and value, whether an earlier variable has that value."""
    seen = [[FALSE] * len(grid[0])]
    for row in grid[:-1]:
        seen.append([builder.any(pair) for pair in zip(seen[-1], row)])
    return seen


def _require_standard(builder: Builder, grid: Grid) -> None:
    """A value may be used only after the one before it."""
    possible = [
        [literal if value <= place else FALSE for value, literal in enumerate(row[:-1])]
        for place, row in enumerate(grid)
    ]
    for row, seen in zip(grid, _seen_before(builder, possible)):
        builder.clauses([[negated(literal), earlier] for literal, earlier in zip(row[1:], seen)])


def _standardised(builder: Builder, grid: Grid) -> Grid:
    """The literals of its standard form."""
    debuts = [
        [builder.all([literal, negated(earlier)]) for literal, earlier in zip(row, seen)]
        for row, seen in zip(grid, _seen_before(builder, grid))
    ]
    # For each variable and number, whether just so many different values come before it.
    tallies = [[TRUE] + [FALSE] * (len(grid[0]) - 1)]
    for row in debuts[:-1]:
        is_new, tally = builder.any(row), tallies[-1]
        steps = zip([FALSE, *tally], tally)
        tallies.append([_coincide(builder, step, [is_new, negated(is_new)]) for step in steps])
    # For each new name and old value, whether the one is given to the other.
    given = [[_coincide(builder, old, new) for old in zip(*debuts)] for new in zip(*tallies)]
    return [[_coincide(builder, row, olds) for olds in given] for row in grid]
