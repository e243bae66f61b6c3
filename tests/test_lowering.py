"""Conditions and relaxations agree with brute force."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.flat_models import fact_sets
from support.packings import random_packing
from support.piece_rules import PieceRules
from test_random_expressions import random_problem

import puzzlec
from puzzlec.compiler import facts as facts_module
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.flat.extension import Extension, extended, holds
from puzzlec.compiler.flat.model import FALSE, negated
from puzzlec.compiler.lowering import DearRules, conditions_of, lower, relaxed

randoms = st.randoms(use_true_random=True)


def facts_of(text):
    return Facts(puzzlec.loads(text).definition)


def tilings(facts, model):
    arrangements = map(facts.arrangement, fact_sets(model))
    return [frozenset((name, frozenset(cells)) for name, cells in a.pieces) for a in arrangements]


def values(facts, model):
    return [tuple(facts.arrangement(true).variables.values()) for true in fact_sets(model)]


def by_conditions(facts):
    bare = lower(facts.for_rules(replace(facts.puzzle, rules=())))
    each = [condition for rule in facts.puzzle.rules for condition in conditions_of(facts, [rule])]
    return extended(bare, each)


@pytest.mark.parametrize("widest", [2, 1000])
def test_conditions_and_relaxations_of_expressions(monkeypatch, widest):
    monkeypatch.setattr(facts_module, "LARGEST_DIRECT_DOMAIN", widest)

    @given(randoms)
    def agree(random):
        puzzle, expected = random_problem(random)
        facts = Facts(puzzle.definition)
        assert sorted(values(facts, by_conditions(facts))) == sorted(expected)
        assert set(values(facts, relaxed(facts).model)) >= set(expected)

    agree()


@given(randoms)
def test_conditions_and_relaxations_of_packings(random):
    packing = random_packing(random)
    PieceRules(random, packing).add_rules()
    facts, expected = facts_of(packing.text()), set(packing.solutions())
    found = tilings(facts, by_conditions(facts))
    assert len(found) == len(expected) and set(found) == expected
    relaxation = relaxed(facts)
    assert relaxation.model.variable_count == len(facts)
    candidates = set(tilings(facts, relaxation.model))
    assert candidates >= expected
    assert relaxation.has_rules or candidates == set(packing.tilings)


@pytest.mark.parametrize(
    ("rule", "literals"),
    [
        ("x == 2", [holds(1)]),
        ("2 != x", [negated(holds(1))]),
        ("x != 7", []),
        ("true", []),
        ("p and x == 3", [holds(4), holds(2)]),
        ("not (p or x == 1)", [holds(3), negated(holds(0))]),
        ("w == 2", [negated(holds(5)), holds(6), *(negated(holds(n)) for n in range(7, 15))]),
    ],
)
def test_a_clue_is_only_literals(rule, literals):
    facts = facts_of(f"var x in 1..3\nvar p in bool\nvar w in 0..1023\n{rule}")
    assert conditions_of(facts, facts.puzzle.rules) == literals


@pytest.mark.parametrize("rule", ["false", "x == 7"])
def test_an_impossible_clue_is_an_extension(rule):
    facts = facts_of(f"var x in 1..3\n{rule}")
    (condition,) = conditions_of(facts, facts.puzzle.rules)
    assert isinstance(condition, Extension) and values(facts, by_conditions(facts)) == []


def test_a_relaxation_keeps_the_cheap_part_of_a_rule():
    facts = facts_of("hidden var h in 1..3\nvar x in 1..4\nx < h and x != 1\nminimize x")
    model, has_rules = relaxed(facts)
    assert has_rules and model.cost is None and model.facts[4:].tolist() == [FALSE] * 3
    assert sorted(values(facts, model)) == [(2,), (3,), (4,)]


def test_only_an_impatient_lowering_gives_up_on_contacts():
    packing = "region 6x10\npieces pentominoes\n"
    dear = facts_of(packing + "count(p near q for p in pieces for q in pieces) == 50")
    with pytest.raises(DearRules):
        lower(dear, impatient=True)
    assert not relaxed(dear).has_rules
    cheap = facts_of(packing + "X near F or X near N")
    assert lower(cheap, impatient=True).variable_count == lower(cheap).variable_count


def test_the_checker_judges_by_other_rules_and_counts_its_work():
    facts = facts_of("var x in 1..3\nx > 1\nx < 3")
    checker, three = Checker(facts.puzzle), facts.arrangement([2])
    assert checker.fault(three).span.line == 3
    assert checker.evaluations == 3
    assert checker.fault(three, facts.puzzle.rules[:1]) is None


def test_a_puzzle_without_pieces_has_none_to_count():
    facts = facts_of("region 2x2\nvar x in 0..2\ncount(pieces) == x")
    assert values(facts, lower(facts)) == [(0,)]


def test_a_stored_list_of_pieces_can_be_counted_inside_a_loop_over_it():
    stored = (
        "region 2x3\npiece D = 1x2 copies any\nlet own = [p for p in pieces if p adjacent to D]\n"
    )
    puzzle = puzzlec.loads(stored + "all(count(own) > 1 and p touches top for p in own)")
    (solution,) = puzzle.solutions()
    assert {cells for _, cells in solution.pieces} == {((0, c), (1, c)) for c in range(3)}
