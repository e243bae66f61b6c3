"""What the solving code needs to know of a spec or of a DLX file. Each stage is made on first use.

definition ─ facts ─┬─ lowered ─ model              for SAT and partitions, with connection whole
                    ├─ decomposed ─ boolean_model   for the other engines and the exports
                    ├─ relaxation                   for generate-and-test
                    ├─ symmetry, renamables
                    └─ refutation

Where no rule has cuts, the first two lines are one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from puzzlec.backends.dlx.reader import CoverFile
from puzzlec.backends.solver import WrongAnswer
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.stats import stage
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.definition import Arrangement, Definition, Rule
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.model import LAZY, FlatModel, Takes
from puzzlec.compiler.flat.passes import passes_for, simplified
from puzzlec.compiler.lowering import DearRules, Relaxation, lower, relaxed
from puzzlec.compiler.packing.refutation import refutation
from puzzlec.compiler.symmetry.motions import Symmetry, symmetry_of
from puzzlec.compiler.symmetry.renamings import Renamable, renamables_of
from puzzlec.solution import Solution

if TYPE_CHECKING:
    from puzzlec.solving.completion import Completer

_WORK_AN_EVALUATION, _WORK_A_VERDICT = 5e-7, 2e-5


class Witness(NamedTuple):
    """A solution's true facts, with those of hidden values that make it one."""

    facts: list[int]
    cost: int


class Problem(ABC):
    warnings: Sequence[Diagnostic]
    cost_sign: int  # the objective times this is to be made least; 0 if there is none
    is_dear = False  # lowering its rules may take longer than testing every packing

    @property
    @abstractmethod
    def lowered(self) -> FlatModel:
        """Before any pass. It keeps the constraints that have cuts, and decomposes the rest."""

    @property
    def decomposed(self) -> FlatModel:
        """Before any pass, and with no constraint kept."""
        return self.lowered

    @property
    @abstractmethod
    def shown_count(self) -> int:
        """The facts that make a solution. Those after them are hidden."""

    @abstractmethod
    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        """The solution that these true facts make, or the reason that they make none."""

    @cached_property
    def model(self) -> FlatModel:
        lowered = self.lowered
        with stage("simplifying"):
            return simplified(lowered, passes_for(lowered))

    @cached_property
    def boolean_model(self) -> FlatModel:
        if not self.model.constraints:
            return self.model
        decomposed = self.decomposed
        with stage("simplifying"):
            return simplified(decomposed)

    def model_for(self, takes: Takes) -> FlatModel:
        """For a back end that takes some kinds of constraint whole."""
        return self.model if takes else self.boolean_model

    @property
    def outline(self) -> FlatModel:
        """A model that has every solution, and perhaps more, and is not dear to make."""
        return replace(self.model, constraints=()) if self.model.constraints else self.model

    @cached_property
    def symmetry(self) -> Symmetry:
        return Symmetry.trivial(len(self.lowered.facts))

    @cached_property
    def renamables(self) -> Sequence[Renamable]:
        """The arrays whose values are interchangeable."""
        return ()

    @property
    def group_name(self) -> str:
        return self.symmetry.name

    @cached_property
    def refutation(self) -> str | None:
        return None

    def checked(self, facts: Sequence[int]) -> Solution:
        """For what an engine finds."""
        verdict = self.judged(facts)
        if isinstance(verdict, Diagnostic):
            raise WrongAnswer(Diagnostic("the back end gave a wrong solution"), verdict)
        return verdict

    def cost_of(self, solution: Solution) -> int:
        return self.cost_sign * (solution.objective or 0)

    def witness(self, shown: Sequence[int]) -> Witness | None:
        """None if these facts make no solution, whatever is hidden."""
        verdict = self.judged(shown)
        return (
            Witness(list(shown), self.cost_of(verdict)) if isinstance(verdict, Solution) else None
        )


class SpecProblem(Problem):
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.warnings = definition.warnings
        objective = definition.objective
        self.cost_sign = 0 if objective is None else -1 if objective.maximize else 1
        self._verdicts = 0

    def with_rules(self, rules: tuple[Rule, ...]) -> SpecProblem:
        """The same facts under other rules."""
        other = SpecProblem(replace(self.definition, rules=rules))
        other.facts = self.facts.for_rules(other.definition)
        return other

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.definition)

    @cached_property
    def facts(self) -> Facts:
        with stage("placing"):
            return Facts(self.definition)

    @property
    def shown_count(self) -> int:
        return self.facts.shown_count

    @property
    def has_hidden(self) -> bool:
        return len(self.definition.shown_variables) < len(self.definition.variables)

    @cached_property
    def _unless_dear(self) -> FlatModel | None:
        with stage("lowering"):
            try:
                return lower(self.facts, LAZY, impatient=True)
            except DearRules:
                return None

    @property
    def is_dear(self) -> bool:  # type: ignore[override]
        return self._unless_dear is None

    @cached_property
    def lowered(self) -> FlatModel:
        with stage("lowering"):
            return self._unless_dear or lower(self.facts, LAZY)

    @cached_property
    def decomposed(self) -> FlatModel:
        with stage("lowering"):
            return lower(self.facts) if self.lowered.constraints else self.lowered

    def model_for(self, takes: Takes) -> FlatModel:
        if takes <= LAZY:
            return super().model_for(takes)
        with stage("lowering"):
            return simplified(lower(self.facts, takes))

    @cached_property
    def relaxation(self) -> Relaxation:
        with stage("lowering"):
            relaxation = relaxed(self.facts)
            return Relaxation(simplified(relaxation.model), relaxation.has_rules)

    @property
    def outline(self) -> FlatModel:
        return self.relaxation.model if self.is_dear else super().outline

    @cached_property
    def is_worth_testing(self) -> bool:
        """Whether listing candidates and judging each may beat the engines."""
        if self.has_hidden:
            return True
        if not self.definition.pieces:
            return False
        if self.is_dear or self.lowered.constraints:
            return True
        return bool(self.lowered.variable_count > (self.lowered.facts >> 1).max(initial=0))

    @cached_property
    def symmetry(self) -> Symmetry:
        with stage("symmetry"):
            return symmetry_of(self.facts)

    @cached_property
    def renamables(self) -> Sequence[Renamable]:
        with stage("symmetry"):
            return renamables_of(self.facts)

    @property
    def group_name(self) -> str:
        arrays = " and of ".join(self.definition.interchangeable)
        return f"{self.symmetry.name}, with renamings of {arrays}" if arrays else self.symmetry.name

    @cached_property
    def refutation(self) -> str | None:
        with stage("arguing"):
            return refutation(self.facts)

    def _fault(self, arrangement: Arrangement) -> Diagnostic | None:
        return self.checker.fault(arrangement)

    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        self._verdicts += 1
        found = self.facts.arrangement(facts)
        if fault := self._fault(found):
            return fault
        values = found.variables
        if self.has_hidden:
            values = {own.name: values[own.name] for own in self.definition.shown_variables}
        return Solution(found.pieces, values, (), self.checker.score(found), self.definition)

    @cached_property
    def _completer(self) -> Completer:
        from puzzlec.solving.completion import Completer

        return Completer(self)

    def witness(self, shown: Sequence[int]) -> Witness | None:
        return self._completer.best(shown) if self.has_hidden else super().witness(shown)

    @property
    def judging_work(self) -> float:
        """Of all verdicts so far."""
        work = _WORK_AN_EVALUATION * self.checker.evaluations + _WORK_A_VERDICT * self._verdicts
        return work + (self._completer.work if self.has_hidden else 0)


class FileProblem(Problem):
    def __init__(self, cover: CoverFile) -> None:
        self.cover = cover
        self.warnings = cover.warnings
        self.cost_sign = int(bool(cover.costs))

    @cached_property
    def lowered(self) -> FlatModel:
        with stage("lowering"):
            return self.cover.model()

    @property
    def shown_count(self) -> int:
        return len(self.cover.options)

    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        cover = self.cover
        if fault := cover.fault(facts):
            return Diagnostic(fault)
        cost = sum(cover.costs.get(option, 0) for option in facts) if cover.costs else None
        options = tuple(tuple(cover.options[option]) for option in sorted(facts))
        return Solution(options=options, objective=cost)
