"""What the language's text means as a tree."""

import subprocess
import sys

import pytest

from puzzlec.basics.source import Source
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords, tables
from puzzlec.grammar.language.parser import parse_expression
from puzzlec.grammar.reading import read_spec, spec_from_text


def statement(text):
    (only,) = spec_from_text(text).statements
    return only


def outline(value):
    """A tree in one line, with every level bracketed."""
    match value:
        case syntax.Name(name=shown) | syntax.Number(value=shown):
            return str(shown)
        case syntax.Rule():
            return outline(value.condition)
        case syntax.Box():
            return "x".join(map(str, value.sides))
        case syntax.Operation() | syntax.Comparison():
            first, *rest = map(outline, value.operands)
            return f"({first}{''.join(f' {a} {b}' for a, b in zip(value.operators, rest))})"
        case syntax.Logical():
            return f"({f' {value.operator} '.join(map(outline, value.operands))})"
        case syntax.Unary():
            return f"({value.operator} {outline(value.operand)})"
        case syntax.Node() | syntax.Modifiers():
            parts = [outline(part) for name, part in vars(value).items() if name != "span"]
            return f"{type(value).__name__}({' '.join(parts)})"
        case tuple():
            return f"[{' '.join(map(outline, value))}]"
    return "_" if value is None or value is False else str(value)


def test_grammar_has_no_conflicts():
    tables.build_parser(strict=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + b * c - d", "(a + (b * c) - d)"),
        ("-a ** -b ** c", "(- (a ** (- (b ** c))))"),
        ("2x2 at (1,1) + 1x3 & s", "(((2x2 at Tuple([1 1])) + 1x3) & s)"),
        ("x in 0..n - 1", "(x in (0 .. (n - 1)))"),
        ("a < b <= c not in d", "(a < b <= c not in d)"),
        ("a or not b and c implies d implies e", "((a or ((not b) and c)) implies (d implies e))"),
        ("a if c else b implies d", "(Conditional(c a b) implies d)"),
        ("f(x for x in y if p if q)", "Call(f [Generator(x [Loop(x y [p q])])])"),
        ("[x for x, (y, z) in w]", "Generator(x [Loop(Tuple([x Tuple([y z])]) w [])])"),
        ("f((), (1,), [2,], t[1, 2,],)", "Call(f [Tuple([]) Tuple([1]) List([2]) Index(t [1 2])])"),
        ("6X10 + 6×10 + 6 x 10 x 2", "(6x10 + 6x10 + 6x10x2)"),
        ("F' == größe", "(F' == größe)"),
        ("""f('a#', "b\\"", "c\\d")""", 'Call(f [Text(a#) Text(b") Text(c\\d)])'),
        ('digit matches """\n#.\n"""', "(digit matches Text(\n#.\n))"),
        ("X adjacent only to F, N", "PieceRule(_ X [] adjacent only to [F N])"),
        ("every piece except V, W near only F", "PieceRule(every _ [V W] near only [F])"),
        ("some [F, N] touches outer boundary",
         "PieceRule(some List([F N]) [] touches [outer boundary])"),
        ("no Ship[4] covers (1, 2)", "PieceRule(no Index(Ship [4]) [] covers [Tuple([1 2])])"),
        ("not X touches top and Y inside 3x3 at c or z",
         "(((not PieceRule(_ X [] touches [top])) and "
         "PieceRule(_ Y [] inside [(3x3 at c)])) or z)"),
        ("[X near F, y]", "List([PieceRule(_ X [] near [F]) y])"),
        ("no n corners meet or solution symmetric under half_turn",
         "(NoMeeting(n corners) or Symmetric(half_turn))"),
        ("pieces s except V, W with mirrors copies 0..2",
         "PieceSet(s [V W] Modifiers((0 .. 2) _ True) _)"),
        ("piece P[i, j] = 1x2 one-sided copies any",
         "Piece(P [i j] 1x2 Modifiers(any one-sided _))"),
        ("var t[0..2, cells] in bool", "Variable(t [(0 .. 2) cells] bool _)"),
        ("hidden var h in bool", "Variable(h [] bool True)"),
        ("def f(n) = piece P[n] = s", "Macro(f [n] Piece(P [n] s Modifiers(_ _ _)))"),
        ("for a in x for b in y if c: for p in pieces: r",
         "For([Loop(a x []) Loop(b y [c])] For([Loop(p pieces [])] r))"),
        ("def f() = {\n\n let a = (1 +\n 2) # note\n X near F, N\n for a, b in c: {}\n}",
         "Macro(f [] Block([Constant(let a (1 + 2)) PieceRule(_ X [] near [F N]) "
         "For([Loop(Tuple([a b]) c [])] Block([]))]))"),
        ("expect optimum -3", "Expect(optimum -3)"),
        ("expect 1 solution", "Expect(solutions 1)"),
        ("expect 2 distinct", "Expect(distinct 2)"),
        ("expect solvable", "Expect(solvable _)"),
        ('import "a.puzzle"', "Import(Text(a.puzzle))"),
        ("crossings no", "Setting(crossings no)"),
        ("minimize -x", "Objective(minimize (- x))"),
        ("region [c]", "Region(List([c]))"),
        ("region inside - x", "Region((inside - x))"),
        ("grid matches p", "(grid matches p)"),
        ("for piece in pieces: piece touches top",
         "For([Loop(piece pieces [])] PieceRule(_ piece [] touches [top]))"),
    ],
)  # fmt: skip
def test_tree(text, expected):
    assert outline(statement(text)) == expected


def test_every_unreserved_keyword_can_be_a_name():
    words = {word for word in tables.terminal_names() if word.isalpha()} - keywords.RESERVED
    assert {"grid", "cover", "solution", "to", "free", "copies", "region", "at"} <= words
    for word in words:
        for form in (
            "let @ = 1", "param @ = @", "var @ in bool", "var @[cells] in @",
            "piece @ = @ copies @",
            "def @(@) = @", "@ == 1", "@[1] < 2", "@(1)", "@ or @", "@ in s", "(@ not in s)",
            "region @ - @", "for @ in @: @", "@ touches top", "X adjacent to @, @", "X near @",
        ):  # fmt: skip
            expected = outline(statement(form.replace("@", "NAME"))).replace("NAME", word)
            assert outline(statement(form.replace("@", word))) == expected


def test_command_line_values():
    pieces = parse_expression(Source("-D", "F,I,L"))
    assert (outline(pieces), pieces.span.text) == ("Tuple([F I L])", "F,I,L")
    assert outline(parse_expression(Source("-D", " 12\n"))) == "12"


def test_spans_cover_what_was_written():
    rule = spec_from_text("# note\n  (a + b) * c == f(x)  # more").statements[0]
    assert (rule.span.line, rule.span.column) == (2, 3)
    assert [side.span.text for side in rule.condition.operands] == ["(a + b) * c", "f(x)"]


def test_files_as_editors_save_them(tmp_path):
    untidy = '\ufeffregion\t"""\r\n##\r\n"""  \r\npieces\xa0soma'
    (tmp_path / "a.puzzle").write_bytes(untidy.encode())
    tidy = spec_from_text('region """\n##\n"""\npieces soma\n')
    assert read_spec(tmp_path / "a.puzzle") == spec_from_text(untidy) == tidy


def test_long_sums_stay_flat():
    assert len(statement(" + ".join(["1"] * 2000)).condition.operands) == 2000


def test_tables_are_cached_and_rebuilt_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEC_CACHE", str(tmp_path))
    load = tables.cached_parser.__wrapped__
    load()
    (saved,) = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:100])
    load()
    monkeypatch.setattr(tables, "build_parser", None)
    assert len(load().rules) == len(tables.cached_parser().rules)


def test_the_language_does_not_import_yaml():
    script = (
        "import sys; from puzzlec.grammar.reading import spec_from_text;"
        "spec_from_text('region 2x2'); print({'yaml', 'jsonschema'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
