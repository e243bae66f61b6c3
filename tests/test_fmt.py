import json
import re
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.spec_texts import GALLERY, random_puzzle, random_syntax

from puzzlec.basics.files import read_source
from puzzlec.basics.source import Source, Span
from puzzlec.grammar.formatting import formatter
from puzzlec.grammar.formatting.formatter import formatted
from puzzlec.grammar.language.tokens import scan
from puzzlec.grammar.reading import spec_from_text

LANGUAGE = [
    ("", ""),
    ("\n\nregion  6 X 10\t\n\n\n\npuzzle 'A'#x  ", 'region 6x10\n\npuzzle "A"  #x\n'),
    ("let a=f (1 , - 2)[ 0 ]-(- b)**2", "let a = f(1, -2)[0] - (-b) ** 2\n"),
    ("var x [1 .. n-1] in[1,2]\nnot(x)", "var x[1..n - 1] in [1, 2]\nnot (x)\n"),
    ("expect optimum - 3", "expect optimum -3\n"),
    ("def f (a)={\n\n# why\nall([\na,\n  ])\n\n }", "def f(a) = {\n    # why\n    all([\n        a,\n    ])\n}\n"),
    ('  piece L="""\n # \n\n\n ##\n  """copies  2', 'piece L = """\n # \n\n\n ##\n  """ copies 2\n'),
]  # fmt: skip
YAML = [
    ("\nregion:   2x2   # a\n\n\n\nparams: { n: 1 ,m: 2 }\n\n", "region: 2x2  # a\n\nparams: {n: 1, m: 2}\n"),
    ("pieces:\n-   name: L\n    shape: |  # drawn\n            #.\n            ##\n\n\n    # two of them\n    copies: 2\n- soma\ngrid: cube",
     "pieces:\n  - name: L\n    shape: |  # drawn\n      #.\n      ##\n\n    # two of them\n    copies: 2\n  - soma\ngrid: cube\n"),
    ("let:\n     a: |2\n        #\n       ##\n     b: &b  1 +\n       2\n     c: *b\n", "let:\n  a: |2\n     #\n    ##\n  b: &b 1 +\n    2\n  c: *b\n"),
    ("---\nconstraints:\n    - for a in b:\n        - x\n        - y\n# end", "---\nconstraints:\n  - for a in b:\n      - x\n      - y\n# end\n"),
    ('{\n"puzzle" :"é",\n      "import": [\n"a"\n]\n  }', '{\n  "puzzle": "é",\n  "import": [\n    "a"\n  ]\n}\n'),
    ("region: |+\n  ##\n\n\n\ngrid:  hex\n", "region: |+\n  ##\n\n\n\ngrid:  hex\n"),
]  # fmt: skip


@pytest.mark.parametrize(
    "name, before, after",
    [*(("s.puzzle", *case) for case in LANGUAGE), *(("s.yaml", *case) for case in YAML)],
)
def test_layout(name, before, after):
    assert formatted(Source(name, before)) == after
    assert formatted(Source(name, after)) == after


def test_the_gallery_stays_formatted():
    sources = list(map(read_source, GALLERY))
    assert sources
    assert [source.name for source in sources if formatted(source) != source.text] == []


@pytest.mark.parametrize("generate", [random_puzzle, random_syntax])
@given(st.randoms(use_true_random=True))
def test_spacing_does_not_matter_and_meaning_is_kept(generate, random):
    text = generate(random)
    source = Source("s.puzzle", text)
    loose = text
    for token in reversed(scan(text, partial(Span, source))):
        end = token.span.end
        loose = loose[:end] + random.choice(["", " ", "\t "]) + loose[end:]
    tidy = formatted(Source("s.puzzle", loose))
    assert tidy == formatted(source) == formatted(Source("s.puzzle", tidy))
    assert spec_from_text(tidy) == spec_from_text(text)
    assert re.findall("# note .", tidy) == re.findall("# note .", text)


def test_check_then_write(run, tmp_path):
    path = tmp_path / "s.puzzle"
    path.write_bytes(b"region  2x2\r\n")
    checked = run("fmt", "--check", "--json", ".")
    assert (checked.exit_code, json.loads(checked.stdout)["status"]) == (1, "changed")
    assert path.read_bytes() == b"region  2x2\r\n"
    assert run("fmt", ".").exit_code == 0
    assert path.read_bytes() == b"region 2x2\r\n"
    assert run("fmt", "--check", ".").exit_code == 0


def test_standard_input(run):
    assert run("fmt", "-", input="let a=1").stdout == "let a = 1\n"
    assert run("fmt", "-", "--stdin-name", "a.yaml", input="grid:  hex").stdout == "grid: hex\n"


def test_a_bad_file_is_left_and_the_rest_are_formatted(run, tmp_path):
    (tmp_path / "t.puzzle").write_text("let a=1")
    result = run("fmt", ".", spec="region  (2x2")
    assert result.exit_code == 2 and "s.puzzle:1:9" in result.stderr
    assert (tmp_path / "s.puzzle").read_text() == "region  (2x2"
    assert (tmp_path / "t.puzzle").read_text() == "let a = 1\n"


@pytest.mark.parametrize("faulty", ["let a = 2  # why\n", "let a = 1\n"])
def test_a_faulty_layout_is_never_written(run, tmp_path, monkeypatch, faulty):
    monkeypatch.setattr(formatter, "language_layout", lambda spec: faulty)
    assert run("fmt", "s.puzzle", spec="let a=1 # why").exit_code == 2
    assert (tmp_path / "s.puzzle").read_text() == "let a=1 # why"
