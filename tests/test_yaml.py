"""The YAML form gives the language's tree, and none of YAML's habits changes a puzzle."""

import json

import pytest
from jsonschema import Draft7Validator

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.grammar.reading import read_spec, spec_from_dict, spec_from_text
from puzzlec.grammar.yaml.schema import SCHEMA


def faults(text):
    with pytest.raises(PuzzleError) as caught:
        spec_from_text(text, yaml=True)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("written", "language"),
    [
        ("puzzle: 1.10\ngrid: hex\ncover: partial", 'puzzle "1.10"\ngrid hex\ncover partial'),
        ("import: [sudoku, lib/a.puzzle]", 'import sudoku\nimport "lib/a.puzzle"'),
        ("params: {n: -8, s: [F, NO], t: 'F, I'}",
         "param n = -8\nparam s = [F, NO]\nparam t = (F, I)"),
        ("let:\n  given: |\n    003\n    1..", 'let given = """003\n1.."""'),
        ("let: {a: &c '(1, 2)', b: *c}", "let a = (1, 2)\nlet b = (1, 2)"),
        ("def:\n  f(a, b): a + b\n  g():\n    - p\n    - let q = 1",
         "def f(a, b) = a + b\ndef g() = {\np\nlet q = 1\n}"),
        ("region: 0x10", "region 0x10"),
        ("region: |\n  .#\n  ##\n  # a\n# the pieces", 'region """.#\n##\n# a\n"""'),
        ("region: |2\n   #\n  ##\n\n######\n", 'region """ #\n##\n"""'),
        ("region: ['##', .#]", 'region """##\n.#\n"""'),
        ("region: [[0, 1], [n, 2]]", "region [(0, 1), (n, 2)]"),
        ("region: [(1,2),(3,4)]", "region [(1, 2), (3, 4)]"),
        ("region:\n- (1, 2)\n- (3, 4)", "region [(1, 2), (3, 4)]"),
        ("pieces: soma except V, L copies 2", "pieces soma except V, L copies 2"),
        ("pieces:\n- soma\n- {name: ON, shape: '##', copies: any, motion: fixed}\n"
         "- {set: s, except: [NO, Y], mirrors: true}\n- {name: 'P[2]', shape: 1x2}",
         'pieces soma\npiece ON = "##" copies any fixed\npieces s except NO, Y with mirrors\n'
         "piece P[2] = 1x2"),
        ('variables:\n  d[cells]: 1..9\n  c: ["red", 1, [0, 1]]',
         'var d[cells] in 1..9\nvar c in ["red", 1, (0, 1)]'),
        ("constraints:\n- X near F, N\n- for a, b in y: a < b\n- 'for a in y: var v[a] in bool'",
         "X near F, N\nfor a, b in y: a < b\nfor a in y: var v[a] in bool"),
        ("constraints:\n- for a in x:\n  - p\n  - for b in y: q",
         "for a in x: {\np\nfor b in y: q\n}"),
        ('constraints:\n- |\n  d matches """\n  1.\n  """\n- a and\n  b',
         'd matches """\n1.\n"""\na and b'),
        ("minimize: x\nexpect: {solutions: 2, distinct: 1, solvable: true, optimum: -3}",
         "minimize x\nexpect 2 solutions\nexpect 1 distinct\nexpect solvable\nexpect optimum -3"),
        ("expect: {solvable: false}", "expect 0 solutions"),
    ],
)  # fmt: skip
def test_same_tree_as_the_language(written, language):
    assert spec_from_text(written, yaml=True) == spec_from_text(language)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("", "1:1", "empty"),
        ("regoin: 6x10", "1:1", "did you mean `region`?"),
        ("pieces:\n- {name: D, shape: 1x2, copys: 2}", "2:25", "did you mean `copies`?"),
        ("pieces:\n- {name: D}", "2:3", "needs `name` and `shape`"),
        ("pieces:\n- {set: s, motion: fxed}", "2:20", "did you mean `fixed`?"),
        ("pieces:\n- {set: s, copies: 1:3}", "2:21", "`1..9`"),
        ("pieces:\n- {name: D, shape: box(1, 2)}", "2:20", "ends this value at the comma"),
        ("pieces: [pentominoes except V, W]", "1:10", "ends this value at the comma"),
        ("region: 2x2\nregion: 3x3", "2:1", "given twice"),
        ("params: {row: 003020600}", "1:15", "cannot start with 0"),
        ("params: {a:1}", "1:10", "space after"),
        ("let: {no: 1}", "1:7", "is a keyword"),
        ("expect: {solutions: 010}", "1:21", "whole number"),
        ("region: |\n   #\n  ###\n   #", "3:3", "as a comment"),
        ("region:\n- .##\n- ##.", "3:3", "as a comment"),
        ("region:\n- X # X", "2:5", "as a comment"),
        ("region: [\n .#,\n ##,\n]", "3:2", "as a comment"),
        ("region:\n  ##\n  ##", "1:1", "for a comment"),
        ("region:\n  ##.\n  .##", "3:3", "join or drop"),
        ("region: >\n  ##\n  ##", "1:9", "join or drop"),
        ("constraints:\n- >\n  a # note\n  and b", "2:3", "joins these lines"),
        ("constraints:\n- ! x", "2:3", "write `not`"),
        ("constraints:\n- for a in b: for c in d: e", "2:25", "single quotes"),
        ("constraints:\n- for a in b: X tuches top", "2:17", "`touches`"),
        ("constraints: &a [*a]", "1:18", "stands for nothing"),
        ("region: [1, 2", "1:9", "never closed"),
        ("pieces:\n\t- a", "2:1", "tab"),
        ("puzzle: a\x01", "1:10", "character"),
    ],
)
def test_error(text, place, words):
    (fault,) = faults(text)
    assert str(fault.span) == f"<string>:{place}"
    assert words in f"{fault.message} {fault.help}"


@pytest.mark.parametrize(
    "scalar",
    [
        "é + target",
        "&mark a +\n    target",
        "'F'' + target'",
        '"\\"\\u00e9\\"\\t+\\x20 \\\n    target"',
        "| # note\n    (a +\n\n      target)",
        ">-\n    a +\n    target",
    ],
)
def test_spans_point_into_the_file(scalar):
    text = f"puzzle: é😀\nconstraints:\n  - {scalar}\n"
    span = spec_from_text(text, yaml=True).statements[1].condition.operands[1].span
    assert (span.start, span.text) == (text.index("target"), "target")


def test_every_bad_string_is_reported():
    text = "region: 6x\nlet: {a: 1 +, b: 2 2}\nconstraints:\n- ok\n- x = 1"
    assert [fault.span.line for fault in faults(text)] == [1, 2, 2, 5]


def test_limits():
    levels = [f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)]
    assert "past the limit" in faults("\n".join(["let:", "  a0: &a0 1", *levels]))[0].message
    for deep in ("[" * 200 + "]" * 200, "[" * 5000, "\n  " + "- " * 5000 + "1"):
        assert faults(f"region: {deep}")[0].message.endswith("levels of nesting")


def test_json_and_python_data(tmp_path):
    data = {"region": "##\n#.", "pieces": [{"name": "D", "shape": [(0, 0)], "copies": 3}]}
    (tmp_path / "a.JSON").write_text(json.dumps(data, indent="\t"))
    expected = spec_from_text('region """##\n#."""\npiece D = [(0, 0)] copies 3')
    assert spec_from_dict(data) == read_spec(tmp_path / "a.JSON") == expected
    with pytest.raises(PuzzleError, match="not a spec"):
        spec_from_dict({"region": {1, 2}})


def test_schema_is_valid_and_describes_every_key():
    schema = json.loads(SCHEMA.read_text())
    Draft7Validator.check_schema(schema)
    assert [key for key, entry in schema["properties"].items() if "description" not in entry] == []
