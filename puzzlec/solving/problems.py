"""What the solving code needs to know of a spec or of a DLX file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from puzzlec.backends.dlx.reader import CoverProblem
from puzzlec.backends.protocol import WrongAnswer
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes import simplified
from puzzlec.compiler.lowering.rules import lower
from puzzlec.compiler.packing.refutation import refutation
from puzzlec.compiler.symmetry.motions import Symmetry, symmetry_of
from puzzlec.solution import Solution


class Problem(ABC):
    warnings: Sequence[Diagnostic]

    @property
    @abstractmethod
    def lowered(self) -> FlatModel:
        """Before any pass."""

    @abstractmethod
    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        """The solution that these true facts make, or the reason that they make none."""

    @cached_property
    def model(self) -> FlatModel:
        return simplified(self.lowered)

    @cached_property
    def symmetry(self) -> Symmetry:
        return Symmetry.trivial(len(self.lowered.facts))

    @cached_property
    def refutation(self) -> str | None:
        return None

    def checked(self, facts: Sequence[int]) -> Solution:
        """For what an engine finds."""
        verdict = self.judged(facts)
        if isinstance(verdict, Diagnostic):
            raise WrongAnswer(Diagnostic("the back end gave a wrong solution"), verdict)
        return verdict


class SpecProblem(Problem):
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.warnings = definition.warnings
        self.checker = Checker(definition)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.definition)

    @cached_property
    def lowered(self) -> FlatModel:
        return lower(self.facts)

    @cached_property
    def symmetry(self) -> Symmetry:
        return symmetry_of(self.facts)

    @cached_property
    def refutation(self) -> str | None:
        return refutation(self.facts)

    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        found = self.facts.arrangement(facts)
        return self.checker.fault(found) or Solution(
            found.pieces, found.variables, (), self.checker.score(found), self.definition
        )


class FileProblem(Problem):
    def __init__(self, cover: CoverProblem) -> None:
        self.cover = cover
        self.warnings = cover.warnings

    @cached_property
    def lowered(self) -> FlatModel:
        return self.cover.model()

    def judged(self, facts: Sequence[int]) -> Solution | Diagnostic:
        cover = self.cover
        if fault := cover.fault(facts):
            return Diagnostic(fault)
        cost = sum(cover.costs.get(option, 0) for option in facts) if cover.costs else None
        return Solution(
            options=tuple(tuple(cover.options[n]) for n in sorted(facts)), objective=cost
        )
