"""Each library's whole solution set on tiny boards, against a brute force written from the rules."""

import random
import re
from functools import cache
from itertools import combinations, pairwise, permutations, product
from math import prod

import pytest

import puzzlec

SEEDS = range(12)
STEPS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def solved(library, *lines):
    """Each solution as its variables that are not false or 0, with their flattened indices."""
    puzzle = puzzlec.loads("\n".join([f"import {library}", *lines]))
    found = [
        frozenset(
            (name.partition("[")[0], *map(int, re.findall(r"\d+", name)), value)
            for name, value in solution.variables.items()
            if value
        )
        for solution in puzzle.solutions()
    ]
    assert len(found) == len(set(found))
    return set(found)


def as_lines(pairs):
    return frozenset(("line", *a, *b, True) for a, b in pairs)


def as_marked(name, cells):
    return frozenset((name, *cell, True) for cell in cells)


def as_digits(name, rows):
    return frozenset((name, r, c, n) for r, row in enumerate(rows) for c, n in enumerate(row))


def text(value):
    return str(value).replace("'", '"')


def picture(size, marks):
    rows = (" ".join(str(marks.get((r, c), ".")) for c in range(size[1])) for r in range(size[0]))
    return '"""\n' + "\n".join(rows) + '\n"""'


def board(size):
    return list(product(range(size[0]), range(size[1])))


def moved(cell, step, times=1):
    return cell[0] + times * step[0], cell[1] + times * step[1]


def beside(cell):
    return [moved(cell, step) for step in STEPS.values()]


def beyond(cell, step, cells):
    while (cell := moved(cell, step)) in cells:
        yield cell


def subsets(items):
    return (set(own) for n in range(len(items) + 1) for own in combinations(items, n))


def joins(walk):
    return {tuple(sorted(pair)) for pair in pairwise(walk)}


def walks(walk, free):
    yield walk
    for cell in free.intersection(beside(walk[-1])):
        yield from walks([*walk, cell], free - {cell})


@cache
def loops(size):
    """Each once, as its nodes in order."""
    return [
        walk
        for first in board(size)
        for walk in walks([first], {cell for cell in board(size) if cell > first})
        if len(walk) > 2 and first in beside(walk[-1]) and walk[1] < walk[-1]
    ]


def closed(loop):
    return joins([*loop, loop[0]])


@cache
def latin_squares(side):
    squares = [()]
    for _ in range(side):
        squares = [
            (*rows, row)
            for rows in squares
            for row in permutations(range(1, side + 1))
            if not any(a == b for above in rows for a, b in zip(above, row))
        ]
    return squares


def some(rng, clues, fewest, most):
    """A few of the clues that a planted solution gives."""
    return dict(rng.sample(sorted(clues.items()), min(len(clues), rng.randint(fewest, most))))


@pytest.mark.parametrize("seed", SEEDS)
def test_slitherlink(seed):
    rng, size = random.Random(seed), (3, 3)

    def numbers(loop):
        used = closed(loop)
        return {
            (r, c): len(used & closed([(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]))
            for r, c in board(size)
        }

    clues = some(rng, numbers(rng.choice(loops((4, 4)))), 0, 4)
    expected = {
        as_lines(closed(loop)) for loop in loops((4, 4)) if clues.items() <= numbers(loop).items()
    }
    drawn = picture(size, {(1, 1): "?"} | clues)
    assert solved("slitherlink", f"slitherlink({drawn})") == expected


def test_slitherlink_needs_a_loop():
    assert not solved("slitherlink", 'slitherlink("00/00")')


@pytest.mark.parametrize("seed", SEEDS)
def test_masyu(seed):
    rng, size = random.Random(seed), (4, 5)

    def pearls(loop):
        around = zip(loop[-1:] + loop[:-1], loop[1:] + loop[:1])
        turns = [a[0] != b[0] and a[1] != b[1] for a, b in around]
        return {
            cell: "b" if turns[n] else "w"
            for n, cell in enumerate(loop)
            if turns[n] != (turns[n - 1] or turns[(n + 1) % len(loop)])
        }

    clues = some(rng, pearls(rng.choice([own for own in loops(size) if pearls(own)])), 2, 4)
    if seed % 2:
        clues = {rng.choice(board(size)): "b"}
    expected = {
        as_lines(closed(loop)) for loop in loops(size) if clues.items() <= pearls(loop).items()
    }
    assert solved("masyu", f"masyu({picture(size, clues)})") == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_yajilin(seed):
    rng, size = random.Random(seed), (4, 5)
    cells = set(board(size))

    def clue(cell, arrow, shaded):
        return f"{len(shaded.intersection(beyond(cell, STEPS[arrow], cells)))}{arrow}"

    def is_apart(shaded):
        return not any(shaded.intersection(beside(cell)) for cell in shaded)

    spare = cells - set(rng.choice([loop for loop in loops(size) if 12 <= len(loop) <= 16]))
    planted = set()
    for cell in sorted(spare)[1:]:
        if is_apart(planted | {cell}):
            planted.add(cell)
    clues = {
        cell: rng.choice(["?", clue(cell, rng.choice("^v<>"), planted)])
        for cell in sorted(spare - planted)
    }
    expected = {
        as_lines(closed(loop)) | as_marked("shaded", shaded)
        for loop in loops(size)
        if clues.keys().isdisjoint(loop)
        and is_apart(shaded := cells - set(loop) - clues.keys())
        and all(own == clue(cell, own[-1], shaded) for cell, own in clues.items() if own != "?")
    }
    assert solved("yajilin", f"yajilin({picture(size, clues)})") == expected


def test_a_yajilin_clue_looks_past_other_clues():
    (found,) = solved("yajilin", 'yajilin("1> ? . ?/. . . ./. . . .")')
    assert ("shaded", 0, 2, True) in found


@pytest.mark.parametrize("seed", SEEDS)
def test_numberlink(seed):
    rng, size = random.Random(seed), (4, 4)

    def ways(pairs, free):
        if not pairs:
            yield set()
            return
        (start, end), *others = pairs
        for walk in walks([start], free):
            if end in beside(walk[-1]):
                yield from (joins([*walk, end]) | rest for rest in ways(others, free - set(walk)))

    ends = rng.sample(board(size), 2 * (1 + seed % 4))
    pairs = list(zip(ends[::2], ends[1::2]))
    expected = set(map(as_lines, ways(pairs, set(board(size)) - set(ends))))
    labels = {cell: label for label, pair in zip([7, "A", 12, 0], pairs) for cell in pair}
    spec = f"numberlink({picture(size, labels)})"
    assert solved("numberlink", spec) == expected
    assert puzzlec.loads(f"import numberlink\n{spec}").count().total == len(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_hashi(seed):
    rng, size = random.Random(seed), (4, 4)
    islands = {(0, 1), (2, 1), (1, 0), (1, 3), (0, 0), (2, 3), rng.choice(board(size))}
    water = set(board(size)) - islands
    spans = {}
    for island, step in product(sorted(islands), [(0, 1), (1, 0)]):
        under = list(beyond(island, step, water))
        if (other := moved(island, step, len(under) + 1)) in islands:
            spans[island, other] = under

    def is_legal(built):
        reached = {(0, 0)}
        for _ in islands:
            reached.update(*(span for span in built if reached.intersection(span)))
        under = [cell for span in built for cell in spans[span]]
        return reached == islands and len(under) == len(set(under))

    def numbers(built):
        return {own: sum(n for span, n in built.items() if own in span) for own in islands}

    layouts = [
        dict(zip(built, counts))
        for built in map(sorted, subsets(spans))
        if is_legal(built)
        for counts in product([1, 2], repeat=len(built))
    ]
    clues = some(rng, numbers(rng.choice(layouts)), 1, 4) if layouts else {}
    expected = {
        frozenset(("bridges", *a, *b, n) for (a, b), n in built.items())
        for built in layouts
        if clues.items() <= numbers(built).items()
    }
    drawn = picture(size, dict.fromkeys(islands, "?") | clues)
    assert solved("hashi", f"hashi({drawn})") == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_akari(seed):
    rng, size = random.Random(seed), (3, 4)
    walls = rng.sample(board(size), 1 + seed % 4)
    white = set(board(size)) - set(walls)

    def is_legal(bulbs):
        lit = {
            cell for own in bulbs for step in STEPS.values() for cell in beyond(own, step, white)
        }
        return lit == white - bulbs

    def numbers(bulbs):
        return {wall: len(bulbs.intersection(beside(wall))) for wall in walls}

    layouts = list(filter(is_legal, subsets(sorted(white))))
    clues = some(rng, numbers(rng.choice(layouts)), 0, 2)
    expected = {as_marked("bulb", own) for own in layouts if clues.items() <= numbers(own).items()}
    drawn = picture(size, {wall: rng.choice("#?") for wall in walls} | clues)
    assert solved("akari", f"akari({drawn})") == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_nonogram(seed):
    rng, size = random.Random(seed), (3, 4)

    def runs(shaded):
        rows = ["".join(" #"[(r, c) in shaded] for c in range(4)) for r in range(3)]
        return [list(map(len, "".join(line).split())) for line in [*rows, *zip(*rows)]]

    clues = runs(rng.sample(board(size), rng.randint(2, 7)))
    clues[rng.randrange(3)] = clues[rng.randrange(3, 7)] = "?"
    expected = {
        as_marked("shaded", shaded)
        for shaded in subsets(board(size))
        if all(clue in ("?", own) for clue, own in zip(clues, runs(shaded)))
    }
    clues = [clue or rng.choice([[], [0]]) for clue in clues]
    assert solved("nonogram", f"nonogram({text(clues[:3])}, {text(clues[3:])})") == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_skyscrapers(seed):
    rng = random.Random(seed)

    def views(rows):
        columns = list(zip(*rows))
        lines = [*columns, *(own[::-1] for own in columns), *rows, *(own[::-1] for own in rows)]
        return {n: len({max(own[: k + 1]) for k in range(4)}) for n, own in enumerate(lines)}

    planted = rng.choice(latin_squares(4))
    clues = some(rng, views(planted), 1, 5)
    sides = [[clues.get(4 * side + n, "?") for n in range(4)] for side in range(4)]
    expected = {
        as_digits("height", rows)
        for rows in latin_squares(4)
        if rows[1][2] == planted[1][2] and clues.items() <= views(rows).items()
    }
    given = f"heights({picture((4, 4), {(1, 2): planted[1][2]})})"
    assert solved("skyscrapers", f"skyscrapers({text(sides)[1:-1]})", given) == expected


@pytest.mark.parametrize("sign", "+-*/?")
@pytest.mark.parametrize("cage", ["a", "aa", "aa/a.", "aa/.a/.a"])
def test_kenken(cage, sign):
    rows = [row.ljust(4, ".") for row in (cage.split("/") + [""] * 3)[:4]]
    cells = [(r, c) for r, c in board((4, 4)) if rows[r][c] == "a"]

    def results(square):
        *rest, most = sorted(square[r][c] for r, c in cells)
        made = [most + sum(rest), most - sum(rest), most * prod(rest), most / prod(rest)]
        return made if sign == "?" else [made["+-*/".index(sign)]]

    squares = [own for own in latin_squares(4) if own[3][2:] == (1, 2)]
    rows[3] = "..yz"
    for target in [0, 1, 2, 4, 7, 12][sign in "*/" :]:
        expected = {as_digits("digit", own) for own in squares if target in results(own)}
        spec = f'kenken("{"/".join(rows)}", [({target}, "{sign}"), (1, ""), (2, "")])'
        assert solved("kenken", spec) == expected


def is_sudoku(rows, rooms="aabb/aabb/ccdd/ccdd"):
    labels = rooms.split("/")
    return len({(labels[r][c], rows[r][c]) for r, c in board((4, 4))}) == 16


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("thermometer([(0, 1), (1, 2), (2, 2)])", lambda g: g[0][1] < g[1][2] < g[2][2]),
        ("arrow((0, 0), [(1, 1), (2, 2)])", lambda g: g[0][0] == g[1][1] + g[2][2]),
        ("white_dot((1, 2), (1, 1))", lambda g: abs(g[1][1] - g[1][2]) == 1),
        ("black_dot((1, 1), (2, 1))", lambda g: g[1][1] / g[2][1] in (0.5, 2)),
    ],
)
def test_sudoku_marks(rule, holds):
    expected = {as_digits("digit", g) for g in latin_squares(4) if is_sudoku(g) and holds(g)}
    assert solved("sudoku", "sudoku(2, 2)", rule) == expected


@pytest.mark.parametrize("seed", range(4))
def test_all_dots(seed):
    rng, grids = random.Random(seed), list(filter(is_sudoku, latin_squares(4)))
    pairs = [(a, b) for a, b in combinations(board((4, 4)), 2) if b in beside(a)]

    def colours(g, a, b):
        low, high = sorted([g[a[0]][a[1]], g[b[0]][b[1]]])
        return "w" * (high == low + 1) + "b" * (high == 2 * low) or "."

    planted = rng.choice(grids)
    dots = {pair: rng.choice(colours(planted, *pair)) for pair in pairs}
    white = [pair for pair in pairs if dots[pair] == "w"]
    black = [pair[::-1] for pair in pairs if dots[pair] == "b"]
    expected = {
        as_digits("digit", g) for g in grids if all(dots[own] in colours(g, *own) for own in pairs)
    }
    assert solved("sudoku", "sudoku(2, 2)", f"all_dots({white}, {black})") == expected


def test_all_dots_rules_out_the_missing_ones():
    assert not solved("sudoku", "sudoku(2, 2)", "all_dots([], [])")


def test_irregular_sudoku():
    rooms = "aaab/cabb/ccdb/cddd"
    expected = {as_digits("digit", g) for g in latin_squares(4) if is_sudoku(g, rooms)}
    assert expected and solved("sudoku", f'irregular_sudoku("{rooms}")') == expected


@pytest.mark.parametrize(
    ("library", "call", "message"),
    [
        ("slitherlink", 'slitherlink("5./..")', "0 to 4, ? or a dot, not 5"),
        ("masyu", 'masyu("o./..")', "w, b or a dot, not o"),
        ("yajilin", 'yajilin("2 ./. .")', "a number that fits, not 2"),
        ("yajilin", 'yajilin("9> ./. .")', "a number that fits, not 9>"),
        ("numberlink", 'numberlink("1.1/2.1")', "but 1 is in 3"),
        ("numberlink", 'numberlink("1.1/2..")', "but 2 is in 1"),
        ("numberlink", 'numberlink("../..")', "a pair of labels"),
        ("hashi", 'hashi("9.1")', "1 to 8, ? or a dot, not 9"),
        ("hashi", 'hashi("1./.1")', "two islands in one row or column"),
        ("akari", 'akari("x./..")', "not x"),
        ("nonogram", "nonogram([[1, 0]], [[1]])", "not lengths of runs: [1, 0]"),
        ("nonogram", "nonogram([1], [1])", "a list of lengths, such as [3, 1], not 1"),
        ("skyscrapers", "skyscrapers([1], [1], [1], [1, 1])", "equally many clues"),
        ("skyscrapers", "skyscrapers([1], [1], [1], [0])", 'is 1 to 1 or "?", not 0'),
        ("kenken", 'kenken("ab", [])', "must be square"),
        ("kenken", 'kenken("aa/bb", [(3, "+")])', "there are 2 cages"),
        ("kenken", 'kenken("aa/aa", [(4, "x")])', "not x"),
        ("kenken", 'kenken("aa/aa", [(4, "")])', "needs an operation"),
        ("kenken", 'kenken("aa/aa", [(0, "/")])', "no cage can make 0 with /"),
        ("sudoku", 'irregular_sudoku("aa/ab")', "2 rooms of as many cells"),
        ("sudoku", "sudoku(2, 2)\nthermometer([(0, 0), (0, 2)])", "(0, 2) does not touch (0, 0)"),
        ("sudoku", "sudoku(2, 2)\narrow((0, 0), [(2, 2)])", "(2, 2) does not touch (0, 0)"),
        ("sudoku", "sudoku(2, 2)\nwhite_dot((0, 0), (1, 1))", "share a side"),
    ],
)
def test_bad_clues(library, call, message):
    with pytest.raises(puzzlec.PuzzleError, match=re.escape(message)):
        solved(library, call)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("slither/2/1/33", closed([(0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0)])),
        ("masyu/3/3/i02", closed([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)])),
        ("yajilin/3/2/40b0.b", closed([(0, 1), (0, 2), (1, 2), (1, 1)])),
        ("numlin/3/2/1g12g2", joins([(0, 0), (0, 1), (0, 2)]) | joins([(1, 0), (1, 1), (1, 2)])),
    ],
)
def test_an_address_is_solved(address, expected):
    (solution,) = puzzlec.load(f"https://puzz.link/p?{address}").solutions()
    names = {"line[{},{},{},{}]".format(*a, *b) for a, b in expected}
    assert {name for name, value in solution.variables.items() if value} == names
