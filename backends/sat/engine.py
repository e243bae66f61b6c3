"""The SAT engine. Its clauses, and what CaDiCaL learns from them, last from query to query.

Whatever holds for one query only has a *guard*: a variable whose negation is added to each of
its clauses, and which that query assumes.
"""

from __future__ import annotations

from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np

from puzzlec.backends.cnf.formula import Formula, formula_of, signed
from puzzlec.backends.protocol import Backend, Options
from puzzlec.backends.sat.cadical import Cadical, Reply, Request
from puzzlec.backends.sat.cutter import Cutter
from puzzlec.backends.solver import Goal, Query, Resources, Run, Solver
from puzzlec.basics.child import Child, ChildFailed, result_of
from puzzlec.basics.diagnostics import error
from puzzlec.basics.ragged import Ints, Ragged, distinct, without
from puzzlec.compiler.flat.extension import Condition, Extension, extended
from puzzlec.compiler.flat.model import FALSE, LAZY, TRUE, Counts, FlatModel, negated
from puzzlec.compiler.flat.passes.tidying import tidy_rows

_LOADING_WORK = 2.5e-7  # for each literal
_GUARDING_WORK = 5e-4  # for each extension, beside its clauses

# CaDiCaL cannot be interrupted. On a larger formula its calls get long, so it is given a process
# of its own, which can be killed.
_MOST_CLAUSES_IN_PROCESS = 250_000
_FIRST_STEP, _LONGEST_STEP = 0.002, 0.05  # of work; the longest bounds the wait after Ctrl-C
_FEWEST_CONFLICTS = 50
_LARGEST_BATCH = 1000
# Guards and helpers of past queries slow every later one, so beyond this many it starts afresh.
_MOST_SPARE_VARIABLES = 1000
_FEWEST_QUERIES = 50  # between two fresh starts


class _Loaded:
    """A model's clauses in CaDiCaL, and the guarded ones that have joined them since."""

    def __init__(self, model: FlatModel, resources: Resources) -> None:
        self.model = model
        formula = formula_of(model, Options())
        self.work = _LOADING_WORK * len(formula.clauses.values)
        self.queries = self.users = 0  # runs so far, and those that are under way
        self.spent_guards: list[int] = []  # of listings that have ended
        self._sizes: dict[Condition, int] = {}  # the variables that each extension brought
        self._lock = Lock()
        is_large = len(formula.clauses) > _MOST_CLAUSES_IN_PROCESS
        self._cadical = Child("puzzlec.backends.sat.cadical:Cadical") if is_large else Cadical()
        self._guards: dict[Extension | int, int] = {}  # by extension, or by bound on the cost
        self.variable_count = self._own_variables = formula.variable_count
        self._true = self.new_variable()
        self._facts: list[int] = self._signed(model.facts).tolist()
        self.call(resources, "fix", self._true)
        self.call(resources, "name_facts", self._facts, self._signed(_telling(model)).tolist())
        self._add(formula.clauses.holding(signed(formula.clauses.values)), resources)
        if model.constraints:
            self.call(resources, "cut_with", Cutter(model.constraints).cuts)

    def _signed(self, literals: Ints) -> Ints:
        constants = 2 * self._true + (literals == FALSE)
        return signed(np.where(literals > TRUE, literals, constants))

    def new_variable(self) -> int:
        self.variable_count += 1
        return self.variable_count

    def is_cluttered(self, query: Query) -> bool:
        in_use = sum(self._sizes.get(condition, 0) for condition in query.conditions)
        spare = self.variable_count - self._own_variables - in_use
        is_many = spare > max(_MOST_SPARE_VARIABLES, self._own_variables)
        return is_many and self.queries > _FEWEST_QUERIES and not self.users

    def call(self, resources: Resources, method: str, *arguments: object) -> Any:
        with self._lock:
            if isinstance(self._cadical, Cadical):
                return getattr(self._cadical, method)(*arguments)
            try:
                return result_of(self._cadical.call(method, *arguments), resources.check_time)
            except ChildFailed as fault:
                self.close()
                raise error(f"the SAT solver failed: {fault}") from None
            except BaseException:
                self.close()  # it is still busy with this call
                raise

    def _add(self, clauses: Ragged, resources: Resources) -> None:
        self.call(resources, "add", clauses.values.tobytes(), clauses.starts.tobytes())

    def assumption(self, condition: Condition, resources: Resources) -> int:
        if isinstance(condition, int):
            literal = self._facts[condition // 2 - 1]
            return -literal if condition % 2 else literal
        if condition not in self._guards:
            widened = extended(self._with_all_variables(), [condition])
            before = self.variable_count
            self._guards[condition] = self._guarded(widened, resources)
            self._sizes[condition] = self.variable_count - before
        return self._guards[condition]

    def cost_guard(self, most: int, resources: Resources) -> int:
        if most not in self._guards:
            widened = self._with_all_variables().costing_at_most(most)
            self._guards[most] = self._guarded(widened, resources)
        return self._guards[most]

    def _with_all_variables(self) -> FlatModel:
        """So that new helpers are numbered after every variable that CaDiCaL knows."""
        return replace(self.model, variable_count=self.variable_count)

    def _guarded(self, widened: FlatModel, resources: Resources) -> int:
        """Adds the rows that a wider model has beyond this one's, and gives their guard."""
        formula = _clauses_of_later_rows(widened, len(self.model.counts))
        self.variable_count = formula.variable_count
        guard, clauses = self.new_variable(), formula.clauses
        literals = np.insert(signed(clauses.values), clauses.starts[1:], -guard)
        self._add(Ragged(clauses.starts + np.arange(len(clauses) + 1), literals), resources)
        self.work += _GUARDING_WORK + _LOADING_WORK * len(literals)
        return guard

    @property
    def is_closed(self) -> bool:
        return isinstance(self._cadical, Child) and not self._cadical.close.alive

    def close(self) -> None:
        if isinstance(self._cadical, Child):
            self._cadical.close()


def _clauses_of_later_rows(model: FlatModel, first: int) -> Formula:
    counts = model.counts
    later = tidy_rows(counts.take(np.arange(first, len(counts))), model.variable_count)
    if (later.low > later.high).any():
        return Formula(model.variable_count, Ragged.of([[]]), later.origins[:1])
    rows = Counts.joined([counts.take(np.arange(first)), later])
    return formula_of(replace(model, counts=rows), Options(), first)


def _telling(model: FlatModel) -> Ints:
    """Literals whose true ones tell a solution from any other."""
    shown, counts = model.shown_facts, model.counts
    variables = distinct(shown[shown > TRUE] >> 1)
    is_shown = np.zeros(model.variable_count + 1, np.bool_)
    is_shown[variables] = True
    all_shown = counts.literals.sums(~is_shown[counts.literals.values >> 1]) == 0
    choices = counts.where(counts.exclusive & counts.positive & (counts.low == 1) & all_shown)
    # That a variable of an exactly-one row is false follows from the one that is true.
    needed_when_false = without(2 * variables, choices.literals.values)
    return np.concatenate([2 * variables, negated(needed_when_false)])


class SatRun(Run):
    def __init__(self, loaded: _Loaded, query: Query, resources: Resources) -> None:
        self._loaded, self._goal, self._resources = loaded, query.goal, resources
        self._conditions = {loaded.assumption(own, resources): own for own in query.conditions}
        self._assumptions = list(self._conditions)
        if query.most_cost is not None and loaded.model.cost:
            self._assumptions.append(loaded.cost_guard(query.most_cost, resources))
        self._guard = 0
        if query.goal is not Goal.FIRST:
            self._guard = loaded.new_variable()
            self._assumptions.append(self._guard)
        self._conflicts = 2 * _FEWEST_CONFLICTS
        self._batch = 1 if query.goal is Goal.FIRST else 2  # two settle whether it is unique
        self.work, loaded.work = loaded.work, 0.0
        self._solving_work = 0.0
        self._is_open = True
        loaded.users += 1
        loaded.queries += 1

    def step(self) -> Ragged:
        request = Request(
            self._assumptions, self._conflicts, self._batch, self._step_work, self._guard
        )
        reply: Reply = self._loaded.call(self._resources, "solve", request)
        self.work += reply.work
        self.total += len(reply.solutions)
        self.finished = reply.core is not None or (self._goal is Goal.FIRST and self.total > 0)
        if reply.core is not None and not self.total:
            self.core = [self._conditions[own] for own in reply.core if own in self._conditions]
        self._size_next_step(reply)
        return Ragged.of(reply.solutions)

    @property
    def _step_work(self) -> float:
        return min(max(_FIRST_STEP, self._solving_work / 2), _LONGEST_STEP)

    def _size_next_step(self, reply: Reply) -> None:
        self._solving_work += reply.work
        growth = min(2.0, self._step_work / reply.work)
        if len(reply.solutions) == self._batch:
            self._batch = max(1, min(round(self._batch * growth), _LARGEST_BATCH))
        elif reply.is_out_of_conflicts:
            self._conflicts = max(_FEWEST_CONFLICTS, int(self._conflicts * growth))

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._loaded.users -= 1
            if self._guard:
                self._loaded.spent_guards.append(self._guard)


class SatSolver(Solver):
    def __init__(self, model: FlatModel) -> None:
        super().__init__(model)
        self._loaded: _Loaded | None = None
        self._added: list[Extension] = []
        self._lock = Lock()

    def add(self, extension: Extension) -> None:
        self._added.append(extension)

    def start(self, query: Query, resources: Resources) -> Run:
        with self._lock:
            loaded = self._loaded
            if loaded is None or loaded.is_closed or loaded.is_cluttered(query):
                self.close()
                self._loaded = loaded = _Loaded(self.model, resources)
            while loaded.spent_guards:
                loaded.call(resources, "fix", -loaded.spent_guards.pop())
            for extension in self._added:
                loaded.call(resources, "fix", loaded.assumption(extension, resources))
            return SatRun(loaded, query, resources)

    def close(self) -> None:
        if self._loaded:
            self._loaded.close()
        self._loaded = None


class SatEngine(Backend):
    projects = True
    takes = LAZY

    def open(self, model: FlatModel) -> Solver:
        return SatSolver(model)
