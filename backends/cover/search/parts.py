"""Pieces of a search, as plain data. Threads, checkpoints and clusters all divide work this way."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from puzzlec.basics.ragged import Ints, ints

Orbits = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Part:
    """A set of covers, each with a weight. Its meaning does not depend on how it is searched.

    A *step* is an option that is chosen, or the complement `~option` of one that is banned. The
    part holds the covers that agree with `cube` and then either with all of `path`, or with `path`
    up to a step that has `rivals` and with the opposite of that step.

    A cover weighs the product, over `orbits`, of the orbit's size divided by the number of its
    options in the cover. The first option of each orbit is chosen in `cube`.
    """

    cube: Ints = field(default_factory=ints)
    path: Ints = field(default_factory=ints)
    rivals: Ints = field(default_factory=ints)  # per step of `path`, the branches untried beside it
    orbits: Orbits = ()
    share: float = 1.0  # of the whole search, roughly, before any of `path` was searched
    delays: Ints = field(default_factory=ints)  # a hint for branching, which may be dropped

    @property
    def is_whole(self) -> bool:
        return not len(self.cube) and not len(self.path)

    def check(self, option_count: int) -> None:
        """The kernels trust their input, so a part from outside is looked at first."""
        steps = np.concatenate([self.cube, self.path])
        chosen = set(self.cube.tolist())
        if not (
            ((steps >= -option_count) & (steps < option_count)).all()
            and len(self.rivals) == len(self.path)
            and ((self.rivals == 0) | ((self.rivals > 0) & (self.path >= 0))).all()
            and all(orbit and orbit[0] in chosen for orbit in self.orbits)
            and all(0 <= option < option_count for orbit in self.orbits for option in orbit)
        ):
            raise ValueError("this part does not belong to this matrix")

    @cached_property
    def share_left(self) -> float:
        """Takes a node's branches to be equally large, and each ban in `path` to be a spent one."""
        left, scale, spent = 0.0, self.share, 0
        for step, rivals in zip(self.path[:500].tolist(), self.rivals[:500].tolist()):
            if step < 0:
                spent += 1
            else:
                scale /= spent + 1 + rivals
                left, spent = left + scale * rivals, 0
        return left + scale

    def halves(self) -> tuple[Part, Part] | None:
        """Parts for the two sides of the first step that has rivals, if there is one."""
        forks = np.flatnonzero(self.rivals)
        if not len(forks):
            return None
        after = int(forks[0]) + 1
        cube = np.concatenate([self.cube, self.path[:after]])
        head = replace(self, path=self.path[:after], rivals=self.rivals[:after])
        share = head.share_left / (int(self.rivals[after - 1]) + 1)
        taken = replace(
            self, cube=cube, path=self.path[after:], rivals=self.rivals[after:], share=share
        )
        share = max(self.share_left - taken.share_left, 0.0)
        cube = np.append(cube[:-1], ~cube[-1])
        return taken, replace(self, cube=cube, path=ints(), rivals=ints(), share=share)

    def cubes(self) -> Iterator[Ints]:
        """Disjoint lists of steps that together hold the part's covers."""
        for fork in np.flatnonzero(self.rivals).tolist():
            yield np.concatenate([self.cube, self.path[:fork], [~self.path[fork]]])
        yield np.concatenate([self.cube, self.path])


class PartQueue:
    """Parts, the largest first."""

    def __init__(self, parts: Sequence[Part] = ()) -> None:
        self._heap: list[tuple[float, int, Part]] = []
        self._pushed = 0
        for part in parts:
            self.push(part)

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[Part]:
        """In no useful order, but in the same one on every run."""
        return (part for _, _, part in self._heap)

    def push(self, part: Part) -> None:
        self._pushed += 1
        heapq.heappush(self._heap, (-part.share_left, self._pushed, part))

    def pop(self) -> Part:
        return heapq.heappop(self._heap)[2]
