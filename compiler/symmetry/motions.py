"""A puzzle's symmetries: those that can save work, and those that make two solutions the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from puzzlec.basics.ragged import Ints
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.space.grids import Turn
from puzzlec.compiler.space.pieces import traded_names
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.space.space import Motion
from puzzlec.compiler.symmetry.groups import Group
from puzzlec.compiler.symmetry.invariance import Invariance


@dataclass(frozen=True, eq=False)
class Symmetry:
    """Each array has a row for each motion, which gives the image of each fact."""

    name: str  # of the motions that "distinct" ignores
    keeping: Ints  # a group that carries solutions onto solutions
    merging: Ints  # the part of it that "distinct" ignores
    lopsided: Ints  # other motions that "distinct" ignores, where the image is a solution
    # False when a piece's twin depends on the mirror, so two motions in turn may not make a third.
    composes: bool = True

    @staticmethod
    def trivial(fact_count: int) -> Symmetry:
        identity = np.arange(fact_count)[None]
        return Symmetry("C1, order 1", identity, identity, identity[:0])


def symmetry_of(facts: Facts) -> Symmetry:
    puzzle = facts.puzzle
    if puzzle.space is None:
        return Symmetry.trivial(len(facts))
    motions, invariance = puzzle.space.motions, Invariance(facts)
    ignored = [
        motion
        for motion in motions
        if puzzle.symmetries == "all"
        or (puzzle.symmetries == "rotations" and not motion.turn.reflects)
    ]
    trades = {
        tuple(traded_names(puzzle.space.grid, puzzle.pieces, motion.turn).values())
        for motion in motions
        if motion.turn.reflects
    }
    composes = len(trades) <= 1
    keeping, merging, lopsided = [], [], []
    proved: dict[Turn, Ints] = {motions[0].turn: np.arange(len(facts))}
    for motion in motions[1:]:
        images = _product_of_two(proved, motion.turn) if composes else None
        if images is None and invariance.holds(motion):
            images = facts.images(motion)
        if images is not None:
            proved[motion.turn] = images
            keeping.append(images)
            if motion in ignored:
                merging.append(images)
        elif motion in ignored and _can_give_a_solution(facts, motion):
            lopsided.append(facts.images(motion))
    applied = (
        ignored
        if any(_moves_a_shown_fact(facts, motion) for motion in ignored[1:])
        else motions[:1]
    )
    name = _group_name([motion.turn for motion in applied])
    others = np.array(lopsided, np.int64).reshape(len(lopsided), len(facts))
    kept, merged = (Group.generated_by(each, len(facts)).table for each in (keeping, merging))
    return Symmetry(name, kept, merged, others, composes)


def _moves_a_shown_fact(facts: Facts, motion: Motion) -> bool:
    images, shown = facts.images(motion), facts.shown_count
    return images is None or not np.array_equal(images[:shown], np.arange(shown))


def _product_of_two(proved: dict[Turn, Ints], turn: Turn) -> Ints | None:
    for first, images in proved.items():
        if (whole := turn.after(first)) in proved:
            return proved[whole][np.argsort(images)]
    return None


def _can_give_a_solution(facts: Facts, motion: Motion) -> bool:
    images = facts.images(motion)
    if images is None:
        return False
    return all(
        not piece.least or (images[facts.placements.by_piece[number]] != NO_IMAGE).any()
        for number, piece in enumerate(facts.puzzle.pieces)
    )


def _group_name(turns: Sequence[Turn]) -> str:
    rotations = [turn for turn in turns if not turn.reflects]
    order, reflects = len(rotations), len(rotations) < len(turns)
    if len(turns[0].matrix) == 2:
        return f"{'D' if reflects else 'C'}{order}, order {len(turns)}"
    half_turns = sum(turn.after(turn) == turns[0] for turn in rotations) - 1
    name = {12: "T", 24: "O"}.get(order, f"D{order // 2}" if half_turns > 1 else f"C{order}")
    return f"{name}{' with reflections' if reflects else ''}, order {len(turns)}"
