"""Whatever a back end takes whole, the flat model has the same solutions."""

from collections import Counter

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.flat_models import assignments, true_facts
from support.packings import random_packing
from support.piece_rules import PieceRules
from test_random_expressions import Expressions, random_problem

import puzzlec
from puzzlec.compiler import facts as facts_module
from puzzlec.compiler.constraints.all_different import AllDifferent
from puzzlec.compiler.constraints.arithmetic import Arithmetic
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.logic import Junction, Not
from puzzlec.compiler.constraints.select import Select
from puzzlec.compiler.constraints.table import Table
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import extended, holds
from puzzlec.compiler.flat.integers import Linear, when_required
from puzzlec.compiler.flat.model import TRUE
from puzzlec.compiler.flat.passes import FOR_FILES, simplified
from puzzlec.compiler.lowering import keeping, lower

randoms = st.randoms(use_true_random=True)
EVERYTHING = frozenset([AllDifferent, Arithmetic, Compare, Linear, Select, Table])
TAKEABLE = [AllDifferent, Arithmetic, Compare, Linear, Select, Table, Junction, Not]


def random_model(random, facts):
    share = random.choice([0.4, 0.7, 1])
    takes = [own for own in TAKEABLE if random.random() < share]
    takes += [when_required(own) for own in (AllDifferent, Compare, Table) if random.random() < 0.5]
    note(takes)
    model = lower(facts, frozenset(takes))
    return simplified(model, FOR_FILES) if random.random() < 0.5 else model


def arrangements(facts, model):
    """Each with its objective."""
    for assignment in assignments(model):
        for constraint in model.constraints:
            assert all(x.low <= assignment.value(x) <= x.high for x in constraint.operands)
        objective = None
        if cost := model.cost:
            paid = sum(
                w
                for x, w in zip(cost.literals.tolist(), cost.weights.tolist())
                if x in assignment.true
            )
            paid += 0 if cost.integer is None else assignment.integers[cost.integer]
            objective = cost.sign * (cost.offset + paid)
        yield facts.arrangement(true_facts(model, assignment.true)), objective


def values(facts, model):
    return Counter(tuple(found.variables.values()) for found, _ in arrangements(facts, model))


def facts_of(text):
    return Facts(puzzlec.loads(text).definition)


@pytest.mark.parametrize("widest", [2, 1000])
def test_expressions(monkeypatch, widest):
    monkeypatch.setattr(facts_module, "LARGEST_DIRECT_DOMAIN", widest)
    monkeypatch.setattr(keeping, "LARGEST_DIRECT_DOMAIN", widest)

    @given(randoms)
    def agree(random):
        puzzle, expected = random_problem(random)
        facts = Facts(puzzle.definition)
        assert values(facts, random_model(random, facts)) == expected

    agree()


@given(randoms)
def test_objectives(random):
    expressions = Expressions(random)
    (goal, meaning), sign = expressions.number(1), random.choice([1, -1])
    text = "\n".join(
        [*expressions.declarations(), f"{'minimize' if sign > 0 else 'maximize'} {goal}"]
    )
    note(text)
    expected = {}
    for own in expressions.assignments():
        try:
            expected[tuple(own.values())] = meaning(own)
        except (ZeroDivisionError, KeyError):
            continue
    facts = facts_of(text)
    model = random_model(random, facts)
    found = [(tuple(own.variables.values()), score) for own, score in arrangements(facts, model)]
    assert sorted(found) == sorted(expected.items())
    most = random.randint(-4, 4)
    cheap = Counter(own for own, score in expected.items() if sign * score <= most)
    assert values(facts, model.costing_at_most(most)) == cheap


@given(randoms)
def test_packings(random):
    packing = random_packing(random)
    PieceRules(random, packing).add_rules()
    note(packing.text())
    facts = facts_of(packing.text())
    found = arrangements(facts, random_model(random, facts))
    tilings = (
        frozenset((name, frozenset(cells)) for name, cells in own.pieces) for own, _ in found
    )
    assert Counter(tilings) == Counter(packing.solutions())


def test_what_is_taken_stays_whole_and_needs_no_helper():
    facts = facts_of(
        "var x[0..2] in 0..2\nall_different(x)\nx[x[0]] * x[1] <= x[2]\n(x[0], x[1]) in [(0, 1), (1, 0), (2, 1)]\nminimize x[2] - x[1]"
    )
    model = lower(facts, EVERYTHING)
    assert [type(own.term) for own in model.constraints] == [
        AllDifferent,
        Select,
        Arithmetic,
        Compare,
        Table,
    ]
    assert [own.result for own in model.constraints if not own.is_function] == [TRUE] * 3
    assert model.labels.source(model.constraints[0].origin) == "all_different(x)"
    assert model.variable_count == len(facts) and model.cost.integer is not None
    assert values(facts, model) == Counter([(0, 1, 2), (1, 0, 2), (2, 1, 0)])
    assert values(facts, extended(model, [holds(1)])) == Counter([(1, 0, 2)])


def test_a_constraint_may_be_taken_only_where_it_must_hold():
    facts = facts_of("var x[0..2] in 0..2\nall_different(x[0], x[1])\nnot all_different(x)")
    model = lower(facts, frozenset([when_required(AllDifferent)]))
    assert [(len(own.operands), own.result) for own in model.constraints] == [(2, TRUE)]
    assert values(facts, model).total() == 12


def test_a_constraint_over_literals_needs_no_integer():
    facts = facts_of("var p in bool\nvar x in 1..3\nall_different(p, x > 1)")
    model = lower(facts, frozenset([AllDifferent]))
    assert len(model.constraints) == 1 and not model.integers
    assert values(facts, model) == Counter([(True, 1), (False, 2), (False, 3)])
