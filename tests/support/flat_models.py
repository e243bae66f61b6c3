"""Every solution of a flat model, found with none of the engines."""

from collections import defaultdict

from pysat.solvers import Solver

from puzzlec.backends.cnf.formula import formula_of, signed
from puzzlec.backends.protocol import Options
from puzzlec.compiler.flat.integers import Assignment
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.flat.passes import ESSENTIAL, simplified
from puzzlec.compiler.terms import Undefined


def fact_sets(model):
    """The true facts of each assignment of a Boolean model's variables, helpers included."""
    model = simplified(model, ESSENTIAL)
    if model.is_refuted:
        return
    clauses = formula_of(model, Options()).clauses
    variables = range(1, model.variable_count + 1)
    with Solver(bootstrap_with=clauses.holding(signed(clauses.values)).lists()) as solver:
        while solver.solve():
            chosen = set(solver.get_model())
            true = {TRUE} | {2 * v if v in chosen else 2 * v + 1 for v in variables}
            yield true_facts(model, true)
            solver.add_clause([-v if v in chosen else v for v in variables])


def true_facts(model, true):
    return [fact for fact, literal in enumerate(model.facts.tolist()) if literal in true]


def assignments(model):
    """Tries both values of each variable in turn, and judges constraints by their own `value`."""
    # Each row, integer and constraint is looked at once its last variable is set.
    rows, integers, constraints = defaultdict(list), defaultdict(list), defaultdict(list)
    for number in range(len(model.counts)):
        row = model.counts.row(number)
        for variable in {0, *(literal >> 1 for literal in row[0])}:
            rows[variable].append(row)
    functions = {own.result: own for own in model.constraints if own.is_function}
    settled_at = []

    def last_variable(operands):
        own = [literal >> 1 for operand in operands for _, literal in operand.literals]
        return max([0, *own, *(settled_at[n] for operand in operands for _, n in operand.integers)])

    ties = defaultdict(list)
    for place, integer in enumerate(model.integers):
        source = functions[place].term if place in functions else integer.equals
        settled_at.append(last_variable(source.operands or [source]))
        integers[settled_at[place]].append((place, source))
        if integer.equals:
            ties[max(settled_at[place], last_variable([integer.equals]))].append(place)
    for own in model.constraints:
        result = 0 if own.is_function else own.result >> 1
        constraints[max(result, last_variable(own.operands))].append(own)
    true, values = set(), [None] * len(model.integers)
    assignment = Assignment(true, values)

    def may_hold(literals, weights, low, high):
        sure = sum(w for x, w in zip(literals, weights) if x in true)
        free = [w for x, w in zip(literals, weights) if x not in true and x ^ 1 not in true]
        return (
            sure + sum(w for w in free if w < 0) <= high
            and sure + sum(w for w in free if w > 0) >= low
        )

    def is_consistent(variable):
        if not all(may_hold(*row) for row in rows[variable]):
            return False
        for place, source in integers[variable]:
            try:
                values[place] = assignment.value(source)
            except Undefined:
                return False
            if values[place] not in model.integers[place].domain:
                return False
        return all(map(assignment.obeys, constraints[variable])) and all(
            values[place] == assignment.value(model.integers[place].equals)
            for place in ties[variable]
        )

    def extend(literal):
        variable = literal >> 1
        true.add(literal)
        if is_consistent(variable):
            if variable == model.variable_count:
                yield Assignment(set(true), list(values))
            else:
                yield from extend(2 * variable + 2)
                yield from extend(2 * variable + 3)
        true.remove(literal)

    return extend(TRUE)
