"""States a weighted item with colours alone, as the paths through a layered automaton.

Each layer reads one primary item: an option for each step, whose colours tie it to the layer
before, to the layer after, and to the weight of the option chosen at that item.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from puzzlec.basics import limits

Step = tuple[int, int, int]  # the sum so far, the weight read, and the new sum
_SAFE = -1  # a sum that meets the bounds whatever follows


@dataclass
class Item:
    options: dict[int, int]  # each with its colour, or 0
    low: int
    high: int
    origin: int


@dataclass
class Automata:
    option_count: int
    items: list[Item] = field(default_factory=list)

    def add(
        self,
        item: Item,
        weights: Mapping[int, int],
        homes: Mapping[int, Sequence[int]],
        home_of: Sequence[int],
    ) -> None:
        """`homes` holds the options of primary items, and `home_of` names one for each option."""
        layers: dict[int, dict[int, int]] = defaultdict(dict)
        for option, weight in weights.items():
            layers[home_of[option]][option] = weight
        readings = [{o: own.get(o, 0) for o in homes[home]} for home, own in layers.items()]
        # Heavy weights first: the sums that can still meet the bounds then stay few.
        readings.sort(key=lambda reading: -max(reading.values()))
        steps = _steps([sorted(set(r.values())) for r in readings], item.low, item.high)
        arriving: dict[int, int] = {}
        for reading, own in zip(readings, steps):
            options = range(self.option_count, self.option_count + len(own))
            self.option_count += len(own)
            sums, read, reached = ({o: s[n] for o, s in zip(options, own)} for n in range(3))
            self.items.append(Item(dict.fromkeys(options, 0), 1, 1, item.origin))
            self._tie(reading | read, item.origin)
            self._tie(arriving | sums, item.origin)
            arriving = reached

    def _tie(self, values: Mapping[int, int], origin: int) -> None:
        colours = {value: n for n, value in enumerate(sorted(set(values.values())), 1)}
        if len(colours) > 1:
            self.items.append(
                Item({o: colours[value] for o, value in values.items()}, 0, 1, origin)
            )


def _steps(layers: Sequence[Sequence[int]], low: int, high: int) -> list[list[Step]]:
    least, most = sum(layer[0] for layer in layers), sum(layer[-1] for layer in layers)
    sums, steps, size = [0], [], 0
    for layer in layers:
        least, most = least - layer[0], most - layer[-1]
        size += len(sums) * len(layer)
        limits.PLACEMENTS.check(size)
        own = []
        for before in sums:
            for weight in layer:
                after = before + weight
                if before == _SAFE or (low <= after + least and after + most <= high):
                    own.append((before, weight, _SAFE))
                elif low <= after + most and after + least <= high:
                    own.append((before, weight, after))
        steps.append(own)
        sums = sorted({after for _, _, after in own})
    alive = {_SAFE}
    for own in reversed(steps):
        own[:] = [step for step in own if step[2] in alive]
        alive = {before for before, _, _ in own}
    return steps
