"""The pseudo-Boolean competitions' OPB format, in the subset that every reader takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from puzzlec.backends.cnf.formula import formula_of
from puzzlec.backends.cnf.numbered import Numbered, objective_text
from puzzlec.backends.protocol import Backend, Encoding, Options
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.compiler.flat.model import Counts, FlatModel
from puzzlec.compiler.flat.passes import FOR_FILES
from puzzlec.compiler.symmetry.breaking import with_lexicographic_leaders


def _terms(literals: Sequence[int], weights: Sequence[int], sign: int = 1) -> tuple[str, int]:
    """A sum without negated variables, and the constant that this leaves out."""
    factors, constant = Counter[int](), 0
    for literal, weight in zip(literals, weights):
        factors[literal >> 1] += sign * (-weight if literal & 1 else weight)
        constant += sign * weight * (literal & 1)
    return " ".join(f"{k:+} x{variable}" for variable, k in factors.items() if k), constant


class OpbFile(Numbered):
    comment = "*"

    def __init__(self, model: FlatModel, options: Options) -> None:
        model = with_lexicographic_leaders(model) if options.break_symmetry else model
        colours = formula_of(replace(model, counts=model.counts.take(ints())), options)
        rows = Counts.plain(colours.clauses, 1, colours.clauses.lengths, colours.origins)
        rows = Counts.joined([model.counts, rows])
        if model.variable_count == 0:  # a reader needs one variable, in a row that it can parse
            rows = Counts.plain(Ragged.of([[2], [2 + model.is_refuted]]), 1, 1, 0)
        super().__init__(model, options, rows, max(1, colours.variable_count))

    def cost_offset(self) -> int:
        if not (cost := self.model.cost):
            return 0
        _, constant = _terms(self.literals[cost.literals].tolist(), cost.weights.tolist())
        return cost.offset + constant

    def chunks(self) -> Iterator[bytes]:
        lines = []
        for row, total in enumerate(self.rows.totals.tolist()):
            literals, weights, low, high = self.rows.row(row)
            bounds = [(1, ">=", low)] * (low > 0) + [(-1, ">=", -high)] * (high < total)
            for sign, relation, bound in [(1, "=", low)] if low == high else bounds:
                text, constant = _terms(literals, weights, sign)
                lines.append(f"{text} {relation} {bound - constant} ;\n")
        yield f"* #variable= {self.variable_count} #constraint= {len(lines)}\n".encode()
        cost, goal, objective = self.model.cost, "", "none"
        if cost:
            goal, _ = _terms(self.literals[cost.literals].tolist(), cost.weights.tolist())
            objective = objective_text(cost.sign, self.cost_offset())
        yield from self.comments(objective)
        yield "".join([f"min: {goal} ;\n" * bool(goal), *lines]).encode()


class Opb(Backend):
    passes = FOR_FILES

    def encode(self, model: FlatModel, options: Options) -> Encoding:
        return OpbFile(model, options)
