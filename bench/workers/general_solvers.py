"""Builds and solves a direct model with CP-SAT, clingo or CPMpy, on one thread.

Each of them imports its library before the clock starts, and gives back the work to be timed.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bench.workers.timing import reply, request, timed


class Sum(NamedTuple):
    """The weights of the chosen placements add up to between `low` and `high`."""

    placements: list[int]
    weights: list[int]
    low: int
    high: int

    @property
    def is_count(self) -> bool:
        return set(self.weights) <= {1}

    @property
    def has_ceiling(self) -> bool:
        return self.high < sum(self.weights)

    def holds(self, chosen: list[bool]) -> bool:
        total = sum(w for p, w in zip(self.placements, self.weights) if chosen[p])
        return self.low <= total <= self.high


Solver = Callable[[int, list[Sum]], list[bool] | None]


def cp_sat_solver() -> Solver:
    from ortools.sat.python import cp_model

    def solve(size: int, sums: list[Sum]) -> list[bool] | None:
        model = cp_model.CpModel()
        chosen = [model.new_bool_var("") for _ in range(size)]
        for row in sums:
            terms = [chosen[p] for p in row.placements]
            if row.is_count and row.high == 1:
                (model.add_exactly_one if row.low else model.add_at_most_one)(terms)
            elif row.low == 1 and not row.has_ceiling:
                model.add_bool_or(terms)
            else:
                total = cp_model.LinearExpr.weighted_sum(terms, row.weights)
                model.add_linear_constraint(total, row.low, row.high)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        if solver.solve(model) == cp_model.INFEASIBLE:
            return None
        return [solver.boolean_value(variable) for variable in chosen]

    return solve


def clingo_solver() -> Solver:
    import clingo

    def solve(size: int, sums: list[Sum]) -> list[bool] | None:
        control = clingo.Control()
        with control.backend() as program:  # the model is ground already
            atoms = [program.add_atom() for _ in range(size)]
            program.add_rule(atoms, choice=True)
            for row in sums:
                terms = [(atoms[p], w) for p, w in zip(row.placements, row.weights)]
                if row.has_ceiling:
                    program.add_weight_rule([], row.high + 1, terms)
                if row.low == 1:
                    program.add_rule([], [-atom for atom, _ in terms])
                elif row.low:
                    too_many_absent = sum(row.weights) - row.low + 1
                    program.add_weight_rule([], too_many_absent, [(-a, w) for a, w in terms])
        with control.solve(yield_=True) as models:
            return next(([model.is_true(atom) for atom in atoms] for model in models), None)

    return solve


def cpmpy_solver() -> Solver:
    import cpmpy
    import ortools.sat.python.cp_model  # noqa: F401 (CPMpy would import its solvers on the clock)
    import pysat.card
    import pysat.solvers  # noqa: F401

    def solve(size: int, sums: list[Sum]) -> list[bool] | None:
        chosen, model = list(cpmpy.boolvar(shape=size)), cpmpy.Model()
        for row in sums:
            terms = [chosen[p] for p in row.placements]
            if row.low == 1 and not row.has_ceiling:
                model += cpmpy.any(terms)
                continue
            total = cpmpy.sum([t if w == 1 else w * t for t, w in zip(terms, row.weights)])
            if row.low == row.high:
                model += total == row.low
            else:
                model += [total >= row.low] * bool(row.low) + [total <= row.high]
        # CP-SAT has a row of its own, so use PySAT, unless weights would need another package.
        if all(row.is_count for row in sums):
            solved = model.solve("pysat")
        else:
            solved = model.solve("ortools", num_workers=1)
        return [bool(variable.value()) for variable in chosen] if solved else None

    return solve


def main() -> None:
    job = request()
    model = json.loads(Path(job["path"]).read_text())
    sums = [Sum(*row) for row in model["sums"]]
    solve = {"CP-SAT": cp_sat_solver, "clingo": clingo_solver, "CPMpy": cpmpy_solver}[job["peer"]]()
    chosen, seconds = timed(lambda: solve(model["size"], sums))
    assert chosen is None or all(row.holds(chosen) for row in sums), "the solution breaks a rule"
    reply({"solvable": chosen is not None}, seconds)


if __name__ == "__main__":
    main()
