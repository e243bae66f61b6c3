"""The size of a component against brute force: fixed, or a variable that is listed or binary."""

from itertools import combinations, product
from random import Random

import pytest
from support.outside import exported_solutions

import puzzlec
from puzzlec.compiler.lowering import members


def random_graph(random, size=7, switches=7):
    """Its text, and the component of node 0 for each setting of the switches."""
    pairs = random.sample(list(combinations(range(size), 2)), size + random.randrange(4))
    switch = {item: random.randrange(switches) for item in random.sample([*range(size), *pairs], 9)}

    def listed(items):
        rules = ", ".join(f"x[{switch[item]}]" if item in switch else "true" for item in items)
        return f"[item for item, is_on in zip({list(items)}, [{rules}]) if is_on]"

    def part_under(x):
        off = {item for item, number in switch.items() if not x[number]}
        part = {0} - off
        for _, pair in product(range(size), pairs):
            if pair not in off and part & set(pair):
                part |= set(pair) - off
        return part

    text = f"var x[0..{switches - 1}] in bool\n"
    text += f"let part = component(0, {listed(range(size))}, {listed(pairs)})\n"
    return text, {x: part_under(x) for x in product([False, True], repeat=switches)}


def check(text, expected, exports=True):
    puzzle = puzzlec.loads(text)
    listings = [puzzle.solutions(method=method) for method in ("sat", "sat-without-cuts")]
    for found in [*listings, exported_solutions(puzzle, "cnf")] if exports else listings:
        assert sorted(tuple(own.variables.values()) for own in found) == sorted(expected), text


@pytest.fixture(params=["paths", "cuts"])
def either_way(request, monkeypatch):
    if request.param == "cuts":
        monkeypatch.setattr(members, "_MOST_PATH_GATES", 0)


@pytest.mark.parametrize("seed", range(12))
def test_a_fixed_size_and_its_members(seed, either_way):
    text, parts = random_graph(Random(seed))
    text += "var has[0..6] in bool\n"
    members = "for node in 0..6: has[node] == (node in part)\n"
    for size in range(8):
        rules = [f"len(part) == {size}\n", members][:: -1 if seed % 4 == 3 else 1]
        expected = [
            (*x, *(node in part for node in range(7)))
            for x, part in parts.items()
            if len(part) == size
        ]
        check(text + "".join(rules), expected, exports=size == 5)


def test_members_that_only_hold_each_other_up(either_way):
    """Nodes 3 and 4 are near enough to node 0, but are joined to it only through 2."""
    text = """
        var on[0..4] in bool
        let nodes = [n for n in 0..4 if on[n]]
        len(component(0, nodes, [(0, 1), (0, 2), (2, 3), (2, 4), (3, 4)])) == 4
        on[1] and on[3] and on[4]
    """
    check(text, [])


@pytest.mark.parametrize("sizes", [range(6), range(-3, 1500), range(2, 1100), [4], [5, 1, 3]])
@pytest.mark.parametrize("seed", range(4))
def test_a_variable_size(seed, sizes):
    text, parts = random_graph(Random(seed))
    domain = f"{sizes[0]}..{sizes[-1]}" if isinstance(sizes, range) else sizes
    expected = [(*x, len(part)) for x, part in parts.items() if len(part) in sizes]
    check(f"{text}var size in {domain}\nlen(part) == size", expected, exports=False)


def test_equality_of_binary_variables():
    text = """
        var a in -5..2000
        var b in -5..2000
        var x[1..3] in bool
        a in [-5, 6, 1030] and b in [6, 7, 1030]
        x[1] == (a == b) and x[2] == (a != 1030) and x[3] == (b == 3000)
    """
    pairs = product([-5, 6, 1030], [6, 7, 1030])
    check(text, [(a, b, a == b, a != 1030, False) for a, b in pairs], exports=False)
