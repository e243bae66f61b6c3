"""Random specs with interchangeable values, against a brute force that tries every renaming."""

import random
from itertools import combinations, permutations, product

import pytest
from support.outside import exported_solutions

import puzzlec
from puzzlec.compiler.symmetry import burnside
from puzzlec.solving.inquiry import Inquiry

# Each rule is its text, its meaning, and whether it ignores the names of x's values and the motions.
# In a meaning, `s.x` and `s.y` map cells to values, and `s.dominoes` is a set of pairs of cells.
RULES = [
    ("for a, b in links: x[a] != x[b]", lambda s: all(s.x[a] != s.x[b] for a, b in s.links), True),
    ("count(x[a] == x[b] for a, b in links) == 1", lambda s: sum(s.x[a] == s.x[b] for a, b in s.links) == 1, True),
    ("for v in values: count(x[c] == v for c in cells) <= 2", lambda s: all(s.uses(v) <= 2 for v in s.values), True),
    ("for v in values: any(x[c] == v for c in cells)", lambda s: all(map(s.uses, s.values)), True),
    ("not all_different(x)", lambda s: len(set(s.x.values())) < len(s.x), True),
    ("x[0, 0] == x[0, 1]", lambda s: s.x[0, 0] == s.x[0, 1], False),
    ("x[0, 0] == values[0]", lambda s: s.x[0, 0] == s.values[0], False),
    ("x[0, 1] in [values[0], values[1]]", lambda s: s.x[0, 1] in s.values[:2], False),
    ("(x[0, 0], x[0, 1]) not in [(values[0], values[1]), (values[1], values[0])]", lambda s: {s.x[0, 0], s.x[0, 1]} != set(s.values[:2]), False),
    ("(x[0, 0], x[0, 1]) in [(values[i], values[(i + 1) % len(values)]) for i in 0..len(values) - 1]", lambda s: s.place(0, 1) == (s.place(0, 0) + 1) % len(s.values), False),
    ("count(x[c] == values[1] for c in cells) == 1", lambda s: s.uses(s.values[1]) == 1, False),
    ("hidden var h in 0..1\nx[0, h] == values[0]", lambda s: s.values[0] in (s.x[0, 0], s.x[0, 1]), False),
    ("hidden var g in 0..1\nx[0, g] != x[0, 1 - g]", lambda s: s.x[0, 0] != s.x[0, 1], False),
    ("hidden var u[cells] in bool\nany(u)\nfor a, b in links: u[a] or u[b] implies x[a] != x[b]", lambda s: any(all(s.x[a] != s.x[b] for a, b in s.links if c in (a, b)) for c in s.x), True),
    ("hidden var w in values\nfor c in cells: x[c] != w", lambda s: not all(map(s.uses, s.values)), False),
]  # fmt: skip
NUMBER_RULES = [
    ("x[0, 0] < x[0, 1]", lambda s: s.x[0, 0] < s.x[0, 1], False),
    ("sum(x) % 2 == 0", lambda s: sum(s.x.values()) % 2 == 0, False),
]
BOOL_RULES = [
    ("x[0, 0] or not x[0, 1]", lambda s: s.x[0, 0] or not s.x[0, 1], False),
    ("any(x) and any(not x[c] for c in cells)", lambda s: len(set(s.x.values())) == 2, True),
]
Y_RULES = [
    ("for a, b in links: x[a] != x[b] or y[a] != y[b]", lambda s: all((s.x[a], s.y[a]) != (s.x[b], s.y[b]) for a, b in s.links), True),
    ("count(y[c] == 1 for c in cells) == 1", lambda s: list(s.y.values()).count(1) == 1, False),
    ("y[0, 0] == 1 implies x[0, 0] == values[0]", lambda s: s.y[0, 0] != 1 or s.x[0, 0] == s.values[0], False),
]  # fmt: skip
PIECE_RULES = [
    ("for a, b in links: filled(a) and filled(b) implies x[a] == x[b]", lambda s: all(s.x[a] == s.x[b] for a, b in s.links if s.filled(a) and s.filled(b)), True),
    ("filled((0, 0))", lambda s: s.filled((0, 0)), False),
    ("for c in cells: filled(c) implies x[c] != values[0]", lambda s: all(s.x[c] != s.values[0] for c in s.x if s.filled(c)), False),
]  # fmt: skip
OBJECTIVES = [
    ("maximize count(x[a] == x[b] for a, b in links)", lambda s: -sum(s.x[a] == s.x[b] for a, b in s.links), True),
    ("minimize count(x[c] == values[0] for c in cells)", lambda s: s.uses(s.values[0]), False),
]  # fmt: skip
DOMAINS = {
    "[false, true]": [False, True],
    "[1, 2]": [1, 2],
    "[3, 1, 2]": [3, 1, 2],
    '["r", "g", "b"]': ["r", "g", "b"],
    "[0, 1, 2, 3]": [0, 1, 2, 3],
}


class Candidate:
    def __init__(self, case, x, y, dominoes):
        self.values, self.links = case.values, case.links
        self.x, self.y, self.dominoes = x, y, dominoes

    def uses(self, value):
        return list(self.x.values()).count(value)

    def place(self, *cell):
        return self.values.index(self.x[cell])

    def filled(self, cell):
        return any(cell in domino for domino in self.dominoes)


def frozen(x, y, dominoes):
    return frozenset(x.items()), frozenset(y.items()), frozenset(map(frozenset, dominoes))


class Case:
    def __init__(self, seed):
        chance = random.Random(seed)
        extra = chance.choice(["", "", "y", "pieces"])
        domain = chance.choice(list(DOMAINS)[: 4 if extra else 5])
        self.values = DOMAINS[domain]
        sizes = [(1, 3), (2, 2), (2, 2)] + [(2, 3)] * (len(self.values) < (3 if extra else 4))
        self.rows, self.columns = chance.choice(sizes[:3] if extra == "y" else sizes)
        self.cells = list(product(range(self.rows), range(self.columns)))
        pairs = combinations(self.cells, 2)
        self.links = [(a, b) for a, b in pairs if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
        self.extra, self.symmetries = extra, chance.choice(["all", "all", "rotations", "none"])
        self.renames_y = extra == "y" and chance.random() < 0.7
        pool = RULES + {bool: BOOL_RULES, int: NUMBER_RULES, str: []}[type(self.values[0])]
        extras = {"": [], "y": Y_RULES, "pieces": PIECE_RULES}[extra]
        objectives = OBJECTIVES
        if chance.random() < 0.5:
            pool, extras, objectives = ([r for r in p if r[2]] for p in (pool, extras, objectives))
        self.rules = chance.sample(pool, chance.randint(0, 2))
        self.rules += chance.sample(extras, chance.randint(0, len(extras[:2])))
        self.objective = chance.choice(objectives) if chance.random() < 0.25 else None
        self.is_plain = all(rule[2] for rule in [*self.rules, *filter(None, [self.objective])])
        lines = [f"region {self.rows}x{self.columns}", f"symmetries {self.symmetries}"]
        lines += [f"let values = {domain}", "var x[cells] in values", "interchangeable x"]
        lines += ["var y[cells] in 1..2"] * (extra == "y") + ["interchangeable y"] * self.renames_y
        lines += ["cover partial", "piece D = 1x2 copies 0..2"] * (extra == "pieces")
        lines += [rule[0] for rule in [*self.rules, *filter(None, [self.objective])]]
        self.text = "\n".join(lines)

    def fillings(self, values):
        return [dict(zip(self.cells, own)) for own in product(values, repeat=len(self.cells))]

    def solutions(self):
        ys = self.fillings([1, 2]) if self.extra == "y" else [{}]
        counts = range(3 if self.extra == "pieces" else 1)
        layouts = (some for n in counts for some in combinations(self.links, n))
        packings = [some for some in layouts if len(set(sum(some, ()))) == 2 * len(some)]
        every = (Candidate(self, *own) for own in product(self.fillings(self.values), ys, packings))
        found = [s for s in every if all(rule[1](s) for rule in self.rules)]
        if self.objective and found:
            least = min(map(self.objective[1], found))
            found = [s for s in found if self.objective[1](s) == least]
        return found

    def motions(self):
        for swap, down, across in product([False, True], repeat=3):
            reflects = swap ^ down ^ across
            allowed = {"all": True, "rotations": not reflects, "none": not (swap or down or across)}
            if allowed[self.symmetries] and (not swap or self.rows == self.columns):
                images = (
                    (self.rows - 1 - r if down else r, self.columns - 1 - c if across else c)
                    for r, c in self.cells
                )
                yield dict(zip(self.cells, (cell[::-1] if swap else cell for cell in images)))

    def classes(self):
        """The number of each solution's class."""
        solutions = {frozen(s.x, s.y, s.dominoes): s for s in self.solutions()}
        x_names = [dict(zip(self.values, own)) for own in permutations(self.values)]
        y_names = [{1: 1, 2: 2}, {1: 2, 2: 1}][: 2 if self.renames_y else 1]
        numbers = {}
        for number, (key, s) in enumerate(solutions.items()):
            if key in numbers:
                continue
            for move, new_x, new_y in product(self.motions(), x_names, y_names):
                image = frozen(
                    {move[cell]: new_x[value] for cell, value in s.x.items()},
                    {move[cell]: new_y[value] for cell, value in s.y.items()},
                    [(move[a], move[b]) for a, b in s.dominoes],
                )
                if image in solutions:
                    numbers[image] = number
        return numbers

    def key(self, solution):
        def array(name):
            return {(r, c): solution.variables[f"{name}[{r},{c}]"] for r, c in self.cells}

        dominoes = [piece.cells for piece in solution.pieces]
        return frozen(array("x"), array("y") if self.extra == "y" else {}, dominoes)


@pytest.mark.parametrize("seed", range(120))
def test_against_brute_force(seed, monkeypatch):
    case = Case(seed)
    numbers, puzzle = case.classes(), puzzlec.loads(case.text)
    classes = sorted(set(numbers.values()))
    if seed % 5 == 0:
        monkeypatch.setattr(Inquiry, "_most_tallies", 0)
    if seed % 2:
        monkeypatch.setattr(burnside, "_FEW_RENAMINGS", 1)
    for backend in ("auto", "sat", "cover"):
        count = puzzle.count(backend=backend)
        assert (count.total, count.distinct) == (len(numbers), len(classes)), case.text
        listed = puzzle.solutions(distinct=True, backend=backend)
        assert sorted(numbers[case.key(solution)] for solution in listed) == classes, case.text
    if not case.objective:
        kept = [
            numbers[case.key(s)] for s in exported_solutions(puzzle, "cnf", break_symmetry=True)
        ]
        assert sorted(kept if case.is_plain else set(kept)) == classes, case.text
