"""iCNF: the clauses, and then the parts of the cover search as cubes, for cube-and-conquer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puzzlec.backends.cnf.dimacs import CnfFile
from puzzlec.backends.cnf.text import literal_lines
from puzzlec.backends.cover.parts import Part
from puzzlec.backends.cover.prepared import Prepared
from puzzlec.backends.cover.runner import Runner
from puzzlec.backends.covering import with_every_option
from puzzlec.backends.protocol import Backend, Encoding, Options
from puzzlec.compiler.model import Model
from puzzlec.compiler.passes import SMALLEST
from puzzlec.compiler.passes.symmetry_breaking import with_lexicographic_leaders
from puzzlec.compiler.ragged import Ragged


class IcnfFile(CnfFile):
    """Each solution satisfies exactly one cube."""

    def __init__(self, model: Model, options: Options) -> None:
        model = with_lexicographic_leaders(model) if options.break_symmetry else model
        model = with_every_option(replace(model, symmetries=None))
        super().__init__(model, options)
        prepared = Prepared.of(model)
        parts = Runner.of(prepared.matrix, prepared.symmetries).split([Part()], options.cubes)
        steps = Ragged.of([cube.tolist() for part in parts for cube in part.cubes()] or [[]])
        banned = steps.values < 0
        literals = prepared.option_literals[np.where(banned, ~steps.values, steps.values)] ^ banned
        self.cubes = steps.holding(self.literals[literals])

    def chunks(self) -> Iterator[bytes]:
        yield from self.comments()
        yield b"p inccnf\n"
        yield from literal_lines(self.rows.literals, self.variable_count)
        yield from literal_lines(self.cubes, self.variable_count, b"a ")


class Icnf(Backend):
    passes = SMALLEST

    def encode(self, model: Model, options: Options) -> Encoding:
        return IcnfFile(model, options)
