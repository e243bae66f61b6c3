"""DIMACS CNF, and WCNF in the MaxSAT Evaluation's form of 2022 or the older one."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from puzzlec.backends.cnf.formula import formula_of, signed, with_short_clauses
from puzzlec.backends.cnf.numbered import Numbered, objective_text
from puzzlec.backends.cnf.text import literal_lines
from puzzlec.backends.protocol import Backend, Encoding, Options
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.compiler.flat.model import NO_ORIGIN, TRUE, Counts, FlatModel
from puzzlec.compiler.flat.passes import FOR_FILES
from puzzlec.compiler.symmetry.breaking import with_lexicographic_leaders

_LARGEST_OLD_WEIGHT = 2**31 - 1


class CnfFile(Numbered):
    def __init__(self, model: FlatModel, options: Options) -> None:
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
        self._fixed = 1  # a variable that has one value, if no shown fact is open
        if model.is_projected and not (model.shown_facts > TRUE).any():
            self._fixed = size = size + 1
            clauses = Ragged.joined([clauses, Ragged.of([[2 * size]])])
            origins = np.append(origins, NO_ORIGIN)
        super().__init__(model, options, Counts.plain(clauses, 1, clauses.lengths, origins), size)

    def clause_lists(self) -> list[list[int]]:
        return self.rows.literals.holding(signed(self.rows.literals.values)).lists()

    def chunks(self) -> Iterator[bytes]:
        yield from self.comments()
        # An empty list would mean every variable.
        shown = self.shown if len(self.shown) else self.literals[[2 * self._fixed]] >> 1
        # CryptoMiniSat refuses a second `c p show` line, and Sat4j any comment below the header.
        yield b"c t pmc\n"
        yield from literal_lines(
            Ragged.of_table(2 * shown[None]), self.variable_count, b"c p show "
        )
        yield f"p cnf {self.variable_count} {len(self.rows)}\n".encode()
        yield from literal_lines(self.rows.literals, self.variable_count)

    def cost_offset(self) -> int:
        """As in WCNF, whose answers look the same."""
        return self.model.cost.least if self.model.cost else 0


class WcnfFile(CnfFile):
    def __init__(self, model: FlatModel, options: Options) -> None:
        super().__init__(model, options)
        self._soft: list[tuple[int, int]] = []  # a weight, and the literal that avoids it
        if cost := self.model.cost:
            wanted = signed(self.literals[cost.literals] ^ (cost.weights > 0))
            self._soft = list(zip(abs(cost.weights).tolist(), wanted.tolist()))
        self._hard_weight = 1 + sum(weight for weight, _ in self._soft)
        if options.old_wcnf and self._hard_weight > _LARGEST_OLD_WEIGHT:
            self.warnings = [
                f"this file has weights of up to {self._hard_weight:,}; "
                "clasp and z3 refuse or misread those past 32 bits"
            ]

    def chunks(self) -> Iterator[bytes]:
        cost = self.model.cost
        yield from self.comments(objective_text(cost.sign, self.cost_offset()) if cost else "none")
        hard = "h "
        if self.options.old_wcnf:
            clause_count = len(self.rows) + len(self._soft)
            yield f"p wcnf {self.variable_count} {clause_count} {self._hard_weight}\n".encode()
            hard = f"{self._hard_weight} "
        yield from literal_lines(self.rows.literals, self.variable_count, hard.encode())
        yield "".join(f"{weight} {literal} 0\n" for weight, literal in self._soft).encode()


class Cnf(Backend):
    passes = FOR_FILES

    def encode(self, model: FlatModel, options: Options) -> CnfFile:
        return CnfFile(model, options)


class Wcnf(Backend):
    passes = FOR_FILES

    def encode(self, model: FlatModel, options: Options) -> Encoding:
        return WcnfFile(model, options)
