"""DIMACS CNF, and WCNF in the MaxSAT Evaluation's form of 2022."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from puzzlec.backends.cnf.formula import formula_of, signed, with_short_clauses
from puzzlec.backends.cnf.numbered import Numbered, objective_text
from puzzlec.backends.cnf.text import literal_lines
from puzzlec.backends.protocol import Backend, Encoding, Options
from puzzlec.compiler.model import Counts, Model
from puzzlec.compiler.passes import SMALLEST
from puzzlec.compiler.passes.symmetry_breaking import with_lexicographic_leaders
from puzzlec.compiler.ragged import Ragged, ints

_SHOWN_A_LINE = 20


class CnfFile(Numbered):
    def __init__(self, model: Model, options: Options) -> None:
        model = with_lexicographic_leaders(model) if options.break_symmetry else model
        formula = formula_of(model, options)
        formula = with_short_clauses(formula) if options.three_sat else formula
        clauses, origins, size = formula.clauses, formula.origins, formula.variable_count
        # Not every reader takes an empty clause or formula, so one variable stands in for both.
        if (clauses.lengths == 0).any():
            origins = origins[clauses.lengths == 0][[0, 0]]
            model, clauses, size = model.refuted(), Ragged.of([[2], [3]]), 1
        elif size == 0:
            clauses, origins, size = Ragged.of([[2]]), ints([0]), 1
        super().__init__(model, options, Counts.plain(clauses, 1, clauses.lengths, origins), size)

    def clause_lists(self) -> list[list[int]]:
        return self.rows.literals.holding(signed(self.rows.literals.values)).lists()

    def chunks(self) -> Iterator[bytes]:
        yield from self.comments()
        yield f"p cnf {self.variable_count} {len(self.rows)}\nc t pmc\n".encode()
        # An empty list would mean every variable. With no fact left open, the first is fixed.
        shown = self.shown if len(self.shown) else self.literals[2:3] >> 1
        starts = np.append(np.arange(0, len(shown), _SHOWN_A_LINE), len(shown))
        yield from literal_lines(Ragged(starts, 2 * shown), self.variable_count, b"c p show ")
        yield from literal_lines(self.rows.literals, self.variable_count)


class WcnfFile(CnfFile):
    def chunks(self) -> Iterator[bytes]:
        cost, soft, objective = self.model.cost, "", "none"
        if cost:
            wanted = signed(self.literals[cost.literals] ^ (cost.weights > 0)).tolist()
            soft = "".join(f"{abs(w)} {x} 0\n" for w, x in zip(cost.weights.tolist(), wanted))
            objective = objective_text(cost.sign, cost.least)
        yield from self.comments(objective)
        yield from literal_lines(self.rows.literals, self.variable_count, b"h ")
        yield soft.encode()


class Cnf(Backend):
    passes = SMALLEST

    def encode(self, model: Model, options: Options) -> CnfFile:
        return CnfFile(model, options)


class Wcnf(Backend):
    passes = SMALLEST

    def encode(self, model: Model, options: Options) -> Encoding:
        return WcnfFile(model, options)
