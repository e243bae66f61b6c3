"""`runs` and `regular` against brute force."""

import random
from itertools import product

import pytest

import puzzlec

# How the rule stands in the spec, and what that means given its truth and the variable `flag`.
CONTEXTS = {
    "{} and flag": lambda holds, flag: holds and flag,
    "not ({})": lambda holds, flag: not holds,
    "({}) == flag": lambda holds, flag: holds == flag,
    "flag implies {}": lambda holds, flag: holds or not flag,
}


def check(declaration, rule, words, holds):
    for context, meaning in CONTEXTS.items():
        text = f"{declaration}\nvar flag in bool\n{context.format(rule)}"
        wanted = [(*w, flag) for w in words for flag in (False, True) if meaning(holds(w), flag)]
        puzzle = puzzlec.loads(text)
        found = [tuple(solution.variables.values()) for solution in puzzle.solutions()]
        assert sorted(found) == sorted(wanted), text
        for backend in ("sat", "cover"):
            assert puzzlec.loads(text).count(backend=backend).total == len(wanted), text


def runs(values):
    return [len(run) for run in "".join("#" if value else " " for value in values).split()]


@pytest.mark.parametrize("seed", range(40))
def test_runs(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 7)
    places = list(range(size))
    if seed % 3 == 0:
        places = rng.choices(places, k=rng.randint(1, 8))
    forms = [rng.choice(["x[{}]"] * 8 + ["not x[{}]", "true", "false"]).format(n) for n in places]
    clues = [runs(rng.random() < 0.6 for _ in places) for _ in range(rng.choice([1, 1, 3]))]
    if seed % 10 == 0:
        clues[0] += [rng.randint(0, 2)]
    wanted = f"== {clues[0]}" if len(clues) == 1 else f"in {clues}"

    def holds(word):
        return runs(eval(form, {"x": word, "true": 1, "false": 0}) for form in forms) in clues

    words = list(product([False, True], repeat=size))
    check(f"var x[0..{size - 1}] in bool", f"runs([{', '.join(forms)}]) {wanted}", words, holds)


@pytest.mark.parametrize("seed", range(40))
def test_regular(seed):
    rng = random.Random(seed)
    size, states = rng.randint(1, 4), range(rng.randint(1, 4))
    values = rng.choice([[0, 1, 2], ["a", "b"], [(0, 0), (0, 1), (5, 5)]])
    if seed % 2:
        moves = [(s, v, rng.choice(states)) for s in states for v in values if rng.random() < 0.8]
    else:
        moves = [move for move in product(states, values, states) if rng.random() < 0.4]
    finals = [state for state in states if rng.random() < 0.6]
    places = rng.choices(range(size), k=size + 1) if seed % 5 == 0 else list(range(size))
    domain = values[1:] if seed % 7 == 0 else values

    def holds(word):
        return any(
            way[-1] in finals
            and all(move in moves for move in zip((0, *way), (word[n] for n in places), way))
            for way in product(states, repeat=len(places))
        )

    rule = f"regular(x[{places}], {moves}, 0, {finals})"
    check(f"var x[0..{size - 1}] in {domain}", rule, list(product(domain, repeat=size)), holds)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("var x[1..4] in bool\nlen(runs(x)) == 2", 5),
        ("var x[1..3] in bool\nvar i in 0..2\nruns(x) == [[1], [1, 1]][i]", 4),
        ("var x[1..3] in bool\nruns(x) != []", 7),
        ("var x in bool\nx or regular([], [], 0, [1])", 1),
        ("var x in 0..1\nregular([2 // x], [(0, 2, 0), (0, 0, 0)], 0, [0])", 1),
        ("var x[1..2] in bool\nregular([(x[1], x[2])], [(0, (0, 1), 0)], 0, [0])", 1),
        (
            "region 1x5\ncover partial\npiece D = 1x2 copies 2\n"
            "runs(filled(c) for c in cells) == [4]",
            2,
        ),
        (
            "region 2x2\npiece D = 1x2 copies 2\n"
            "for p in pieces: runs(p covers c for c in cells) == [2]",
            1,
        ),
    ],
)
def test_other_forms(text, total):
    assert puzzlec.loads(text).count().total == total


def test_a_clue_that_is_not_its_own_mirror_image():
    found = puzzlec.loads("region 1x5\nvar x[cells] in bool\nruns(x) == [2, 1]").count()
    assert (found.total, found.distinct) == (3, 3)


def test_a_large_nonogram():
    rng = random.Random(1)
    rows = [[rng.random() < 0.6 for _ in range(30)] for _ in range(30)]
    clues = [runs(line) for line in [*rows, *zip(*rows)]]
    rule = f"for line, clue in zip(rows + columns, {clues}): runs(black[line]) == clue"
    values = list(
        puzzlec.loads(f"region 30x30\nvar black[cells] in bool\n{rule}").solve().variables.values()
    )
    found = [values[first : first + 30] for first in range(0, 900, 30)]
    assert [runs(line) for line in [*found, *zip(*found)]] == clues
