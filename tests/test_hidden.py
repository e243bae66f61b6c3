"""Hidden variables in the language, the symmetries and the exports."""

import pytest
from pysat.solvers import Solver

import puzzlec
from puzzlec.compiler.checker import Checker
from puzzlec.compiler.definition import Arrangement
from puzzlec.compiler.facts import Facts
from puzzlec.compiler.space.placements import NO_IMAGE
from puzzlec.compiler.symmetry.motions import symmetry_of

SPEC = "hidden var h in 1..4\nvar x in 1..4\nx < h\n"
# Some cell, which is no part of the solution, is lit.
LIT = "region 2x2\nvar on[cells] in bool\nhidden var pick[cells] in bool\nany(pick[c] and on[c] for c in cells)\n"


def facts_of(text):
    return Facts(puzzlec.loads(text).definition)


def projected_models(export):
    """One whole model for each setting of the variables in `c p show`."""
    (line,) = (line for line in str(export).splitlines() if line.startswith("c p show"))
    shown = set(map(int, line.split()[3:-1]))
    assert shown
    formula, models = export.to_pysat(), []
    with Solver(bootstrap_with=[*formula.clauses, [formula.nv, -formula.nv]]) as solver:
        while solver.solve():
            models.append(solver.get_model())
            solver.add_clause([-x for x in models[-1] if abs(x) in shown])
    return models


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("var hidden in bool\nhidden", 1),
        ("var hidden in bool\nvar var in bool\nhidden or var", 3),
        ("var hidden[1..2] in 1..2\nhidden[1] == 1", 2),
        ("def hidden(v) = v > 1\nvar x in 1..3\nhidden (x)", 2),
        ("let hidden = 2\nvar x in 1..3\nhidden < x", 1),
    ],
)
def test_the_word_is_not_reserved(text, total):
    assert puzzlec.loads(text).count().total == total


def test_an_array_is_hidden_whole():
    with pytest.raises(puzzlec.PuzzleError, match="hidden whole or not at all"):
        puzzlec.loads("var x[1] in bool\nhidden var x[2] in bool")


def test_a_faulty_declaration_is_reported_alone(run):
    result = run("check", "s.puzzle", spec="hidden var hue in\nvar x in 1..2\nx == hue\n")
    assert result.stderr.count("error:") == 1


def test_hidden_facts_come_last_and_are_judged():
    facts = facts_of(SPEC)
    assert (facts.shown_count, facts.labels[0], facts.labels[4]) == (4, "x = 1", "h = 1")
    assert facts.arrangement([0]).variables == {"x": 1}
    checker = Checker(facts.puzzle)
    assert checker.fault(facts.arrangement([0, 5])) is None
    assert checker.fault(facts.arrangement([0, 4])).span.line == 3
    assert "h does not have" in checker.fault(facts.arrangement([0])).message


def test_format_convert_and_diff(run, tmp_path):
    assert run("fmt", "s.puzzle", spec="hidden  var h [ 1..2 ] in 1..4\n").exit_code == 0
    assert (tmp_path / "s.puzzle").read_text() == "hidden var h[1..2] in 1..4\n"
    run("convert", "s.puzzle", "-o", "s.yaml")
    assert (tmp_path / "s.yaml").read_text() == "hidden:\n  h[1..2]: 1..4\n"
    run("convert", "s.yaml", "-o", "back.puzzle")
    assert (tmp_path / "back.puzzle").read_text() == "hidden var h[1..2] in 1..4\n"
    difference = run("diff", "s.puzzle", "s.yaml", spec="var h[1..2] in 1..4\n")
    assert "in 1..4, hidden" in difference.stdout


def test_a_symmetric_solution_may_have_lopsided_hidden_values():
    puzzle = puzzlec.loads(LIT + "count(pick) == 1\nsolution symmetric under half_turn")
    assert len(projected_models(puzzle.compile("cnf"))) == 3
    values = {v.name: v.array == "on" or v.name == "pick[0,0]" for v in puzzle.definition.variables}
    assert Checker(puzzle.definition).fault(Arrangement((), values)) is None


def test_only_shown_facts_name_the_group():
    assert symmetry_of(facts_of(LIT)).name == "D4, order 8"
    only_hidden_moves = "region 2x2\nvar x in bool\nhidden var h[cells] in bool\nx == any(h)"
    assert symmetry_of(facts_of(only_hidden_moves)).name == "C1, order 1"


def test_a_hidden_variable_with_no_image_leaves_the_motion_lopsided():
    facts = facts_of(
        "region 1x2\nvar on[cells] in bool\nhidden var h[[(0, 0)]] in bool\nh[0, 0] == any(on)"
    )
    images = [facts.images(motion).tolist() for motion in facts.puzzle.space.motions]
    assert [2, 3, 0, 1, NO_IMAGE, NO_IMAGE] in images
    assert len(symmetry_of(facts).lopsided) == 2


@pytest.mark.parametrize("options", [{}, {"shuffle": 3}, {"simplify": False}, {"three_sat": True}])
@pytest.mark.parametrize(("text", "xs"), [(SPEC, [1, 2, 3]), (SPEC + "x == 1", [1])])
def test_a_cnf_projects_onto_the_solutions(text, xs, options):
    export = puzzlec.loads(text).compile("cnf", **options)
    decoded = [export.decode(model).solutions for model in projected_models(export)]
    assert sorted(solution.variables["x"] for (solution,) in decoded) == xs
    mapped = [line.split()[2] for line in str(export).splitlines() if line.endswith(": h = 4")]
    assert mapped == ["hidden"]


def test_an_answer_that_repeats_a_solution_gives_it_once():
    export = puzzlec.loads(SPEC).compile("cnf")
    with Solver(bootstrap_with=export.to_pysat().clauses) as solver:
        lines = [f"v {' '.join(map(str, model))} 0\n" for model in solver.enum_models()]
    assert len(lines) == 6
    assert len(export.decode("s SATISFIABLE\n" + "".join(lines)).solutions) == 3


def test_breaking_symmetry_keeps_one_solution_of_each_class():
    assert len(projected_models(puzzlec.loads(LIT).compile("cnf"))) == 15
    assert len(projected_models(puzzlec.loads(LIT).compile("cnf", break_symmetry=True))) == 5


@pytest.mark.parametrize("target", ["dlx", "icnf"])
def test_formats_that_cannot_project_are_refused_at_the_rule(target):
    with pytest.raises(puzzlec.PuzzleError, match="cannot hide `h`") as refusal:
        puzzlec.loads(SPEC).compile(target)
    assert refusal.value.diagnostics[0].span.line == 3


def test_dlx_takes_a_hidden_variable_that_is_fixed():
    assert puzzlec.from_dlx(str(puzzlec.loads(SPEC + "h == 3").compile("dlx"))).count().total == 2
