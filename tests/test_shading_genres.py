"""Each library against its rules, tried on every shading or division of a tiny board."""

import re
from functools import cache
from itertools import combinations, groupby, pairwise, permutations, product
from random import Random

import pytest

import puzzlec

STEPS = [(-1, 0), (0, -1), (0, 1), (1, 0)]
SEEDS = range(8)


@cache
def board(height, width):
    return frozenset(product(range(height), range(width)))


def beside(cell):
    return {(cell[0] + rise, cell[1] + run) for rise, run in STEPS}


def parts(cells):
    left, found = set(cells), []
    while left:
        part = [min(left)]
        for cell in part:
            part += (beside(cell) & left) - set(part)
        left -= set(part)
        found.append(frozenset(part))
    return found


@cache
def subsets(cells):
    return [frozenset(own) for n in range(len(cells) + 1) for own in combinations(cells, n)]


def has_square(cells):
    return any({(r + 1, c), (r, c + 1), (r + 1, c + 1)} <= cells for r, c in cells)


@cache
def walls(cells):
    """Connected, with no 2x2 square."""
    return [own for own in subsets(cells) if not has_square(own) and len(parts(own)) < 2]


@cache
def scatterings(cells):
    """None adjacent, and the other cells connected."""
    apart = [own for own in subsets(cells) if not any(beside(cell) & own for cell in own)]
    return [own for own in apart if len(parts(cells - own)) < 2]


@cache
def divisions(cells):
    """Into connected regions."""
    if not cells:
        return [frozenset()]
    firsts = [own for own in subsets(cells) if min(cells) in own and len(parts(own)) == 1]
    return [rest | {first} for first in firsts for rest in divisions(cells - first)]


def form(cells):
    """The same for congruent shapes."""
    poses = []
    for swap, down, right in product([False, True], [1, -1], [1, -1]):
        pose = [(c * down, r * right) if swap else (r * down, c * right) for r, c in cells]
        top, left = map(min, zip(*pose))
        poses.append(tuple(sorted((r - top, c - left) for r, c in pose)))
    return min(poses)


def view(cell, step, clear):
    seen = []
    while (cell := (cell[0] + step[0], cell[1] + step[1])) in clear:
        seen.append(cell)
    return seen


def picture(cells, marks):
    rows = groupby(sorted(cells), lambda cell: cell[0])
    return '"' + "/".join(" ".join(str(marks.get(c, ".")) for c in row) for _, row in rows) + '"'


def random_rooms(random, cells, count):
    """With labels that differ only in case."""
    label = dict(zip(random.sample(sorted(cells), count), "aAbBcC"))
    while len(label) < len(cells):
        cell = random.choice(sorted(label))
        label.setdefault(random.choice(sorted(beside(cell) & cells)), label[cell])
    return label, [{c for c in cells if label[c] == own} for own in sorted(set(label.values()))]


def revealed(random, numbers, count):
    chosen = random.sample(sorted(numbers), min(count, len(numbers)))
    return {cell: "?" if random.random() < 0.25 else numbers[cell] for cell in chosen}


def spec(genre, *arguments):
    return f"import {genre}\n{genre}({', '.join(map(str, arguments))})\n"


def by_cell(solution):
    return {tuple(map(int, re.findall(r"\d+", k))): v for k, v in solution.variables.items()}


def shading(solution):
    return frozenset(cell for cell, value in by_cell(solution).items() if value)


def regions(solution):
    return frozenset(frozenset(piece.cells) for piece in solution.pieces)


def check(text, expected, read=shading):
    found = [read(solution) for solution in puzzlec.loads(text).solutions()]
    assert len(found) == len(expected) and set(found) == set(expected), text


@pytest.mark.parametrize("seed", range(16))
def test_nurikabe(seed):
    random, cells = Random(seed), board(3, 4)
    islands = parts(cells - random.choice(walls(cells)))
    clues = revealed(random, {random.choice(sorted(own)): len(own) for own in islands}, 12)

    def obeys(shaded):
        return not shaded & set(clues) and all(
            [clues[cell] for cell in island if cell in clues] in ([len(island)], ["?"])
            for island in parts(cells - shaded)
        )

    check(spec("nurikabe", picture(cells, clues)), list(filter(obeys, walls(cells))))


@pytest.mark.parametrize("seed", SEEDS)
def test_lits(seed):
    cells = board(4, 5)
    label, rooms = random_rooms(Random(seed), cells, 2 + seed % 2)
    fours = [[set(x) for x in combinations(room, 4) if len(parts(x)) == 1] for room in rooms]

    def obeys(chosen):
        shaded = set().union(*chosen)
        twins = [a | b for a, b in combinations(chosen, 2) if form(a) == form(b)]
        return (
            len(parts(shaded)) == 1
            and not has_square(shaded)
            and all(len(parts(both)) == 2 for both in twins)
        )

    expected = [frozenset().union(*chosen) for chosen in product(*fours) if obeys(chosen)]
    check(spec("lits", picture(cells, label)), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_hitori(seed):
    random, cells = Random(seed), board(3, 4)
    numbers = {cell: random.randint(1, 4) for cell in random.sample(sorted(cells), 9)}
    pairs = combinations(numbers, 2)
    twins = [
        {a, b} for a, b in pairs if numbers[a] == numbers[b] and (a[0] == b[0] or a[1] == b[1])
    ]
    expected = [own for own in scatterings(cells) if all(pair & own for pair in twins)]
    check(spec("hitori", picture(cells, numbers)), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_heyawake(seed):
    random, cells = Random(seed), board(3, 4)
    label, rooms = random_rooms(random, cells, 4)
    some = random.choice(scatterings(cells))
    clues = revealed(random, {random.choice(sorted(own)): len(own & some) for own in rooms}, 2)

    def obeys(shaded):
        clear = cells - shaded
        lines = [[cell, *view(cell, step, clear)] for cell in clear for step in STEPS]
        return all(len(list(groupby(line, label.get))) < 3 for line in lines) and all(
            clue in ("?", sum(label[own] == label[cell] for own in shaded))
            for cell, clue in clues.items()
        )

    text = spec("heyawake", picture(cells, label), picture(cells, clues))
    check(text, list(filter(obeys, scatterings(cells))))


def test_heyawake_counts_borders_and_not_rooms():
    check(spec("heyawake", '"aba/aaa"', '"0../..."'), [frozenset([(0, 1)])])


@pytest.mark.parametrize("seed", SEEDS)
def test_kurodoko(seed):
    random, cells = Random(seed), board(3, 4)

    def counts(shaded):
        clear = cells - shaded
        return {cell: 1 + sum(len(view(cell, step, clear)) for step in STEPS) for cell in clear}

    def obeys(shaded):
        seen = counts(shaded)
        return all(cell in seen and clue in ("?", seen[cell]) for cell, clue in clues.items())

    clues = revealed(random, counts(random.choice(scatterings(cells))), 2)
    check(spec("kurodoko", picture(cells, clues)), list(filter(obeys, scatterings(cells))))


@pytest.mark.parametrize("clue", ["0", "?", "3", "7", "8", "1+2", "?+1", "?+?", "1+3+?", "1+1+1+1"])
@pytest.mark.parametrize("cell", [(1, 1), (0, 2)])
def test_tapa(cell, clue):
    cells = board(3, 4)
    ring = {(cell[0] + r - 1, cell[1] + c - 1) for r, c in board(3, 3)} - {cell}

    def obeys(shaded):
        lengths, words = [str(len(run)) for run in parts(shaded & ring)] or ["0"], clue.split("+")
        return len(words) == len(lengths) and any(
            all(word in ("?", length) for word, length in zip(words, order))
            for order in permutations(lengths)
        )

    expected = [own for own in walls(cells) if cell not in own and obeys(own)]
    check(spec("tapa", picture(cells, {cell: clue})), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_norinori(seed):
    cells = board(4, 4)
    label, rooms = random_rooms(Random(seed), cells, 3)
    shadings = [frozenset().union(*own) for own in product(*(combinations(x, 2) for x in rooms))]
    expected = [own for own in shadings if all(len(part) == 2 for part in parts(own))]
    check(spec("norinori", picture(cells, label)), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_star_battle(seed):
    cells = board(5, 5)
    label, _ = random_rooms(Random(seed), cells, 5)
    orders = [x for x in permutations(range(5)) if all(abs(a - b) > 1 for a, b in pairwise(x))]
    stars = [frozenset(enumerate(order)) for order in orders]
    expected = [own for own in stars if len({label[cell] for cell in own}) == 5]
    check(spec("star_battle", picture(cells, label), 1), expected)


def test_two_stars_in_each_line():
    rows = picture(board(8, 8), {(r, c): r for r, c in board(8, 8)})
    pairs = [(a, b) for a, b in combinations(range(8), 2) if b - a > 1]
    boards = [()]
    for _ in range(8):
        boards = [
            (*above, *pair)
            for above, pair in product(boards, pairs)
            if all(above.count(c) < 2 and all(abs(c - d) > 1 for d in above[-2:]) for c in pair)
        ]
    expected = [frozenset((n // 2, c) for n, c in enumerate(own)) for own in boards]
    check(spec("star_battle", rows, 2), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_statue_park(seed):
    random, cells = Random(seed), board(3, 4)
    black, white = random.sample(sorted(cells), 2)
    bank = sorted(map(form, [[(0, 0)], [(0, 0)], [(0, 0), (0, 1), (1, 1)]]))
    expected = [
        own
        for own in subsets(cells)
        if len(own) == 5 and black in own and white not in own
        if sorted(map(form, parts(own))) == bank and len(parts(cells - own)) == 1
    ]
    text = spec("statue_park", picture(cells, {black: "b", white: "w"}))
    text += 'piece Dot = 1x1 copies 2\npiece V = "##/.#"'
    check(text, expected, lambda solution: frozenset().union(*regions(solution)))


@pytest.mark.parametrize("seed", SEEDS)
def test_shikaku(seed):
    random, cells = Random(seed), board(3, 3)

    def is_box(own):
        return len(own) == len({r for r, _ in own}) * len({c for _, c in own})

    def obeys(boxes):
        return all([clues[c] for c in own if c in clues] in ([len(own)], ["?"]) for own in boxes)

    boxings = [own for own in divisions(cells) if all(map(is_box, own))]
    some = sorted(map(sorted, random.choice(boxings)))
    clues = revealed(random, {random.choice(own): len(own) for own in some}, 9)
    check(spec("shikaku", picture(cells, clues)), list(filter(obeys, boxings)), regions)


@pytest.mark.parametrize("seed", SEEDS)
def test_fillomino(seed):
    random, cells = Random(seed), board(3, 3)
    fillings = [
        {cell: len(region) for region in own for cell in region}
        for own in divisions(cells)
        if all(len(a) != len(b) or len(parts(a | b)) == 2 for a, b in combinations(own, 2))
    ]
    clues = revealed(random, random.choice(fillings), seed % 4)
    expected = [
        frozenset(own.items())
        for own in fillings
        if all(clue in ("?", own[cell]) for cell, clue in clues.items())
    ]
    text = spec("fillomino", picture(cells, clues))
    check(text, expected, lambda solution: frozenset(by_cell(solution).items()))


def test_an_address():
    puzzle = puzzlec.load("https://puzz.link/p?nurikabe/3/3/2m2")
    assert {shading(solution) for solution in puzzle.solutions()} == {
        frozenset([(0, 2), (1, 0), (1, 1), (1, 2), (2, 0)]),
        frozenset([(0, 1), (0, 2), (1, 1), (2, 0), (2, 1)]),
    }


@pytest.mark.parametrize(
    ("genre", "arguments", "message"),
    [
        ("nurikabe", '"0./.."', "0 is not a number from 1 up"),
        ("kurodoko", '".x/.."', "x is not a number from 1 up"),
        ("hitori", '"1?/21"', "? is not a number from 1 up"),
        ("fillomino", '"../.0"', "0 is not a number from 1 up"),
        ("shikaku", '"4./.x"', "x is not a number from 1 up"),
        ("lits", '"aa/a."', "(1, 1) is in no room"),
        ("heyawake", '"ab/ab", "1../..."', "the two pictures differ in size"),
        ("star_battle", '"ab/ab", 0', "the number of stars is 1 or more, not 0"),
        ("tapa", '"12 ./. ."', "a clue is 0, or lengths such as 1+2+?, not 12"),
        ("tapa", '"1+0 ./. ."', "not 1+0"),
        ("statue_park", '"x./.."', "a circle is b or w, not x"),
    ],
)
def test_bad_clues(genre, arguments, message):
    with pytest.raises(puzzlec.PuzzleError, match=re.escape(message)):
        puzzlec.loads(spec(genre, arguments) + "piece Dot = 1x1")
