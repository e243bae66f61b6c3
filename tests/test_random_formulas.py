"""Rules on Booleans, short counts and small domains agree with direct evaluation."""

from collections import Counter
from itertools import product
from math import comb

import pytest
from hypothesis import given, note
from support.outside import exported_solutions
from test_lowering import by_conditions, values
from test_random_expressions import COMPARISONS, check_engines, plain, randoms

import puzzlec
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.lowering import lower, relaxed, truth_tables, walk

FLAGS = "pqrst"


class Formulas:
    """Each is a text and a function of the variables' values."""

    def __init__(self, random):
        self.random = random
        unusual = [[True, False], [True], [False]]
        self.domains = {name: [False, True] for name in FLAGS} | {
            "t": random.choice([[False, True], *unusual]),
            "a": random.sample(range(4), random.choice([1, 2, 3, 3, 3])),
            "b": random.sample(range(4), random.choice([1, 2, 3, 3, 3])),
        }
        self.earlier = []  # named by `let`, so that several rules share one term

    def declarations(self):
        for name, domain in self.domains.items():
            yield f"var {name} in {str(domain).lower()}"

    def assignments(self):
        return [dict(zip(self.domains, values)) for values in product(*self.domains.values())]

    def atom(self):
        random = self.random
        flag, value = random.choice(FLAGS), random.randrange(4)
        listed, sign = random.sample(range(4), 2), random.choice(["==", "!="])
        order = random.choice(["<", "<=", ">", ">="])
        return random.choice(
            [(flag, lambda v: v[flag])] * 6
            + [(f"(not {flag})", lambda v: not v[flag])] * 3
            + [
                (f"(a {sign} {value})", lambda v: COMPARISONS[sign](v["a"], value)),
                (f"({flag} {sign} {value})", lambda v: COMPARISONS[sign](v[flag], value)),
                (f"(a {sign} b)", lambda v: COMPARISONS[sign](v["a"], v["b"])),
                (f"(a {order} b)", lambda v: COMPARISONS[order](v["a"], v["b"])),
                (f"(a {sign} {flag})", lambda v: COMPARISONS[sign](v["a"], v[flag])),
                (f"(b in {listed})", lambda v: v["b"] in listed),
                (str(value > 1).lower(), lambda v: value > 1),
                *self.earlier,
            ]
        )

    def rules(self, depth, most):
        """The text of a list's items, and a function that gives their values."""
        rules = [self.rule(depth) for _ in range(self.random.randint(1, most))]
        return ", ".join(text for text, _ in rules), lambda v: [holds(v) for _, holds in rules]

    def rule(self, depth):
        random = self.random
        if depth == 0 or random.random() < 0.2:
            return self.atom()
        (x, f), (y, g) = self.rule(depth - 1), self.rule(depth - 1)
        (few, fs), (many, gs) = self.rules(depth - 1, 4), self.rules(0, 10)
        sign, bound = random.choice(list(COMPARISONS)), random.randint(-1, 5)
        compare, totals = COMPARISONS[sign], random.sample(range(-1, 6), random.randint(1, 4))
        width = len(fs(self.assignments()[0]))
        rows = [[random.choice([0, 0, 1, 1, 2]) for _ in range(width)] for _ in range(2**width)]
        return random.choice(
            [
                (f"(not {x})", lambda v: not f(v)),
                (f"({x} implies {y})", lambda v: not f(v) or g(v)),
                (f"({x} == {y})", lambda v: f(v) == g(v)),
                (f"({x} != {y})", lambda v: f(v) != g(v)),
                (f"all([{few}])", lambda v: all(fs(v))),
                (f"any([{few}])", lambda v: any(fs(v))),
                (f"([{few}] in {rows})", lambda v: fs(v) in rows),
                (f"(count([{few}]) {sign} {bound})", lambda v: compare(sum(fs(v)), bound)),
                (f"({bound} {sign} count([{many}]))", lambda v: compare(bound, sum(gs(v)))),
                (
                    f"({x} implies count([{many}]) {sign} {bound})",
                    lambda v: not f(v) or compare(sum(gs(v)), bound),
                ),
                (f"(count([{many}]) in {totals})", lambda v: sum(gs(v)) in totals),
            ]
        )


def random_problem(random):
    formulas = Formulas(random)
    shared, holds = formulas.rule(2)
    formulas.earlier.append(("shared", holds))
    rules = [formulas.rule(random.randint(1, 3)) for _ in range(random.randint(1, 2))]
    lines = [*formulas.declarations(), f"let shared = {shared}", *(text for text, _ in rules)]
    note("\n".join(lines))
    found = [v for v in formulas.assignments() if all(holds(v) for _, holds in rules)]
    return puzzlec.loads("\n".join(lines)), Counter(tuple(v.values()) for v in found)


@given(randoms)
def test_engines_and_exports(random):
    puzzle, expected = random_problem(random)
    check_engines(puzzle, expected)
    assert plain(exported_solutions(puzzle, "cnf", simplify=random.random() < 0.5)) == expected


@pytest.mark.parametrize("is_tight", [False, True])
def test_models_conditions_and_relaxations(monkeypatch, is_tight):
    if is_tight:
        monkeypatch.setattr(walk, "MOST_SPELT_OUT", 6)
        monkeypatch.setattr(walk, "MOST_COMBINATIONS", 3)
        monkeypatch.setattr(truth_tables, "MOST_CLAUSES", 4)
        monkeypatch.setattr(truth_tables, "WIDEST", 2)

    @given(randoms)
    def agree(random):
        puzzle, expected = random_problem(random)
        facts = Facts(puzzle.definition)
        assert sorted(values(facts, lower(facts))) == sorted(expected)
        assert sorted(values(facts, by_conditions(facts))) == sorted(expected)
        assert set(values(facts, relaxed(facts).model)) >= set(expected)

    agree()


@pytest.mark.parametrize(
    "rule",
    [
        "count(x) in [0, 2]",
        "count(x) != 1",
        "x[0] == (x[1] or x[2] and x[3])",
        "x[0] and x[1] or x[2] and not x[3]",
        "x[0] implies count(x[1..3]) == 2",
        "x[0] implies a == b",
        "(x[0], x[1], x[2]) in [(true, false, true), (false, false, false), (false, true, true)]",
    ],
)
def test_a_small_rule_needs_no_helper(rule):
    text = f"var x[0..3] in bool\nvar a in 1..3\nvar b in 1..3\n{rule}"
    assert lower(Facts(puzzlec.loads(text).definition)).variable_count == 4 + 3 + 3


def test_a_long_count_that_a_rule_implies_needs_no_helper():
    puzzle = puzzlec.loads("var p in bool\nvar x[1..10] in bool\np implies count(x) == 3")
    assert lower(Facts(puzzle.definition)).variable_count == 11
    assert puzzle.count().total == 2**10 + comb(10, 3)


def test_a_chain_of_shared_rules_is_not_spelt_out():
    chain = [f"let r{n + 1} = r{n} != x[{n + 1}]" for n in range(40)]
    text = "\n".join(["var x[0..40] in bool", "let r0 = x[0]", *chain, "r40"])
    puzzle = puzzlec.loads(text)
    assert len(lower(Facts(puzzle.definition)).counts) < 2000
    assert sum(puzzle.solve().variables.values()) % 2 == 1


@pytest.mark.parametrize(("last", "total"), [("true", 1), ("false", 0)])
def test_engines_finish_a_chain_that_is_too_long_to_propagate(last, total):
    text = f"var x[0..500] in bool\nx[0]\nfor i in 0..499: x[i] implies x[i + 1]\nx[500] == {last}"
    for backend in ("cover", "sat"):
        assert puzzlec.loads(text).count(backend=backend).total == total
