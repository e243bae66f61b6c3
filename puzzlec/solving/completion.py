"""Finds values for the hidden variables, given all that a solution shows."""

from __future__ import annotations

from collections.abc import Sequence

from puzzlec.backends.sat.engine import SatSolver
from puzzlec.backends.solver import Goal, Query, Resources
from puzzlec.compiler.checker import Judge
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import holds
from puzzlec.compiler.flat.model import LAZY, negated
from puzzlec.compiler.flat.passes import simplified
from puzzlec.compiler.lowering import lower
from puzzlec.compiler.residual import residual_of
from puzzlec.solving.problems import SpecProblem, Witness


class Completer:
    """It asks SAT. Where it can, the checker first settles whatever has no hidden variable in it.

    Rules about pieces then need no clauses at all.
    """

    def __init__(self, problem: SpecProblem) -> None:
        self.work = 0.0
        self._problem = problem
        self._residual = residual_of(problem.definition)
        self._facts = Facts(self._residual.definition) if self._residual else problem.facts
        self._solver = SatSolver(simplified(lower(self._facts, LAZY)))

    def best(self, shown: Sequence[int]) -> Witness | None:
        """With an objective, the hidden values are those that make it best."""
        assumptions, best = self._assumptions(shown), None
        while True:
            most_cost = best.cost - 1 if best else None
            hidden = self._hidden_facts(Query(Goal.FIRST, assumptions, most_cost))
            if hidden is None:
                return best
            facts = [*shown, *hidden]
            best = Witness(facts, self._problem.cost_of(self._problem.checked(facts)))
            if not self._problem.cost_sign:
                return best

    def _assumptions(self, shown: Sequence[int]) -> list[int]:
        problem = self._problem
        if self._residual is None:
            return self._fixing(set(shown), range(problem.facts.shown_count))
        judge = Judge(problem.checker, problem.facts.arrangement(shown))
        assumptions = []
        for variable, term in self._residual.inputs.items():
            assumptions += self._facts.literals_of_value(variable, judge.value(term))
        return assumptions

    @staticmethod
    def _fixing(true: set[int], facts: range) -> list[int]:
        return [holds(fact) if fact in true else negated(holds(fact)) for fact in facts]

    def _hidden_facts(self, query: Query) -> list[int] | None:
        run = self._solver.start(query, Resources())
        while not run.finished:
            found = run.step()
        run.close()
        self.work += run.work
        if not run.total:
            return None
        # The hidden facts come last in both numberings, and in the same order.
        first, shift = self._facts.shown_count, len(self._problem.facts) - len(self._facts)
        return [fact + shift for fact in found[0].tolist() if fact >= first]
