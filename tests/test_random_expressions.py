"""Every back end agrees with direct evaluation of random expressions."""

import operator
from collections import Counter
from itertools import product

from hypothesis import given, note
from hypothesis import strategies as st
from support.outside import exported_solutions

import puzzlec
from puzzlec.backends.cnf import at_most_one, counters
from puzzlec.compiler import facts
from puzzlec.compiler.lowering import nonlinear, numbers

ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
randoms = st.randoms(use_true_random=True)


def false_if_undefined(test):
    def guarded(values):
        try:
            return test(values)
        except (ZeroDivisionError, KeyError):
            return False

    return guarded


def flag(values, index):
    """An item of `[p, a < c, true]`."""
    return {0: values["p"], 1: values["a"] < values["c"], 2: True}[index]


class Expressions:
    """Each is a text and a function of the variables' values."""

    def __init__(self, random):
        self.random = random
        low = random.randint(-3, 2)
        self.domains = {
            "a": range(low, low + random.randint(1, 5)),
            "b": random.sample(range(-4, 9), random.randint(2, 4)),
            "c": range(random.randint(2, 4)),
            "p": [False, True],
            "s": ["red", "green", "blue"][: random.randint(1, 3)],
        }

    def declarations(self):
        for name, domain in self.domains.items():
            text = f"{domain[0]}..{domain[-1]}" if isinstance(domain, range) else domain
            yield f"var {name} in {'bool' if name == 'p' else text}"

    def assignments(self):
        return [dict(zip(self.domains, values)) for values in product(*self.domains.values())]

    def number(self, depth):
        random = self.random
        if depth == 0 or random.random() < 0.25:
            name, constant = random.choice("aabbccp"), random.choice([-3, -1, 1, 2, 3, 7, 100])
            return (
                (f"({constant})", lambda v: constant)
                if random.random() < 0.25
                else (name, lambda v: v[name])
            )
        (x, f), (y, g), (z, h) = (self.number(depth - 1) for _ in range(3))
        (rule, holds), sign = self.rule(depth - 1), random.choice(list(ARITHMETIC))
        return random.choice(
            [(f"({x} {sign} {y})", lambda v: ARITHMETIC[sign](f(v), g(v)))] * 6
            + [
                (f"abs({x})", lambda v: abs(f(v))),
                (f"min({x}, {y}, {z})", lambda v: min(f(v), g(v), h(v))),
                (f"max({x}, {y})", lambda v: max(f(v), g(v))),
                (f"sum([{x}, {y}, {z}])", lambda v: f(v) + g(v) + h(v)),
                (f"({x} if {rule} else {y})", lambda v: f(v) if holds(v) else g(v)),
                (f"[p, a < c, true][0 * c + {x}]", lambda v: flag(v, f(v))),
                (f"count([p, [p, a < c, true][0 * c + {x}]])", lambda v: v["p"] + flag(v, f(v))),
                (f"sum([[b, c], [1]][0 * c + {x}])", lambda v: {0: v["b"] + v["c"], 1: 1}[f(v)]),
                (f"count([{rule}, p, a < c])", lambda v: holds(v) + v["p"] + (v["a"] < v["c"])),
                (
                    f"[b, 5, c][a + 0 * c + {x}]",
                    lambda v: dict(enumerate([v["b"], 5, v["c"]]))[v["a"] + f(v)],
                ),
            ]
        )

    def rule(self, depth):
        random = self.random
        if depth and random.random() < 0.4:
            (x, f), (y, g) = self.rule(depth - 1), self.rule(depth - 1)
            return random.choice(
                [
                    (f"(not {x})", lambda v: not f(v)),
                    (f"({x} and {y})", lambda v: f(v) and g(v)),
                    (f"({x} or {y})", lambda v: f(v) or g(v)),
                    (f"({x} implies {y})", lambda v: not f(v) or g(v)),
                    (f"({x} == {y})", lambda v: f(v) == g(v)),
                    (f"({x} if p else {y})", lambda v: f(v) if v["p"] else g(v)),
                ]
            )
        (x, f), (y, g), (z, h) = (self.number(depth) for _ in range(3))
        sign, listed = random.choice(list(COMPARISONS)), random.sample(range(-2, 5), 3)
        pairs = random.sample(list(product(range(-1, 4), repeat=2)), 10)
        triples = random.sample(list(product(range(-1, 4), range(3), self.domains["s"])), 9)
        text, test = random.choice(
            [(f"({x} {sign} {y})", lambda v: COMPARISONS[sign](f(v), g(v)))] * 6
            + [
                (f"({x} in {listed})", lambda v: f(v) in listed),
                (f"({x} in -1..2)", lambda v: -1 <= f(v) <= 2),
                (f"(({x}, {y}) in {pairs})", lambda v: (f(v), g(v)) in pairs),
                (f"(({x}, c, s) in {triples})", lambda v: (f(v), v["c"], v["s"]) in triples),
                (f"all_different({x}, {y}, {z})", lambda v: len({f(v), g(v), h(v)}) == 3),
                ('(s != "red")', lambda v: v["s"] != "red"),
                (f"([p, a < c, true][0 * c + {x}] or false)", lambda v: flag(v, f(v))),
                (
                    f"([p, a < c, true][0 * c + {x}] {sign} p)",
                    lambda v: COMPARISONS[sign](flag(v, f(v)), v["p"]),
                ),
                (
                    f"([[p], [false, p]][c][0 * c + {x}] == p)",
                    lambda v: (
                        {(0, 0): v["p"], (1, 0): False, (1, 1): v["p"]}[v["c"], f(v)] == v["p"]
                    ),
                ),
                ("p", lambda v: v["p"]),
            ]
        )
        return text, false_if_undefined(test)


def random_problem(random):
    while True:
        expressions = Expressions(random)
        rules = [expressions.rule(random.randint(0, 2)) for _ in range(random.randint(1, 2))]
        text = "\n".join([*expressions.declarations(), *(text for text, _ in rules)])
        try:
            puzzle = puzzlec.loads(text)
        except puzzlec.PuzzleError as fault:
            assert "division by zero" in str(fault)
            continue
        note(text)
        found = [v for v in expressions.assignments() if all(holds(v) for _, holds in rules)]
        return puzzle, Counter(tuple(values.values()) for values in found)


def plain(solutions):
    return Counter(tuple(solution.variables.values()) for solution in solutions)


def check_engines(puzzle, expected):
    for backend in ("cover", "sat"):
        assert plain(puzzle.solutions(backend=backend)) == expected
        assert puzzle.count(backend=backend).total == len(expected)


@given(randoms)
def test_engines(random):
    check_engines(*random_problem(random))


@given(randoms)
def test_dlx(random):
    puzzle, expected = random_problem(random)
    assert plain(exported_solutions(puzzle, "dlx", simplify=random.random() < 0.5)) == expected
    assert puzzlec.from_dlx(str(puzzle.compile("dlx"))).count().total == len(expected)


@given(randoms)
def test_cnf_with_any_options(random):
    puzzle, expected = random_problem(random)
    options = {
        "at_most_one": random.choice(list(at_most_one.ENCODINGS)),
        "counting": random.choice(list(counters.ENCODINGS)),
        "three_sat": random.random() < 0.3,
        "shuffle": random.choice([None, 1, 2]),
        "simplify": random.random() < 0.5,
    }
    assert plain(exported_solutions(puzzle, "cnf", **options)) == expected


def test_binary_encodings_of_wide_numbers(monkeypatch):
    monkeypatch.setattr(facts, "LARGEST_DIRECT_DOMAIN", 2)
    monkeypatch.setattr(numbers, "LARGEST_DIRECT_SUM", 3)
    monkeypatch.setattr(nonlinear, "LARGEST_TABLE", 3)

    @given(randoms)
    def agree(random):
        puzzle, expected = random_problem(random)
        assert plain(puzzle.solutions(backend="sat")) == expected

    agree()
