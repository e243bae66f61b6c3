"""What the evaluator remembers between the turns of a loop never changes a meaning."""

import gc
import pickle

import pytest

import puzzlec


def total(text):
    return puzzlec.loads(text).count().total


def test_one_membership_test_meets_many_lists():
    lists = "[[0, 1], [1, 2, 3], [0, 1], [4]]"
    assert total(f"var x[0..3] in 0..4\nfor i, own in enumerate({lists}): x[i] in own") == 12


def test_one_list_meets_subjects_of_several_kinds():
    declarations = 'var n in 0..2\nvar s in ["a", "b"]\nlet allowed = [0, 1]\n'
    assert total(declarations + "for subject in [1, n, true]: subject in allowed") == 4
    with pytest.raises(puzzlec.PuzzleError, match="cannot compare a string"):
        puzzlec.loads(declarations + "for subject in [n, s]: subject in allowed")


def test_a_declaration_hides_a_built_in_that_an_earlier_pass_saw():
    text = "def size() = len(rows)\nregion 2x2\nvar n in 0..size()\nvar rows[1..3] in bool\n"
    assert total(text + "count(rows) == size()") == 3


def test_a_parameter_hides_a_constant_only_inside_its_macro():
    text = "let k = 1\nvar x[0..1] in 0..3\ndef above(v, k) = v > k\n"
    assert total(text + "for i in 0..1: above(x[i], i + k)") == 2


@pytest.mark.parametrize(
    "index", ["(0, 0), (0, 1)", "(0, 1), (0, 0)", "((0, 1), (0, 0))", "0, 0, 0, 1", "links[0]"]
)
def test_every_way_to_write_an_index_gives_one_variable(index):
    (rule,) = puzzlec.loads(f"region 2x2\nvar line[links] in bool\nline[{index}]").definition.rules
    assert rule.condition.name == "line[0,0,0,1]"


def test_a_solution_is_pickled_with_the_details_of_its_rules():
    puzzle = puzzlec.loads("var x[1..2] in 1..3\nfor i in 1..2: x[i] > i")
    assert pickle.loads(pickle.dumps(puzzle.solve())).variables["x[2]"] == 3
    rules = pickle.loads(pickle.dumps(puzzle.definition.rules))
    assert [rule.detail for rule in rules] == ["i = 1", "i = 2"]


@pytest.mark.parametrize("is_running", [False, True])
def test_the_cycle_collector_is_left_as_it_was(is_running):
    (gc.enable if is_running else gc.disable)()
    try:
        assert puzzlec.loads("var x in 1..2\nx > 1").is_unique()
        with pytest.raises(puzzlec.PuzzleError):
            puzzlec.loads("var x in 1..2\ny > 1")
        assert gc.isenabled() == is_running
    finally:
        gc.enable()


def test_the_message_of_ensure_is_made_only_if_it_fails():
    text = 'var x in 1..2\nfor n in 0..LAST: ensure(n < 2, "past " + str(2 // n))'
    assert total(text.replace("LAST", "1")) == 2
    with pytest.raises(puzzlec.PuzzleError, match="past 1"):
        puzzlec.loads(text.replace("LAST", "2"))
