"""Each syntax error's place, cause and fix."""

import random

import pytest

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.grammar.language import tables
from puzzlec.grammar.reading import spec_from_text


def faults(text):
    with pytest.raises(PuzzleError) as caught:
        spec_from_text(text)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("text", "place", "marked", "words"),
    [
        ("regoin 6x10", "1:1", "regoin", "did you mean `region`?"),
        ("minimise x", "1:1", "minimise", "did you mean `minimize`?"),
        ("X tuches top", "1:3", "tuches", "did you mean `touches`?"),
        ("evry piece touches top", "1:1", "evry", "did you mean `every`?"),
        ("piece D = 1x2 one sided", "1:15", "one", "`one-sided`"),
        ("X not touches top", "1:3", "not", "before the whole rule"),
        ("every piece", "1:12", "", "for example: every piece touches"),
        ("X adjacent to F,\nN", "1:17", "", "expected a value"),
        ("let a = [\n  (1, 2),\n  (3, 4)\nlet b = 2", "1:9", "[", "never closed"),
        ("[1, (2, 3]", "1:5", "(", "never closed"),
        ("a)", "1:2", ")", "closes nothing"),
        ('f("a)', "1:3", '"', "string is never closed"),
        ('region """\n##\npiece A = """\n#\n"""', "1:8", '"""', "picture is never closed"),
        ("x[1] = 3", "1:6", "=", "write `==`"),
        ("x =< 3", "1:3", "=<", "write `<=`"),
        ("for x in xs x > 1", "1:13", "x", "`:` is missing"),
        ("for x in xs:\n  x > 1", "1:13", "", "open `{`"),
        ("puzzle “a”", "1:8", "“", "curly quote"),
        ("region: 6x10", "1:7", ":", "region 6x10"),
        ("region n x 3", "1:10", "x", "box(rows, columns)"),
        ("var x in 1:3", "1:11", ":", "`1..9`"),
        ("let in = 3", "1:5", "in", "is a keyword"),
        ("var no in bool", "1:5", "no", "is a keyword"),
        ("def f(every) = 1", "1:7", "every", "is a keyword"),
        ("let row = 003020600", "1:11", "003020600", "cannot start with 0"),
        ("x == 1.5", "1:6", "1.5", "must be whole"),
        ("pieces s copies 1 copies 2", "1:19", "copies 2", "given twice"),
        ("pieces s free fixed", "1:15", "fixed", "contradicts `free`"),
        ("pieces s with mirrors free", "1:23", "free", "contradicts `with mirrors`"),
    ],
)
def test_error(text, place, marked, words):
    (fault,) = faults(text)
    assert (str(fault.span), fault.span.text) == (f"<string>:{place}", marked)
    assert words in f"{fault.message} {fault.help}"


def test_every_bad_statement_is_reported():
    text = "a b\nok\nfor x in y: {\n  c = 1\n  ok\n  def f() = {\n    1 +\n  }\n}\nf(\nd $"
    assert [fault.span.line for fault in faults(text)] == [1, 4, 7, 10, 11]


def test_a_flood_of_errors_is_cut_short():
    assert faults("$\n" * 500)[-1].message == "stopped after 100 errors"


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("(", ")"), ("not ", ""), ("-", ""), ("a implies ", ""), ("", "[0]"), ("2 ** ", ""),
     ("a if b else ", ""), ("for a in b: ", ""), ("def f() = {", "}")],
)  # fmt: skip
@pytest.mark.parametrize("depth", [101, 3000])
def test_deep_nesting(opening, closing, depth):
    assert faults(opening * depth + "x" + closing * depth)[0].message.endswith("levels of nesting")
    spec_from_text(opening * 45 + "x" + closing * 45)


def test_huge_number():
    assert faults("9" * 5000)[0].message == "this number has more than 600 digits"


def test_random_tokens_give_only_diagnostics():
    chance = random.Random(1)
    vocabulary = [*tables.terminal_names(), *["x", "1", "\n"] * 12, "2x2", '"', '"""', "'a'", "#"]
    for _ in range(600):
        try:
            spec_from_text(" ".join(chance.choices(vocabulary, k=chance.randint(1, 8))))
        except PuzzleError as fault:
            assert str(fault).startswith("<string>:")
