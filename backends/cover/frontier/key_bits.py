"""Shares the bits of a key among fields that are each needed for a stretch of steps."""

from __future__ import annotations

import heapq


class KeyBits:
    def __init__(self) -> None:
        self.count = 0
        self._lent: dict[int, list[tuple[int, int]]] = {}  # by width, a heap of (last step, place)

    @property
    def words(self) -> int:
        return max((self.count + 63) // 64, 1)

    def reserve(self, width: int) -> int:
        """The first bit of a field that is kept for good. No field lies across two words."""
        if self.count % 64 + width > 64:
            self.count += -self.count % 64
        self.count += width
        return self.count - width

    def place(self, first: int, last: int, width: int) -> int:
        """Likewise for a stretch of steps. The fewest bits are used if `first` never falls."""
        heap = self._lent.setdefault(width, [])
        place = heapq.heappop(heap)[1] if heap and heap[0][0] < first else self.reserve(width)
        heapq.heappush(heap, (last, place))
        return place
