"""What CNF, WCNF and OPB files share: numbered variables, their map, and the way back."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from puzzlec.backends.cnf.answers import read_reply
from puzzlec.backends.cnf.formula import signed
from puzzlec.backends.protocol import Answer, Encoding, Options, comment_text, heading
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Bools, Ints, among, ints
from puzzlec.basics.source import Source
from puzzlec.compiler.flat.model import TRUE, Counts, FlatModel


class Numbered(Encoding):
    """`rows` and `literals` are in the file's numbering, which a shuffle changes."""

    comment = "c"

    def __init__(
        self, model: FlatModel, options: Options, rows: Counts, variable_count: int
    ) -> None:
        self.model, self.options = model, options
        self.variable_count = variable_count
        variables = np.arange(variable_count + 1)
        if options.shuffle is not None:
            # RandomState, unlike Generator, promises the same stream in every NumPy release.
            random = np.random.RandomState(options.shuffle)
            variables[1:] = 1 + random.permutation(variable_count)
            rows = rows.take(random.permutation(len(rows)))
        self.literals: Ints = np.column_stack([2 * variables, 2 * variables + 1]).ravel()
        if options.shuffle is not None:
            renamed = rows.literals.holding(self.literals[rows.literals.values])
            rows = Counts(renamed, rows.weights, rows.low, rows.high, rows.origins)
        self.rows = rows
        self.facts = self.literals[model.facts]
        self.shown = _variables_of(self.facts[: model.shown_count])
        self._shown_and_hidden = _variables_of(self.facts)

    def comments(self, objective: str | None = None) -> Iterator[bytes]:
        lines = heading(self.model, self.options, has_costs=objective is not None)
        lines += [f"objective: {objective}"] if objective else []
        label, numbers = self.model.labels.fact, signed(self.facts).tolist()
        given = np.flatnonzero(self.model.shown_facts == TRUE).tolist()
        lines += [f"given: {comment_text(label(fact))}" for fact in given]
        shown_count = self.model.shown_count
        for fact in np.flatnonzero(self.facts > TRUE).tolist():
            word = "var" if fact < shown_count else "hidden"
            lines.append(f"{word} {numbers[fact]}: {comment_text(label(fact))}")
        prefix = f"{self.comment} puzzlec "
        yield (prefix + f"\n{prefix}".join(lines) + "\n").encode()

    def cost_offset(self) -> int:
        """What the model's cost has over the one that a solver reports for this file."""
        raise NotImplementedError

    def read(self, answer: Source) -> Answer:
        reply = read_reply(answer, self.variable_count)
        # A solver that lists models repeats a solution for each setting of the other variables.
        cheapest: dict[bytes, tuple[int, Ints]] = {}  # its cost and facts, by its shown facts
        misfit = None
        for assignment in map(ints, reply.assignments):
            if (highest := int(np.abs(assignment).max(initial=0))) > self.variable_count:
                return Answer(misfit=f"it sets variable {highest}, of only {self.variable_count}")
            true = np.zeros(2 * self.variable_count + 2, np.bool_)
            true[2 * np.abs(assignment) + (assignment < 0)] = True
            if (both := true[::2] & true[1::2]).any():
                return Answer(misfit=f"it makes variable {both.argmax()} both true and false")
            # minisat stops at the last variable that a clause mentions; the others are free.
            unset = ~(true[::2] | true[1::2])
            unmentioned = unset.copy()
            unmentioned[self.rows.literals.values >> 1] = False
            needed = self._shown_and_hidden
            if (missing := (unset & ~unmentioned)[needed]).any():
                return Answer(misfit=f"it gives no value for variable {needed[missing][0]}")
            true[1::2] |= unmentioned
            rows, literals = self.rows, self.rows.literals.values
            least = rows.literals.sums(rows.weights * true[literals])
            most = rows.literals.sums(rows.weights * ~true[literals ^ 1])
            if (broken := (least > rows.high) | (most < rows.low)).any():
                source = self.model.labels.source(int(rows.origins[broken][0]))
                misfit = f"it breaks constraint {broken.argmax() + 1}, which is for: {source}"
            holds = true[self.facts] & (self.facts > TRUE) | (self.facts == TRUE)
            key, cost = holds[: self.model.shown_count].tobytes(), self._reported_cost(true)
            if key not in cheapest or cost <= cheapest[key][0]:
                cheapest[key] = cost, np.flatnonzero(holds)
        # Most solvers improve as they go, but `rc2 -e all` starts with the best.
        ranked = sorted(cheapest.values(), key=itemgetter(0), reverse=True)
        solutions = [facts for _, facts in ranked]
        # A MaxSAT solver also reports an optimum, of 0, for a file that leaves the objective out.
        optimal = reply.optimal and reply.cost in (None, ranked[-1][0] if ranked else None)
        return Answer(solutions, reply.unsolvable, misfit, optimal, reply.is_cut)

    def _reported_cost(self, true: Bools) -> int:
        if not (cost := self.model.cost):
            return 0
        paid = int(cost.weights[true[self.literals[cost.literals]]].sum())
        return cost.offset + paid - self.cost_offset()

    def sizes(self) -> dict[str, dict[str, int]]:
        """A fact's variable goes to the first line, and a helper to the first rule that uses it."""
        origins, places = np.unique(self.rows.origins, return_inverse=True)
        first = np.full(self.variable_count + 1, len(origins))
        np.minimum.at(first, self.rows.literals.values >> 1, places[self.rows.literals.owners])
        helpers = np.bincount(
            np.delete(first, [0, *self._shown_and_hidden]), minlength=len(origins)
        )
        unit = "clauses" if self.comment == "c" else "constraints"
        sizes = {"placements and values": {"variables": len(self._shown_and_hidden), unit: 0}}
        for origin, own, rows in zip(
            origins.tolist(), helpers.tolist(), np.bincount(places).tolist()
        ):
            size = sizes.setdefault(self.model.labels.source(origin), {"variables": 0, unit: 0})
            size["variables"] += own
            size[unit] += rows
        return sizes


def _variables_of(literals: Ints) -> Ints:
    return np.flatnonzero(np.bincount(literals >> 1)[1:]) + 1


def refuse_hidden(model: FlatModel, format_name: str) -> None:
    """For a format that promises one answer for each solution."""
    if not model.is_projected:
        return
    is_loose = (model.facts > TRUE) & ~among(model.facts >> 1, model.shown_facts >> 1)
    name, span = model.labels.variable(int(is_loose.argmax()))
    message = f"{format_name} cannot hide `{name}`: a solution would appear once for each value"
    raise error(message, span, "use `--to cnf`, which projects with `c p show`, or drop `hidden`")


def objective_text(sign: int, offset: int) -> str:
    """How to get the puzzle's objective from the cost that a solver reports."""
    return f"{sign * offset} {'+' if sign > 0 else '-'} cost"
