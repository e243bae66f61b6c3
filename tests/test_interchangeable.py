"""`interchangeable` in the language, the commands and the exports."""

from math import factorial

import pytest
from support.outside import exported_solutions

import puzzlec

PATH = "var x[1..3] in 1..3\nx[1] != x[2] and x[2] != x[3]\n"
RENAMED = PATH + "interchangeable x\n"
LATIN = "region 4x4\nvar x[cells] in 1..4\nfor line in rows + columns: all_different(x[line])\n"


def counts(text, **options):
    count = puzzlec.loads(text).count(**options)
    return count.total, count.distinct


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("var interchangeable in bool\ninterchangeable", 1),
        ("var interchangeable in bool\nvar x in bool\ninterchangeable or x", 3),
        ("var interchangeable in 1..3\ninterchangeable in [1, 2]", 2),
        ("var interchangeable in 1..3\ninterchangeable not in [1, 2]", 1),
        ("var interchangeable[1..2] in 1..2\ninterchangeable [1] == 1", 2),
        ("def interchangeable(v) = v > 1\nvar x in 1..3\ninterchangeable (x)", 2),
        ("region 1x2\npiece interchangeable = 1x2\ninterchangeable touches boundary", 1),
        ("var interchangeable[1..2] in 1..2\ninterchangeable interchangeable", 4),
    ],
)
def test_the_word_is_not_reserved(text, total):
    assert counts(text)[0] == total


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ("var hues[1..2] in 1..2", "`hue` is not an array of variables"),
        ("let hue = 3\nvar x in bool", "`hue` is not an array of variables"),
        ("region 1x2\npiece hue = 1x2", "`hue` is not an array of variables"),
        ("hidden var hue[1..2] in 1..2\nvar x in bool", "`hue` is hidden"),
        ("var hue[1..2] in 1..1001", "more than 1000 values"),
        ("for i in 2..3: var hue[i] in 1..i", "hue[2] and hue[3] have different domains"),
        ("region 2x2\nvar hue[1..2] in cells", "its values are cells"),
        ("var hue[1..2] in 1..2\ninterchangeable hue", "is given twice"),
    ],
)
def test_an_unfit_array_is_refused_at_its_name(declarations, message):
    text = f"{declarations}\ninterchangeable hue"
    with pytest.raises(puzzlec.PuzzleError) as raised:
        puzzlec.loads(text)
    (fault,) = raised.value.diagnostics
    assert message in fault.message and fault.span.start == len(text) - len("hue")


@pytest.mark.parametrize("declaration", ["var hue[1..2] in", "var hue[1..2] in nothing"])
def test_a_faulty_declaration_is_reported_alone(run, declaration):
    result = run("check", "s.puzzle", spec=f"{declaration}\ninterchangeable hue\n")
    assert result.stderr.count("error:") == 1


@pytest.mark.parametrize(
    ("line", "help"),
    [("interchangable hue", "did you mean"), ("interchangeable hue, x", "a statement of its own")],
)
def test_slips(run, line, help):
    assert help in run("check", "s.puzzle", spec=f"var hue[1..2] in 1..3\n{line}").stderr


def test_one_value_gets_a_warning():
    puzzle = puzzlec.loads("var x[1..2] in [7]\ninterchangeable x")
    assert any("has one value" in warning.message for warning in puzzle.warnings)
    assert puzzle.count().distinct == 1


def test_a_domain_may_be_listed_in_any_order():
    text = "var x[1] in [1, 2, 3]\nvar x[2] in [3, 1, 2]\ninterchangeable x\n"
    assert counts(text) == (9, 2)
    assert counts(text + "x[1] <= x[2]") == (6, 2)


@pytest.mark.parametrize("backend", ["auto", "sat", "cover"])
def test_many_values_need_no_table_of_renamings(backend):
    alike = "var x[1..12] in 1..12\nall_different(x)\ninterchangeable x"
    assert counts(alike, backend=backend) == (factorial(12), 1)
    bell = "var x[1..7] in 1..900\ninterchangeable x"
    assert counts(bell, backend=backend) == (900**7, 877)  # the 7th Bell number


def test_many_values_with_motions():
    """The partitions of a row of 7, up to reversal."""
    assert counts("region 1x7\nvar x[cells] in 1..9\ninterchangeable x") == (9**7, 468)


def test_many_values_that_the_rules_tell_apart():
    assert counts("var x[1..3] in 1..20\nsum(x) == 6\ninterchangeable x") == (10, 5)


def test_a_listing_counts_the_solutions_that_it_skips():
    text = "region 1x8\nvar x[cells] in 1..900\nall_different(x[0, c] for c in 0..6)\n"
    assert counts(text + "interchangeable x") == (factorial(900) // factorial(893) * 900, 8)


def test_the_motions_of_a_fixed_piece_need_not_compose():
    text = 'region 3x3\ncover partial\npiece A = "##/#." fixed copies 0..1\n'
    text += 'piece B = "##/.#" fixed copies 0..1\npiece C = "#./##" fixed copies 0..1\n'
    assert not puzzlec.loads(text).problem.symmetry.composes
    total, distinct = counts(text)
    for rule, values in (("", 3), ("t > 1", 2)):
        renamed = f"{text}var t in 1..3\ninterchangeable t\n{rule}"
        assert counts(renamed) == (values * total, distinct)


def test_given_rules_may_tell_values_apart():
    count = puzzlec.loads(RENAMED).given("x[1] == 2").count()
    assert (count.total, count.distinct) == (4, 2)


def test_remembered_classes_obey_the_memory_limit(monkeypatch):
    monkeypatch.setenv("PUZZLEC_MAX_MEMORY", "0")
    with pytest.raises(puzzlec.PuzzleError, match="every class is remembered"):
        counts("var x[1..15] in 1..2\nx[1] == 1\ninterchangeable x", backend="cover")


@pytest.mark.parametrize("target", ["cnf", "dlx"])
def test_breaking_symmetry_keeps_one_of_each_class(target):
    puzzle = puzzlec.load("interchangeable")
    assert len(exported_solutions(puzzle, target)) == 120
    assert len(exported_solutions(puzzle, target, break_symmetry=True)) == 20
    assert not puzzle.compile(target, break_symmetry=True).warnings


def test_breaking_symmetry_says_what_it_leaves(run):
    arguments = "compile", "s.puzzle", "--to", "cnf", "--break-symmetry"
    assert "renamings are all kept" in run(*arguments, spec=RENAMED + "x[1] < 3").stderr


def test_the_count_names_the_renamings(run):
    output = run("count", "s.puzzle", "--distinct", spec=RENAMED).stdout
    assert "2 distinct (symmetry group C1, order 1, with renamings of x)" in output


def test_a_checkpoint_knows_what_is_interchangeable(tmp_path):
    path = tmp_path / "count"
    for _ in range(2):
        assert counts(LATIN + "interchangeable x", checkpoint=path) == counts(
            LATIN + "interchangeable x"
        )
    with pytest.raises(puzzlec.PuzzleError, match="checkpoint"):
        counts(LATIN, checkpoint=path)


def test_remembered_classes_cannot_be_checkpointed(tmp_path):
    with pytest.raises(puzzlec.PuzzleError, match="cannot use a checkpoint"):
        counts(RENAMED + "x[1] < 3", checkpoint=tmp_path / "count")


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_conversion_and_diff(run, tmp_path, suffix):
    run("convert", "s.puzzle", "-o", f"s.{suffix}", spec=RENAMED)
    assert "interchangeable x" not in (tmp_path / f"s.{suffix}").read_text()  # it has its own key
    assert puzzlec.load(tmp_path / f"s.{suffix}").count().distinct == 2
    assert run("diff", "s.puzzle", f"s.{suffix}").exit_code == 0
    assert "interchangeable" in run("diff", "s.puzzle", f"s.{suffix}", spec=PATH).stdout


def test_formatting(run, tmp_path):
    run("fmt", "s.puzzle", spec=PATH + "interchangeable    x")
    assert (tmp_path / "s.puzzle").read_text() == RENAMED
