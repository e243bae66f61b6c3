"""Real exports through real outside solvers, and back."""

import gzip
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import dratify
import pytest
from support.outside import cnf_answers, dlx_covers, exported_solutions, strict_cnf, strict_dlx

import puzzlec
from puzzlec.gallery import bundled

MINIEXACT = Path(sys.executable).with_name("miniexact")
RC2 = (sys.executable, "-m", "pysat.examples.rc2", "-vv")
SMALL = "region 2x3\npiece D = 1x2 copies any\n"
BEST = "var x[1..3] in 0..4\nall_different(x)\nx[1] + x[2] <= 5\nmaximize 3 * x[1] - 2 * x[2] + x[3] + 1"


def output(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout


def sat4j(program, part):
    """Debian's `sat4j` is the core's jar, and it keeps the others with its Java libraries."""
    jars = Path(program("sat4j")).parent.parent / "share/java"
    return program("java"), "-jar", jars / f"org.ow2.sat4j.{part}.jar"


def decoded(run, spec, answer, *options):
    result = run("decode", spec, "-", "--json", *options, input=answer)
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize("options", [[], ["--shuffle", 3, "--three-sat"], ["--break-symmetry"]])
@pytest.mark.parametrize("spec", ["battleships", "soma", "kakuro"])
def test_cadical_and_minisat_round_trip(run, program, spec, options):
    run("compile", spec, "-o", "p.cnf", *options)
    output(program("minisat"), "p.cnf", "result")
    for answer in (output(program("cadical"), "p.cnf"), Path("result").read_text()):
        code, report = decoded(run, spec, answer, *options)
        assert (code, report["status"], len(report["solutions"])) == (0, "solved", 1)


@pytest.mark.parametrize("spec", ["battleships", "kakuro"])
def test_sat4j_round_trip(run, program, spec):
    run("compile", spec, "-o", "p.cnf")
    code, report = decoded(run, spec, output(*sat4j(program, "core"), "p.cnf"))
    assert (code, report["status"], len(report["solutions"])) == (0, "solved", 1)


def test_the_projection_is_one_line_above_the_header():
    assert len(strict_cnf(str(puzzlec.load("queens").compile("cnf")))[1]) == 64


def test_cadical_tiles_6x10(run, program):
    run("compile", "pentominoes-6x10", "-o", "p.cnf")
    assert len(strict_cnf(Path("p.cnf").read_text())[0]) <= 30_000
    drawing = run("decode", "pentominoes-6x10", input=output(program("cadical"), "p.cnf")).stdout
    assert sorted(drawing.split()) == sorted("FILNPTUVWXYZ" * 5)


@pytest.mark.parametrize(("spec", "covers"), [("scott", 520), ("clarke", 108), ("queens", 92)])
def test_miniexact_counts_the_covers(run, spec, covers):
    run("compile", spec, "-o", "p.dlx")
    assert f"Found {covers} solutions" in output(MINIEXACT, "-c", "-e", "p.dlx")


@pytest.mark.parametrize(
    ("spec", "primary", "secondary", "options"),
    [
        ("region 6x10\npieces pentominoes", 72, 0, 2056),
        ("import sudoku\nsudoku(3, 3)", 324, 0, 729),
        (bundled()["queens"].read_text(), 16, 26, 64),  # no corner diagonals
    ],
)
def test_textbook_matrices(spec, primary, secondary, options):
    text = str(puzzlec.loads(spec).compile("dlx"))
    bounds, rows = strict_dlx(text)
    items = {word for row in rows for word in row}
    assert (len(bounds), len(items) - len(bounds), len(rows)) == (primary, secondary, options)
    assert "program: DLX1" in text


@pytest.mark.parametrize(
    ("spec", "name"),
    [("clarke", "DLX1"), ("kakuro", "DLX2"), ("no-crossroads", "DLX3"), ("fewest-touch", "DLX5")],
)
def test_the_least_program_is_named(spec, name):
    assert f"| puzzlec program: {name} " in str(puzzlec.load(spec).compile("dlx"))


def test_dlx_costs_are_the_objective():
    export = puzzlec.loads(BEST).compile("dlx")
    offset = int(str(export).partition("objective: ")[2].split()[0])
    for cover in dlx_covers(str(export)):
        cost = sum(int(word[1:]) for option in cover for word in option if word[0] == "|")
        listing = "1:\n" + "".join(f" {' '.join(option)}\n" for option in cover)
        assert export.decode(listing).solutions[0].objective == offset - cost


def test_a_warning_past_knuths_limits(run):
    spec = "region 40x40\npiece D = 1x2 copies any\nno 4 pieces meet"
    assert (
        "DLX3 is compiled for under 500"
        in run("compile", "s.puzzle", "-o", "p.dlx", spec=spec).stderr
    )


def test_battleships_is_small():
    cnf = puzzlec.load("battleships").compile("cnf").encoding
    assert cnf.variable_count <= 1300 and len(cnf.rows) <= 5600


def test_maxsat_and_pseudo_boolean_solvers_find_the_optimum(run, program):
    run("compile", "s.puzzle", "-o", "p.wcnf", spec=BEST)
    answer = output(*RC2, "p.wcnf")
    assert decoded(run, "s.puzzle", answer, "--to", "wcnf")[1]["optimum"] == 16
    run("compile", "s.puzzle", "-o", "p.opb")
    assert decoded(run, "s.puzzle", output(program("clasp"), "p.opb"))[1]["optimum"] == 16


def test_the_older_wcnf(run, program):
    run("compile", "s.puzzle", "-o", "p.wcnf", "--old-wcnf", spec=BEST)
    for solver in (RC2, [program("clasp")], sat4j(program, "maxsat")):
        assert decoded(run, "s.puzzle", output(*solver, "p.wcnf"))[1]["optimum"] == 16
    answer = output(program("z3"), "-wcnf", "-model", "p.wcnf")
    assert decoded(run, "s.puzzle", answer)[1]["objectives"] == [16]


def test_the_older_wcnf_warns_of_large_weights(run):
    spec = "var x in bool\nminimize 2**40 * x"
    assert "32 bits" in run("compile", "s.puzzle", "-o", "p.wcnf", "--old-wcnf", spec=spec).stderr
    assert not run("compile", "s.puzzle", "-o", "p.wcnf").stderr


@pytest.mark.parametrize("form", [[], ["--vnew"]])
def test_a_maxsat_listing_starts_with_its_optimum(run, form):
    spec = "var x[1..2] in bool\nx[1] or x[2]\nmaximize 10 - 2 * x[1] - x[2]"
    run("compile", "s.puzzle", "-o", "p.wcnf", "--old-wcnf", spec=spec)
    code, report = decoded(run, "s.puzzle", output(*RC2, *form, "-e", "all", "p.wcnf"))
    assert (code, report["objectives"], report["optimum"]) == (0, [7, 8, 9], 9)


def test_a_file_without_the_objective_has_no_optimum(run):
    run("count", "s.puzzle", spec="var x[1..2] in bool\nx[1] or x[2]\nminimize 2 * x[1] + x[2]")
    report = decoded(run, "s.puzzle", "s OPTIMUM FOUND\no 0\nv 1 -2\n")[1]
    assert (report["objectives"], report["optimum"]) == ([2], None)


@pytest.mark.parametrize(("n", "total"), [(3, 0), (5, 10)])
def test_listings_give_each_solution_once(run, program, n, total):
    options = ["-D", f"n={n}", "--no-simplify", "--at-most-one", "sequential"]
    run("compile", "queens", "-o", "p.cnf", *options)
    run("compile", "queens", "-o", "p.wcnf", "--old-wcnf", *options)
    for answer in (
        output(program("picosat"), "--all", "p.cnf"),
        output(program("clasp"), "-n", 0, "p.cnf"),
        output(*RC2, "-e", "all", "p.wcnf"),
    ):
        report = decoded(run, "queens", answer, *options)[1]
        assert report["status"] == ("solved" if total else "unsolvable")
        assert len(report["solutions"]) == len(set(map(str, report["solutions"]))) == total


def test_answers_with_no_values(run, program):
    for target, solver in [
        ("wcnf", RC2),
        ("cnf", sat4j(program, "core")),
        ("opb", sat4j(program, "pb")),
    ]:
        run("compile", "s.puzzle", "-o", f"p.{target}", spec="var x[1..2] in bool")
        code, report = decoded(run, "s.puzzle", output(*solver, f"p.{target}"))
        assert (code, len(report["solutions"])) == (0, 1)


def test_an_opb_answer_need_not_name_the_first_variable(run, program):
    spec = "var x[1..12] in bool\nsum(x[i] for i in 2..12) == 5\nminimize sum(i * x[i] for i in 2..12) - 9 * x[12]"
    run("compile", "s.puzzle", "-o", "p.opb", "--shuffle", 30, spec=spec)
    answer = output(*sat4j(program, "pb"), "p.opb")
    assert "x1 " not in answer
    assert decoded(run, "s.puzzle", answer, "--shuffle", 30)[1]["optimum"] == 2 + 3 + 4 + 5 + 3


@pytest.mark.parametrize("spec", ["petersen", "tatami-ring-usual", "tables", "sudoku", "formula"])
def test_opb_has_one_model_a_solution(run, program, spec):
    run("compile", spec, "-o", "p.opb")
    report = decoded(run, spec, output(program("clasp"), "-n", 0, "--quiet=0", "p.opb"))[1]
    assert len(set(map(str, report["solutions"]))) == puzzlec.load(spec).count().total


def test_a_maxsat_answer_in_bits(run):
    spec = "var x[1..3] in bool\nx[1] or x[2]\nminimize 2 * x[1] + x[2] + x[3]"
    run("compile", "s.puzzle", "--to", "wcnf", spec=spec)
    report = decoded(run, "s.puzzle", "o 1\ns OPTIMUM FOUND\nv 010\n")[1]
    assert report["solutions"][0]["variables"] == {"x[1]": False, "x[2]": True, "x[3]": False}


@pytest.mark.parametrize(
    ("answer", "code", "status"),
    [
        ("s SATISFIABLE\nv 1 2 3 4 5 6 7 0", 1, "invalid"),
        ("s SATISFIABLE\nv -1 -2 -3 -4 -5 -6 -7 0", 1, "invalid"),
        ("s SATISFIABLE\nv 1 0", 1, "invalid"),
        ("s SATISFIABLE\nv 99 0", 1, "invalid"),
        ("1:\n r0c0 r1c1 (1 of 1)", 1, "invalid"),
        ("1:\n r0c0 r1c0 (1 of 1)", 1, "invalid"),
        ("1:\n r1c0 r0c0 (1 of 2)\n r0c1 r0c2 (1 of 1)\n r1c2 r1c1 (1 of 1)", 0, "solved"),
        ("s SATISFIABLE\nv", 1, "invalid"),
        ("s SOLUTIONS 0", 1, "unsolvable"),
        ("unsat", 1, "unsolvable"),
        ("s UNKNOWN", 1, "incomplete"),
        ("UNSAT", 1, "unsolvable"),
    ],
)
def test_decode_trusts_nothing(run, answer, code, status):
    run("count", "s.puzzle", spec=SMALL)
    exit_code, report = decoded(run, "s.puzzle", answer)
    assert (exit_code, report["status"]) == (code, status)
    assert report.get("checked") is (False if status == "unsolvable" else None)


def test_a_model_that_breaks_a_rule_is_refused(run):
    upright = puzzlec.loads(SMALL + "no D inside rows[0]").compile("cnf", simplify=False)
    (answer,) = cnf_answers(str(upright))
    spec = SMALL + "some D inside rows[0]"
    result = run("decode", "s.puzzle", "--no-simplify", input=answer, spec=spec)
    assert result.exit_code == 1 and "s.puzzle:3:1: error: this rule is broken" in result.stderr


def test_files_are_the_same_every_time(tmp_path):
    def compiled(name, seed):
        command = [sys.executable, "-m", "puzzlec", "compile", "mastermind", "-o", tmp_path / name]
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
        return (tmp_path / name).read_bytes()

    plain = compiled("a.cnf", "1")
    assert compiled("a.cnf.gz", "2") == compiled("b.cnf.gz", "3")
    assert gzip.decompress((tmp_path / "a.cnf.gz").read_bytes()) == plain
    assert lzma.decompress(compiled("a.cnf.xz", "4")) == plain


def test_users_text_stays_in_its_comment():
    puzzle = puzzlec.loads('puzzle "--phase=0\\np cnf 1 1\\r"\nvar s in ["a\\n1 0", "b", "c"]')
    for target in ("cnf", "dlx"):
        assert len(exported_solutions(puzzle, target)) == 3


def test_stats_add_up_and_a_sweep_fills_a_folder(run):
    rules = json.loads(run("compile", "battleships", "-o", "p.cnf", "--stats", "--json").stdout)[
        "rules"
    ]
    sizes = [sum(rule[key] for rule in rules.values()) for key in ("variables", "clauses")]
    assert "p cnf {} {}\n".format(*sizes) in Path("p.cnf").read_text()
    run("compile", "queens", "-D", "n=4..6", "--to", "cnf.gz", "-o", "family")
    assert sorted(p.name for p in Path("family").iterdir()) == [
        f"queens-n={n}.cnf.gz" for n in "456"
    ]


def test_a_failed_compile_keeps_the_old_file(run):
    Path("p.cnf").write_text("old")
    assert (
        run("compile", "s.puzzle", "-o", "p.cnf", spec="region 2x2\npieces nothing").exit_code == 2
    )
    assert Path("p.cnf").read_text() == "old"


@pytest.mark.parametrize("solver", ["cadical -q", "minisat"])
def test_an_outside_solver(run, program, solver):
    program(solver.split()[0])
    report = json.loads(
        run("solve", "queens", "-D", "n=5", "--all", "--json", "--solver", solver).stdout
    )
    assert (len(set(map(str, report["solutions"]))), report["checked"]) == (10, False)


def test_an_outside_solver_that_lies_or_is_missing(run):
    Path("liar.py").write_text("print('s SATISFIABLE\\nv 1 2 3 4 5 6 7 0')")
    assert (
        run("solve", "s.puzzle", "--solver", f"'{sys.executable}' liar.py", spec=SMALL).exit_code
        == 1
    )
    assert run("solve", "s.puzzle", "--solver", "no-such-solver; touch made").exit_code == 2
    assert not Path("made").exists()


@pytest.mark.parametrize(("spec", "n"), [("mutilated", 6), ("queens", 3)])
def test_a_proof_passes_an_independent_checker(run, spec, n):
    assert run("solve", spec, "-D", f"n={n}", "--proof", "p.drat").exit_code == 1
    formula = dratify.parse_dimacs(Path("p.drat.cnf").read_text())
    assert dratify.check_proof(formula, Path("p.drat").read_text()).ok
    assert not dratify.check_proof(formula, "0\n").ok
