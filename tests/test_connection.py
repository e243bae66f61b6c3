"""`connected`, `components`, `component`, `loop` and `path` against brute force."""

import random
from itertools import combinations, pairwise, permutations, product

import pytest
from support.outside import exported_solutions

import puzzlec
from puzzlec.expectations import findings
from puzzlec.gallery import bundled

METHODS = ["sat", "sat-without-cuts", "search", "generate-and-test"]
# How the rule stands in the spec, and what that means given its truth and the first variable.
CONTEXTS = {
    "{}": lambda holds, first: holds,
    "not ({})": lambda holds, first: not holds,
    "({}) == x[0]": lambda holds, first: holds == first,
    "x[0] implies {}": lambda holds, first: holds or not first,
}


def joined(start, nodes, pairs):
    part = {start} & set(nodes)
    for _ in nodes:
        part |= {b for pair in pairs for a, b in permutations(pair) if a in part and b in nodes}
    return frozenset(part)


def parts(nodes, pairs):
    return len({joined(node, nodes, pairs) for node in nodes})


def is_walk(pairs, ends):
    """Whether some order of the nodes follows every pair once. It is closed if `ends` is None."""
    pairs = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    nodes = set().union(*pairs, ends or ())
    for order in permutations(nodes):
        walk = order + order[:1] if ends is None else order
        fits = len(order) > 2 if ends is None else (order[0], order[-1]) == ends
        if fits and set(map(frozenset, pairwise(walk))) == pairs:
            return True
    return False


def rules(a, b, k):
    return {
        "connected(N, P)": lambda n, p, x: parts(n, p) <= 1,
        "components(N, P) == 1": lambda n, p, x: parts(n, p) == 1,
        f"components(N, P) + x[1] >= {k}": lambda n, p, x: parts(n, p) + x[1] >= k,
        f"len(component({a}, N, P)) == {k}": lambda n, p, x: len(joined(a, n, p)) == k,
        f"len(component({a}, N, P)) < {k}": lambda n, p, x: len(joined(a, n, p)) < k,
        f"len(component({a}, N, P)) > {k}": lambda n, p, x: len(joined(a, n, p)) > k,
        "components(N, P) < 2": lambda n, p, x: parts(n, p) < 2,
        f"len(component({a}, N, P)) == size": lambda n, p, x: len(joined(a, n, p)) == 2 * x[1] + 1,
        f"{b} in component({a}, N, P)": lambda n, p, x: b in joined(a, n, p),
        f"sum(n for n in component({a}, N, P)) > {k}": lambda n, p, x: sum(joined(a, n, p)) > k,
        "loop(P)": lambda n, p, x: is_walk(p, None),
        f"path(P, {a}, {b})": lambda n, p, x: is_walk(p, (a, b)),
    }


def listed(items, conditions):
    guards = ", ".join(conditions)
    return f"[item for item, is_on in zip({items}, [{guards}]) if is_on]"


def flags(solution):
    return tuple(value for name, value in solution.variables.items() if name.startswith("x"))


@pytest.mark.parametrize("seed", range(72))
def test_random_graphs(seed):
    rng, size = random.Random(seed), 6
    forms = ["x[{}]"] * 5 + ["not x[{}]", "x[0] or x[{}]", "true"]
    nodes = [*range(rng.randint(3, 6)), 1]
    pairs = rng.sample(list(combinations(range(6), 2)), rng.randint(5, 9))
    pairs += [pairs[0][::-1], (2, 2)]
    node_rules = [rng.choice([*forms, "true", "true"]).format(rng.randrange(size)) for _ in nodes]
    pair_rules = [rng.choice(forms).format(n % size) for n in range(len(pairs))]
    choices = rules(rng.randrange(4), rng.randrange(6), rng.randrange(4))
    rule, holds = list(choices.items())[seed % len(choices)]

    def present(items, conditions, x):
        return [item for item, own in zip(items, conditions) if eval(own, {"x": x, "true": True})]

    truth = {
        x: holds(present(nodes, node_rules, x), present(pairs, pair_rules, x), x)
        for x in product([False, True], repeat=size)
    }
    for context, meaning in CONTEXTS.items():
        text = f"""
            var x[0..{size - 1}] in bool
            var size in [1, 3]
            (size == 3) == x[1]
            let N = {listed(nodes, node_rules)}
            let P = {listed(pairs, pair_rules)}
            {context.format(rule)}
        """
        wanted = [x for x in truth if meaning(truth[x], x[0])]
        for method in METHODS:
            assert sorted(map(flags, puzzlec.loads(text).solutions(method=method))) == wanted, text
        assert sorted(map(flags, exported_solutions(puzzlec.loads(text), "cnf"))) == wanted, text


def grid_links(cells):
    return [(a, b) for a, b in combinations(cells, 2) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]


@pytest.mark.parametrize("seed", range(6))
def test_parts_that_enclose_others(seed):
    rng, cells = random.Random(seed), list(product(range(5), range(6)))
    free = rng.sample(cells, 9)
    ring = [c for c in cells if max(abs(c[0] - 2), abs(c[1] - 2)) == 1 + seed % 2]
    on = [c for c in ring if c not in free]
    text = f"""
        region box(5, 6)
        var x[{free}] in bool
        connected({on} + [c for c in {free} if x[c]])
    """
    wanted = [
        x
        for x in product([False, True], repeat=len(free))
        for nodes in [on + [c for c, is_on in zip(free, x) if is_on]]
        if len(joined(nodes[0], nodes, grid_links(nodes))) == len(nodes)
    ]
    assert sorted(map(flags, puzzlec.loads(text).solutions(method="sat"))) == wanted


GRAPHS = [name for name, path in bundled().items() if path.parent.name == "graphs"]


@pytest.mark.parametrize("method", METHODS[:3])
@pytest.mark.parametrize("name", GRAPHS)
def test_published_counts(name, method):
    found = list(findings(puzzlec.load(name), method=method))
    assert found and all(finding.holds for finding in found), list(map(str, found))


@pytest.mark.parametrize("name", ["fence", "knights", "loops-4x4", "one-pond", "fillomino-blank"])
def test_exports_have_the_same_solutions(name):
    puzzle = puzzlec.load(name)
    assert sorted(map(str, exported_solutions(puzzle, "cnf"))) == sorted(
        map(str, puzzle.solutions())
    )


@pytest.mark.parametrize(
    ("grid", "region", "loops"),
    [("hex", "hexagon(2)", 31), ("triangle", "hexagon(1)", 1), ("cube", "2x2x2", 28)],
)
def test_loops_on_other_grids(grid, region, loops):
    """A wheel of six spokes has 6 * 5 + 1 cycles, and a cube 28."""
    text = f"grid {grid}\nregion {region}\nvar on[links] in bool\nloop(l for l in links if on[l])"
    for method in METHODS:
        assert puzzlec.loads(text).count(method=method).total == loops


def test_parts_in_an_objective():
    text = "region 4x4\nvar on[cells] in bool\nmaximize components(c for c in cells if on[c])"
    assert puzzlec.loads(text).solve().objective == 8


def test_cuts_of_one_check_do_not_spoil_the_next():
    loops = puzzlec.load("loops-4x4")
    every = list(loops.solutions())
    for name in list(every[0].variables)[:6]:
        a, b, c, d = name[name.index("[") + 1 : -1].split(",")
        rule = f"{name.split('[')[0]}[(({a}, {b}), ({c}, {d}))]"
        assert loops.given(rule).count().total == sum(own.variables[name] for own in every)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("loop(cells_of)", "expected a list"),
        ("loop([1, 2])", "expected a pair of nodes"),
        ("connected([1, 2])", "`links` join cells"),
        ("connected(on)", "expected a fixed node or pair"),
        ("connected(on[c] for c in cells)", "choose among constants with `if`"),
    ],
)
def test_slips(run, rule, message):
    result = run("count", "s.puzzle", spec=f"region 2x2\nvar on[cells] in bool\n{rule}")
    assert result.exit_code and message in result.output and "s.puzzle:3" in result.output
