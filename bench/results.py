"""What a run measured, whether the contenders agree, and how they compare."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple

Clock = Literal["search", "process"]
Answer = dict[str, int]


@dataclass(frozen=True)
class Outcome:
    """After a timeout, both times are the limit."""

    status: Literal["done", "timeout", "not run", "failed"] = "done"
    search: float | None = None
    process: float | None = None
    peak_bytes: int | None = None
    answer: Answer = field(default_factory=dict)
    details: dict[str, float] = field(default_factory=dict)
    note: str = ""
    count_bits: int | None = None  # the width at which this program's count wraps round

    def seconds(self, clock: Clock) -> float | None:
        return self.search if clock == "search" else self.process


class Ratio(NamedTuple):
    """The fastest rival's time over ours: above 1 is a win."""

    value: float
    bound: Literal["", ">", "<"] = ""

    def __str__(self) -> str:
        return f"{self.bound} {rounded(self.value)}x".strip()


@dataclass(frozen=True)
class Result:
    suite: str
    name: str
    clock: Clock  # the one that the row is judged by
    outcomes: dict[str, Outcome]  # ours first, then the rivals'
    expected: Answer
    in_mean: bool = False  # whether it counts towards the first-solution mean

    def ratio(self, clock: Clock) -> Ratio | None:
        ours, *rivals = self.outcomes.values()
        timed = [(s, rival.status) for rival in rivals if (s := rival.seconds(clock)) is not None]
        own_seconds = ours.seconds(clock)
        if not timed or not own_seconds or self.mismatches():
            return None
        seconds, status = min(timed)
        if ours.status == "timeout":
            return None if status == "timeout" else Ratio(seconds / own_seconds, "<")
        return Ratio(seconds / own_seconds, ">" if status == "timeout" else "")

    def mismatches(self) -> list[str]:
        claims = {"expected": Outcome(answer=self.expected), **self.outcomes}
        return [
            f"{key}: {name} has {one.answer[key]}, but {other_name} has {other.answer[key]}"
            for (name, one), (other_name, other) in combinations(claims.items(), 2)
            for key in sorted(one.answer.keys() & other.answer.keys())
            if not _agree(one, other, key)
        ]

    def errors(self) -> list[str]:
        failed = [f"{n} failed: {o.note}" for n, o in self.outcomes.items() if o.status == "failed"]
        return [f"{self.suite}/{self.name}: {error}" for error in failed + self.mismatches()]


def _agree(one: Outcome, other: Outcome, key: str) -> bool:
    difference = one.answer[key] - other.answer[key]
    widths = [outcome.count_bits for outcome in (one, other) if outcome.count_bits]
    return not (difference % 2 ** min(widths) if widths else difference)


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Report:
    setting: str  # the machine, the versions and the method
    results: list[Result]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> Report:
        saved = json.loads(path.read_text())
        results = [
            Result(**row | {"outcomes": {n: Outcome(**o) for n, o in row["outcomes"].items()}})
            for row in saved["results"]
        ]
        return Report(saved["setting"], results)
