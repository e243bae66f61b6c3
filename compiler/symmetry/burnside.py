"""Burnside's lemma: the classes number the mean, over the group, of the solutions each fixes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from math import factorial, prod

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.flat.at_most_ones import HOMELESS, AtMostOnes
from puzzlec.compiler.flat.extension import Extension
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.symmetry.renamings import Renamable
from puzzlec.compiler.symmetry.standard_forms import in_standard_form, renamed_by

# Up to here it pays to try each kind of renaming in turn. That only equates facts, which shrinks
# the model, where allowing any renaming adds helpers that tie distant variables together.
_FEW_RENAMINGS = 120


def class_count(
    total: int,
    group: Ints,
    outline: FlatModel,
    count_with: Callable[[Sequence[Extension]], int],
    arrays: Sequence[Renamable] = (),
) -> int:
    """`outline` has every solution, and may have more. It only serves to skip some counts.

    With free `arrays`, the group acts on their standard forms, and `total` is the number of those.
    """
    shown, counts = np.arange(outline.shown_count), outline.counts
    homes = AtMostOnes(counts, counts.exclusive, outline.literal_count).homes[outline.facts]
    renamings = prod(factorial(array.facts.shape[1]) for array in arrays)
    standard = [in_standard_form(arrays, group.shape[1])] if renamings > _FEW_RENAMINGS else []

    def solutions_fixed(images: Ints, *conditions: Extension) -> int:
        if _fixes_nothing(outline, homes, images):
            return 0
        return count_with([Extension.equating(shown, images), *conditions])

    def forms_fixed(member: Ints) -> int:
        images = member[shown]
        if not standard:
            kinds = _with_each_renaming(images, arrays)
            return _mean(sum(alike * solutions_fixed(both) for both, alike in kinds), renamings)
        for array in arrays:
            images[array.facts] = array.facts
        return solutions_fixed(images, *standard, renamed_by(member, arrays))

    others = _conjugacy_classes(group)[1:]
    return _mean(total + sum(alike * forms_fixed(member) for member, alike in others), len(group))


def _mean(fixed: int, order: int) -> int:
    mean, rest = divmod(fixed, order)
    if rest:
        raise RuntimeError("the counts disagree with the symmetries; please report this")
    return mean


def _with_each_renaming(motion: Ints, arrays: Sequence[Renamable]) -> Iterator[tuple[Ints, int]]:
    """The motion together with one renaming of each kind, and how many are of that kind."""
    groups = (np.array(list(permutations(range(array.facts.shape[1])))) for array in arrays)
    for choice in product(*map(_conjugacy_classes, groups)):
        images = motion.copy()
        for array, (renaming, _) in zip(arrays, choice):
            images[array.facts] = motion[array.facts[:, renaming]]
        yield images, prod(alike for _, alike in choice)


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
