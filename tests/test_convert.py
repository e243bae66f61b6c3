import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.spec_texts import GALLERY, random_puzzle, random_syntax

import puzzlec
from puzzlec.converting.conversion import converted
from puzzlec.converting.pictures import redrawn
from puzzlec.grammar.reading import read_spec, spec_from_text

SOURCE = '''# Two corners
puzzle "NO"
param n = 2  # how many
region """
    ###
    ###
"""
piece L = "##/#." copies n
# a rule
for p in pieces: p touches boundary

expect 2 solutions
'''
YAML = """# Two corners
puzzle: 'NO'
params:
  n: 2  # how many
region: |
  ###
  ###
pieces:
  - {name: L, shape: '"##/#."', copies: n}
constraints:
  # a rule
  - 'for p in pieces: p touches boundary'
expect:
  solutions: 2
"""


def through(spec, *suffixes, folder=Path()):
    for suffix in suffixes:
        text, lost = converted(spec, folder / f"out{suffix}")
        assert suffix == ".json" or not lost
        spec = spec_from_text(text, f"out{suffix}", suffix != ".puzzle")
        folder = Path()
    return spec


def statements(spec):
    return Counter(map(redrawn, spec.statements))


def test_there_and_back(run):
    assert run("convert", "s.puzzle", "-o", "a.yaml", spec=SOURCE).output == ""
    assert Path("a.yaml").read_text() == YAML
    assert run("convert", "a.yaml", "-o", "b.puzzle").output == ""
    assert Path("b.puzzle").read_text() == SOURCE


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.name)
def test_the_gallery(path):
    spec = read_spec(path)
    again = through(spec, ".yaml", ".puzzle", ".json", folder=path.parent)
    assert statements(again) == statements(spec)


@given(st.randoms(use_true_random=True))
def test_any_syntax_and_its_comments_survive(random):
    spec = spec_from_text(random_syntax(random))
    again = through(spec, ".yaml", ".puzzle")
    assert statements(again) == statements(through(spec, ".json", ".puzzle")) == statements(spec)
    notes = [sorted(re.findall("# note .", each.source.text)) for each in (spec, again)]
    assert notes[0] == notes[1]


@settings(max_examples=20)
@given(st.randoms(use_true_random=True))
def test_solutions_are_kept(random):
    text = random_puzzle(random)
    again = through(spec_from_text(text), ".yaml", ".json", ".puzzle").source.text
    found = [
        Counter(frozenset(s.pieces) for s in puzzlec.loads(t).solutions()) for t in (text, again)
    ]
    assert found[0] == found[1]


def test_json_says_that_comments_are_lost(run):
    result = run("convert", "s.puzzle", "-o", "a.json", spec=SOURCE)
    assert result.exit_code == 0 and "s.puzzle:1:1: warning: 3 comments" in result.stderr


def test_a_comment_that_looks_like_a_row(run):
    spec = 'region """\n    ##\n"""\n####\npiece D = 1x2\n'
    assert run("convert", "s.puzzle", "-o", "a.yaml", spec=spec).output == ""
    assert "####" in Path("a.yaml").read_text()
    assert puzzlec.load("a.yaml").count().total == 1


@pytest.mark.parametrize("region", ['region load("b.txt")', 'param f = "b.txt"\nregion load(f)'])
@pytest.mark.parametrize("output", ["out/a.yaml", "out/a.puzzle"])
def test_files_are_found_from_the_new_folder(run, region, output):
    Path(".git").mkdir()  # both folders are in one project
    Path("out").mkdir()
    Path("b.txt").write_text("##\n##\n")
    Path("d.puzzle").write_text("piece D = 1x2 copies 2")
    assert (
        run("convert", "s.puzzle", "-o", output, spec=f'import "d.puzzle"\n{region}').output == ""
    )
    assert puzzlec.load(output).count().total == 2


@pytest.mark.parametrize(
    "output, spec, message",
    [
        ("./s.puzzle", "region  2x2", "would replace the input"),
        ("a.txt", "region 2x2", "cannot tell the form"),
        ("a.yaml", "region (", "s.puzzle:1:8"),
        ("out/a.yaml", 'region load("a" + ".txt")', "cannot be adjusted"),
    ],
)
def test_refusals_write_nothing(run, output, spec, message):
    result = run("convert", "s.puzzle", "-o", output, spec=spec)
    assert result.exit_code == 2 and message in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"s.puzzle": spec}


def test_a_block_goes_under_def_with_its_comments():
    spec = spec_from_text("def f(a) = {\n    a > 1  # why\n    a < 3\n}\n")
    text = "def:\n  f(a): |-\n    a > 1  # why\n    a < 3\n"
    assert converted(spec, Path("a.yaml")) == (text, [])


@pytest.mark.parametrize("output", ["b.puzzle", "b.json", "b.yml"])
def test_pictures_drawn_in_yaml_constants(run, output):
    Path("a.yaml").write_text(
        "let:\n  corner: |\n    ##\n    #.\n  boards:\n    - |\n      ###\n      ###\n"
        "region: boards[0]\npieces:\n  - {name: L, shape: corner, copies: 2}\n"
    )
    assert run("convert", "a.yaml", "-o", output).output == ""
    assert puzzlec.load(output).count().total == 2
