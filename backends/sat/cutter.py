"""Holds CaDiCaL's proposals against the constraints that have no clauses."""

from __future__ import annotations

from collections.abc import Sequence

from puzzlec.compiler.flat.cuts import Separators
from puzzlec.compiler.flat.graphs import FlatGraph
from puzzlec.compiler.flat.integers import Constraint
from puzzlec.compiler.flat.model import FALSE, TRUE

_WORK_A_LITERAL, _WORK_A_CONSTRAINT, _WORK_A_CUT = 7e-7, 4e-6, 2e-5


class Cutter:
    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self._terms = [constraint.term for constraint in constraints]
        self._separators = Separators()
        watched: set[int] = set()
        for operand in {own for constraint in constraints for own in constraint.operands}:
            if isinstance(operand, FlatGraph):
                watched.update(operand.nodes, operand.pairs)
            else:
                watched.update(literal for _, literal in operand.literals)
        self._watched = {_signed(literal): literal for literal in watched - {FALSE, TRUE}}
        self._work = _WORK_A_LITERAL * len(watched) + _WORK_A_CONSTRAINT * len(constraints)

    def cuts(self, proposal: set[int]) -> tuple[list[list[int]], float]:
        """Clauses that rule the proposal out, if it is no solution, and the work that took."""
        true = {TRUE, *map(self._watched.__getitem__, proposal.intersection(self._watched))}
        cuts = {frozenset(cut) for term in self._terms for cut in term.cuts(true, self._separators)}
        clauses = sorted(sorted(_signed(x) for x in cut if x != FALSE) for cut in cuts)
        return clauses, self._work + _WORK_A_CUT * len(clauses)


def _signed(literal: int) -> int:
    return -(literal >> 1) if literal & 1 else literal >> 1
