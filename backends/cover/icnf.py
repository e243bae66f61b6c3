"""iCNF: the clauses, and then the parts of the cover search as cubes, for cube-and-conquer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puzzlec.backends.cnf.dimacs import CnfFile
from puzzlec.backends.cnf.numbered import refuse_hidden
from puzzlec.backends.cnf.text import literal_lines
from puzzlec.backends.cover.matrix.covering import with_every_option
from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.runner import Runner
from puzzlec.backends.protocol import Backend, Encoding, Options
from puzzlec.basics.ragged import Ragged
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes import FOR_FILES
from puzzlec.compiler.symmetry.breaking import with_lexicographic_leaders


class IcnfFile(CnfFile):
    """Each solution satisfies exactly one cube."""

    def __init__(self, model: FlatModel, options: Options) -> None:
        refuse_hidden(model, "iCNF")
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
    passes = FOR_FILES

    def encode(self, model: FlatModel, options: Options) -> Encoding:
        return IcnfFile(model, options)
