"""Measures what a spec's `expect` lines claim."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Unpack

from puzzlec.api import Puzzle, SearchOptions
from puzzlec.grammar.syntax import Expect


class Finding(NamedTuple):
    expect: Expect
    found: int | None  # for `solvable`, 1 or 0; for an optimum, None if there is no solution

    @property
    def holds(self) -> bool:
        return self.found == (1 if self.expect.what == "solvable" else self.expect.value)

    def __str__(self) -> str:
        what, value = self.expect.what, self.expect.value
        if what == "solvable":
            return "solvable" if self.found else "expected a solution, found none"
        claim = f"optimum {value}" if what == "optimum" else f"{value} {what}"
        claim = "1 solution" if claim == "1 solutions" else claim
        found = "no solution" if self.found is None else self.found
        return claim if self.holds else f"expected {claim}, found {found}"


def findings(puzzle: Puzzle, **search: Unpack[SearchOptions]) -> Iterator[Finding]:
    expectations = puzzle.definition.expectations if puzzle.definition else ()
    asked = {expect.what for expect in expectations}
    found: dict[str, int | None] = {}
    if asked & {"solutions", "distinct"}:
        count = puzzle.count("distinct" in asked, **search)
        found = {"solutions": count.total, "distinct": count.distinct, "optimum": count.optimum}
        found["solvable"] = int(count.total > 0)
    elif asked:
        solution = puzzle.solve(**search)
        found = {
            "solvable": int(solution is not None),
            "optimum": solution.objective if solution else None,
        }
    return (Finding(expect, found[expect.what]) for expect in expectations)
