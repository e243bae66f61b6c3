"""What one choice does to a state, and the interface of those who have a say in that."""

from __future__ import annotations

from dataclasses import dataclass, field

from puzzlec.backends.cover.native.records import ACTION_WORDS
from puzzlec.backends.partitions.steps import Choice


@dataclass
class Move:
    """Sets of a key's bits, as numbers. They are tested, then cleared, then set; actions follow."""

    forbidden: int = 0
    required: int = 0
    cleared: int = 0
    set: int = 0
    actions: list[list[int]] = field(default_factory=list)
    is_possible: bool = True

    def act(self, kind: int, *arguments: int) -> None:
        self.actions.append([kind, *arguments, *[0] * (ACTION_WORDS - 1 - len(arguments))])


class Tracker:
    """Keeps, in some fields of the key, what one kind of rule must remember."""

    first_key = 0  # the bits that are set before the first step

    def shape(self, move: Move, step: int, choice: Choice) -> None:
        raise NotImplementedError

    def spent_bits(self, step: int) -> int:
        """Those that no longer matter once a step's actions are done."""
        raise NotImplementedError


def mask_of(width: int) -> int:
    return (1 << width) - 1
