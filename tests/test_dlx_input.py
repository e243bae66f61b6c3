from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.outside import exported_solutions

import puzzlec


def is_cover(options, bounds):
    uses = Counter(word for option in options for word in option)
    claims = Counter(w[0] for w in uses if w[0] in "XY" for _ in range(1 if ":" in w else uses[w]))
    return all(low <= uses[item] <= high for item, (low, high) in bounds.items()) and all(
        count == 1 for count in claims.values()
    )


@given(st.randoms(use_true_random=True))
def test_random_files_against_brute_force(random):
    bounds = {
        item: random.choice([(1, 1), (1, 1), (0, 1), (2, 2), (0, 2), (1, 3), (1, 9)])
        for item in "ABC"
    }
    options = [
        (
            *random.sample("ABC", random.randint(1, 2)),
            *(
                x + random.choice(["", ":a", ":b", ":red"])
                for x in random.sample("XY", random.randint(0, 2))
            ),
        )
        for _ in range(random.randint(1, 9))
    ]
    form = random.choice(["{1}:{2}|{0}", "{0}[{1}:{2}]"])
    header = " ".join(form.format(item, *limits) for item, limits in bounds.items())
    note(text := "\n".join([f"{header} | X Y", *map(" ".join, options)]))
    subsets = (chosen for size in range(10) for chosen in combinations(options, size))
    expected = Counter(chosen for chosen in subsets if is_cover(chosen, bounds))
    puzzle = puzzlec.from_dlx(text)
    for backend in ("cover", "sat"):
        assert Counter(s.options for s in puzzle.solutions(backend=backend)) == expected
        assert puzzle.count(backend=backend).total == expected.total()
    for target in ("cnf", "dlx"):
        assert Counter(s.options for s in exported_solutions(puzzle, target)) == expected


def test_both_dialects_from_standard_input(run):
    knuth = "| a comment\r\n\r\nA B | X\r\n | another\r\nA X:1\r\nB\tX:1\r\nB X:2\r\nA B"
    other = "// a comment\nA \\\n B | X // more\nA X:one\nB X:one\nB X:two\nA B\n"
    assert [run("count", "-", input=text).stdout for text in (knuth, other)] == [
        "2 solutions\n"
    ] * 2


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("a //\na\n//\na //\n", 2),
        ("a //b\na\n", 0),
        ("x[1] x[2]\nx[1]\nx[2]\nx[1] x[2]\n", 2),
        ("x[2] y\nx[2]\ny\n", 1),
        ("x[0] | y[1]\nx[0] y[1]:a\n", 1),
        ("2|x[3]\nx[3]\nx[3]\nx[3]\n", 3),
        ("a \\\na \\\na\n\\\n", 2),
        ("a\\ b\\\na\\\nb\\\n", 1),
        ("a b |c\na c\nb c\nb\n", 1),
        ("a | b\na b://\na b:\\\na b::\n", 3),
        ("a\N{NO-BREAK SPACE}a\na\N{NO-BREAK SPACE}a\n", 1),
    ],
)
def test_knuths_names_are_names(text, total):
    assert puzzlec.from_dlx(text).count().total == total


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("x[2] y\nx\nx y\nx\n", 2),
        ("a b // two items\na\nb // and two options\n", 1),
        ("a \\\n|b\na b\n", 1),
        ("a\N{NO-BREAK SPACE}b\na\nb\n", 1),
    ],
)
def test_the_second_dialect_reads_what_knuths_cannot(text, total):
    puzzle = puzzlec.from_dlx(text)
    assert (puzzle.count().total, len(puzzle.warnings)) == (total, 0)


def test_a_file_that_fits_both_dialects_is_knuths_with_a_warning():
    puzzle = puzzlec.from_dlx("// a b\na b\na\nb\n")
    assert puzzle.count().total == 0
    assert "1:1: warning: this is read as part of an item's name" in str(puzzle.warnings[0])


@pytest.mark.parametrize("weight", [10**12, 2**60 - 3])
@pytest.mark.parametrize("backend", ["cover", "sat"])
def test_the_costs_that_we_write_are_read(weight, backend):
    spec = f"var x[1..3] in bool\nx[1] or x[2]\nx[1] or not x[2]\nminimize {weight} * x[1] + x[2] + 2 * x[3]"
    text = str(puzzlec.loads(spec).compile("dlx", simplify=False))
    assert f"|{weight}" in text
    count = puzzlec.from_dlx(text).count(backend=backend)
    assert (count.optimum, count.total) == (weight, 1)


def test_costs_are_minimised():
    count = puzzlec.from_dlx("A B\nA |2 |1\nB |1\nA B |5\nA |3").count()
    assert (count.optimum, count.total) == (4, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| only a comment", "1:1: error: this file has no items"),
        ("A A\nA", "1:3: error: the item `A` is listed twice"),
        ("A B|X\nA", "1:3: error: `B|X` is not an item"),
        ("0|A\nA", "1:1: error: the upper bound"),
        ("A\n\nA B", "3:3: error: unknown item `B`"),
        ("A\nA A", "2:3: error: this option has the item `A` twice"),
        ("A | B |C\nA", "1:7: error: `|C` is not an item"),
        ("// items\nA B\nA C", "3:3: error: unknown item `C`"),
        ("x[1] x[2]\nx[3]", "2:1: error: unknown item `x[3]`"),
        ("A\nA |-1", "2:3: error: `|-1` is not a cost"),
        (f"A\nA |{2**60}\nA |1", "3:3: error: the costs are too large"),
        pytest.param("A\nA |" + "9" * 5000, "2:3: error: the costs are too large", id="long"),
        ("A\nA:1", "2:1: error: a colour goes after a secondary item"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(puzzlec.PuzzleError) as fault:
        puzzlec.from_dlx(text)
    assert message in str(fault.value)


def test_an_option_without_a_primary_item_is_left_out_with_a_warning():
    puzzle = puzzlec.from_dlx("A | X\nA\nX")
    assert (puzzle.count().total, len(puzzle.warnings)) == (1, 1)
