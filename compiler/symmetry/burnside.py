"""Burnside's lemma: the classes number the mean, over the group, of the solutions each fixes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.extension import Extension
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.symmetry.renamings import Renamable
from puzzlec.compiler.symmetry.standard_forms import renamed_by


def class_count(
    total: int,
    group: Ints,
    outline: FlatModel,
    count_with: Callable[..., int],
    arrays: Sequence[Renamable] = (),
) -> int:
    """`outline` has every solution, and may have more. It only serves to skip some counts.

    With free `arrays`, the group acts on standard forms, and both counts are of those.
    """
    fixed, shown = total, np.arange(outline.shown_count)
    counts = outline.counts
    homes = AtMostOnes(counts, counts.exclusive, outline.literal_count).homes[outline.facts]
    for member, alike in _conjugacy_classes(group)[1:]:
        images = member[shown]
        for array in arrays:
            images[array.facts] = array.facts
        if not _fixes_nothing(outline, homes, images):
            only_renamed = [renamed_by(member, arrays)] if arrays else []
            fixed += alike * count_with(Extension.equating(shown, images), *only_renamed)
    classes, rest = divmod(fixed, len(group))
    if rest:
        raise RuntimeError("the counts disagree with the symmetries; please report this")
    return classes


def _fixes_nothing(model: FlatModel, homes: Ints, images: Ints) -> bool:
    """Usually some piece clashes with its own image wherever it lies."""
    own, own_homes, counts = model.shown_facts, homes[: len(images)], model.counts
    clashes = (own != model.facts[images]) & (own_homes == homes[images]) & (own_homes != HOMELESS)
    is_possible = np.ones(model.literal_count, np.bool_)
    is_possible[own[clashes]] = False
    reach = counts.literals.sums(counts.weights * is_possible[counts.literals.values])
    return bool((reach < counts.low).any())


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
