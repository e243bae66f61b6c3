"""A puzzle compiled to a file format, and the way back from an outside solver's answer."""

from __future__ import annotations

import gzip
import lzma
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from puzzlec.backends.protocol import Options
from puzzlec.backends.registry import backend_named
from puzzlec.basics.diagnostics import Diagnostic, error
from puzzlec.basics.files import replacing
from puzzlec.basics.limits import Enforced, Limits
from puzzlec.basics.source import Source
from puzzlec.compiler.flat.passes import ESSENTIAL, simplified
from puzzlec.compiler.symmetry.breaking import with_symmetries
from puzzlec.compiler.symmetry.renamings import free_among
from puzzlec.compiler.symmetry.standard_forms import with_standard_leaders
from puzzlec.solution import Solution
from puzzlec.solving.problems import Problem

# With no name or time in the header, the same puzzle always gives the same bytes.
COMPRESSORS: dict[str, Callable[[BinaryIO], AbstractContextManager[Any]]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=3),
}


@dataclass(frozen=True)
class Decoded:
    """With neither solutions nor a refusal, the solver gave up or claims there is no solution."""

    solutions: list[Solution] = field(default_factory=list)
    claims_unsolvable: bool = False  # nothing has checked that
    claims_optimal: bool = False  # of the last solution; nothing has checked that either
    refusal: Diagnostic | None = None
    is_cut: bool = False  # the solver was listing solutions, and broke off


class Export:
    def __init__(
        self, problem: Problem, target: str, options: Options, limits: Limits | None
    ) -> None:
        backend = backend_named(target)
        self._problem, self._limits = problem, limits
        model = simplified(problem.decomposed, backend.passes if options.simplify else ESSENTIAL)
        arrays = problem.renamables if options.break_symmetry else ()
        if free := free_among(arrays):
            model = with_standard_leaders(model, problem.symmetry.merging, free)
            options = replace(options, break_symmetry=False)  # none is left for the format to break
        elif options.break_symmetry:
            model = with_symmetries(model, problem.symmetry.merging)
        self.encoding = backend.encode(model, options)
        unbroken = [
            f"the rules may tell the values of `{array.name}` apart, so its renamings are all kept"
            for array in arrays
            if not array.is_free
        ]
        self.warnings = [*self.encoding.warnings, *unbroken]

    def __bytes__(self) -> bytes:
        return b"".join(self.encoding.chunks())

    def __str__(self) -> str:
        return bytes(self).decode()

    def to_pysat(self) -> Any:
        """The clauses as a `pysat.formula.CNF`. `decode` takes a PySAT model back."""
        from pysat.formula import CNF

        from puzzlec.backends.cnf.dimacs import CnfFile

        if not isinstance(self.encoding, CnfFile):
            raise error("only a CNF can go to PySAT")
        formula = CNF()
        formula.clauses, formula.nv = self.encoding.clause_lists(), self.encoding.variable_count
        return formula

    def save(self, path: str | os.PathLike[str]) -> None:
        """Compressed if the name ends in `.gz` or `.xz`."""
        with (
            replacing(Path(path)) as raw,
            COMPRESSORS.get(Path(path).suffix, nullcontext)(raw) as stream,
        ):
            for chunk in self.encoding.chunks():
                stream.write(chunk)

    def decode(self, answer: str | Source | Iterable[int]) -> Decoded:
        """Reads what a solver printed for this file, or its literals, and checks the rules."""
        if not isinstance(answer, str | Source):
            answer = f"s SATISFIABLE\nv {' '.join(map(str, answer))} 0\n"
        with Enforced(self._limits):
            return self._decoded(Source("<answer>", answer) if isinstance(answer, str) else answer)

    def _decoded(self, answer: Source) -> Decoded:
        read = self.encoding.read(answer)
        solutions = []
        for facts in read.solutions:
            verdict = self._problem.judged(facts.tolist())
            if isinstance(verdict, Diagnostic):
                return Decoded(refusal=verdict)
            solutions.append(verdict)
        if read.misfit:
            help = "give `decode` the same spec, params and options that `compile` had"
            return Decoded(
                refusal=Diagnostic(f"the answer does not fit: {read.misfit}", None, help)
            )
        return Decoded(solutions, read.unsolvable, read.optimal, is_cut=read.is_cut)
