"""Checkpoints and clusters. Whatever is killed, and whenever, the results stay exact."""

import json
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pysat.solvers import Minisat22

import puzzlec
from puzzlec.long_runs import state

# The command, saving at every chance so that a short test sees many checkpoints.
EAGER = [
    sys.executable,
    "-c",
    "import puzzlec.cli as cli, puzzlec.long_runs.checkpoint as c\n"
    "c.SECONDS_BETWEEN_SAVES, c._LARGEST_SHARE = 0, 1e9\ncli.main()",
]
LOPSIDED = "region 6x10\npieces pentominoes\nno I covers (0, 0)\n"
STORED = Path(__file__).parent / "checkpoints"


def until(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.005)


def killed_until_done(arguments, checkpoint):
    """Gives the last run's output, and how many runs were killed first."""
    chance, kills = random.Random(1), 0
    while True:
        before = checkpoint.read_bytes() if checkpoint.exists() else b""
        options = ["--checkpoint", checkpoint, "--jobs", str(chance.randint(1, 3)), "--json"]
        with subprocess.Popen([*EAGER, *arguments, *options], stdout=subprocess.PIPE) as process:
            if kills < 8:
                until(lambda: checkpoint.exists() and checkpoint.read_bytes() != before, process)  # noqa: B023
                time.sleep(chance.uniform(0, 0.15))
                process.send_signal(
                    chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
                )
            output = process.communicate()[0]
        if process.returncode == 0:
            return json.loads(output), kills
        assert process.returncode in (130, -signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT)
        kills += 1


def test_a_count_survives_being_killed(tmp_path):
    report, kills = killed_until_done(["count", "obeirne", "--distinct"], tmp_path / "c")
    assert report["distinct"] == 124519 and kills > 1


@pytest.mark.parametrize("distinct", [False, True])
def test_a_listing_survives_being_killed(tmp_path, distinct):
    (spec := tmp_path / "s.puzzle").write_text(LOPSIDED)
    arguments = ["solve", spec, "--all", "-o", tmp_path / "out.json", *["--distinct"] * distinct]
    report, kills = killed_until_done(arguments, tmp_path / "c")
    listed = json.loads((tmp_path / "out.json").read_text())
    expected = [
        json.dumps(solution.as_json()) for solution in puzzlec.loads(LOPSIDED).solutions(distinct)
    ]
    assert sorted(map(json.dumps, listed["solutions"])) == sorted(expected)
    assert (listed["status"], report["listed"]) == ("solved", len(expected)) and kills > 0


def test_a_full_disk_loses_nothing(tmp_path):
    command = [
        *EAGER,
        "solve",
        "no-corners",
        "--all",
        "-o",
        tmp_path / "out.txt",
        "--checkpoint",
        tmp_path / "c",
    ]

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    failed = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert (
        failed.returncode == 2
        and "cannot write" in failed.stderr
        and "Traceback" not in failed.stderr
    )
    subprocess.run(command, check=True, capture_output=True)
    *drawings, last = (tmp_path / "out.txt").read_text().split("\n\n")
    assert len({drawing.partition("\n")[2] for drawing in drawings}) == len(drawings) == 8 * 2170
    assert last == "17360 solutions in all.\n"


def test_a_finished_checkpoint_answers_without_searching(run, monkeypatch):
    count = ["count", "fewest-touch", "--distinct", "--checkpoint", "c", "--json"]
    listing = ["solve", "scott", "--all", "-o", "out.txt", "--checkpoint", "l"]
    first, _, text = run(*count).stdout, run(*listing), Path("out.txt").read_text()
    monkeypatch.delattr("puzzlec.solving.driver.Driver.steps")
    assert run(*count).stdout == first and json.loads(first)["optimum"] == 8
    assert run(*listing).stdout == "520 solutions in all.\n" and Path("out.txt").read_text() == text


def test_comments_may_change_but_nothing_else(run):
    Path("rules.puzzle").write_text("X touches boundary")
    spec = 'param n = 10\nregion box(60 // n, n)\npieces pentominoes\nimport "rules.puzzle"\n'
    total = run("count", "s.puzzle", "--checkpoint", "c", spec=spec).stdout
    saved = Path("c").read_bytes()
    assert run("count", "s.puzzle", "--checkpoint", "c", spec="# a note\n" + spec).stdout == total
    assert run("count", "s.puzzle", "--checkpoint", "c", "-D", "n=12", spec=spec).exit_code == 2
    assert run("solve", "s.puzzle", "--all", "-o", "o.txt", "--checkpoint", "c").exit_code == 2
    Path("rules.puzzle").write_text("X touches top")
    result = run("count", "s.puzzle", "--checkpoint", "c")
    assert result.exit_code == 2 and "another puzzle" in result.stderr
    assert Path("c").read_bytes() == saved


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[:-1],
        lambda b: b[:200] + b"?" + b[201:],
        lambda b: b"",
        lambda b: b.replace(b" 1\n", b" 2\n", 1),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_kept(run, damage):
    run("count", "scott", "--checkpoint", "c")
    Path("c").write_bytes(damaged := damage(Path("c").read_bytes()))
    assert run("count", "scott", "--checkpoint", "c").exit_code == 2
    assert Path("c").read_bytes() == damaged


def test_a_changed_listing_is_refused_and_kept(run):
    command = ["solve", "scott", "--all", "-o", "out.txt", "--checkpoint", "c"]
    run(*command)
    Path("out.txt").write_text("something else")
    assert run(*command).exit_code == 2 and Path("out.txt").read_text() == "something else"


def test_checkpoints_of_format_1_resume(run):
    """These files were saved in mid-search. They are never to be made again."""
    shutil.copytree(STORED / "1", ".", dirs_exist_ok=True)
    assert all(
        state.load(Path(name)).work and state.load(Path(name)).known.total
        for name in ("count", "listing")
    )
    report = json.loads(
        run("count", "s.puzzle", "--distinct", "--checkpoint", "count", "--json").stdout
    )
    assert (report["total"], report["distinct"]) == (9356, 2339)
    run("solve", "s.puzzle", "--all", "--distinct", "-o", "out.txt", "--checkpoint", "listing")
    drawings = [block.split("\n")[1:] for block in Path("out.txt").read_text().split("\n\n")[:-1]]
    forms = {
        min(tuple(row[::b] for row in rows[::a]) for a in (1, -1) for b in (1, -1))
        for rows in drawings
    }
    assert len(forms) == len(drawings) == 2339


@contextmanager
def dask(*arguments):
    command = [
        Path(sys.executable).with_name("dask"),
        *arguments,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_cluster_that_loses_a_worker(tmp_path):
    from distributed import Client

    file = tmp_path / "scheduler.json"
    worker = ["worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny"]
    with (
        dask(
            "scheduler",
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        ),
        dask(*worker) as doomed,
        dask(*worker),
        Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        address = client.scheduler.address

        def kill_in_mid_run(progress):
            if progress.solutions:
                doomed.kill()

        count = puzzlec.load("queens", n=17).count(
            distinct=False, cluster=address, progress=kill_in_mid_run
        )
        assert doomed.poll() is not None
        assert count.total == 95815104  # OEIS A000170
        scott = puzzlec.load("scott")
        assert sorted(map(str, scott.solutions(cluster=address))) == sorted(
            map(str, scott.solutions())
        )


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("queens", 92),
        ("tatami-ring-usual", 258),
        ("gaps", 4),
        ("formula", 6),
        ("tetrahex-triangle", 0),
    ],
)
def test_cubes_divide_the_solutions(name, total):
    lines = [
        line.split() for line in str(puzzlec.load(name).compile("icnf", cubes=12)).splitlines()
    ]
    cubes = [list(map(int, words[1:-1])) for words in lines if words[0] == "a"]
    clauses = [list(map(int, words[:-1])) for words in lines if words[0] not in "acp"]
    shown = [abs(int(words[3][:-1])) for words in lines if words[:3] == ["c", "puzzlec", "var"]]
    found = 0
    for cube in cubes:
        with Minisat22(bootstrap_with=clauses) as solver:
            while solver.solve(cube):
                found, model = found + 1, solver.get_model()
                solver.add_clause([-model[variable - 1] for variable in shown])
    assert found == total and (total < 50 or len(cubes) >= 12)


def test_cadical_reads_the_cubes(run, program):
    run("compile", "soma", "-o", "p.icnf")
    assert (
        "s SATISFIABLE"
        in subprocess.run([program("cadical"), "p.icnf"], capture_output=True, text=True).stdout
    )


def test_estimate(run):
    assert "exactly 520" in run("estimate", "scott", "--seconds", 20).stdout
    report = json.loads(
        run("estimate", "one-sided-5x18", "-D", "height=9", "--seconds", 1, "--json").stdout
    )
    assert (
        report["total"] is None
        and report["nodes_range"][0] <= report["nodes"] <= report["nodes_range"][1]
    )
    assert report["nodes"] > 1e8


def test_progress_shows_on_a_terminal_only():
    command = [sys.executable, "-m", "puzzlec", "count", "one-sided-5x18", "-D", "height=9"]
    reader, writer = pty.openpty()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=writer) as process:
        os.close(writer)
        seen = b""
        while b" left" not in seen:
            seen += os.read(reader, 4096)
        process.kill()
    assert b"% done" in seen and b"solutions so far" in seen
    piped = subprocess.run([*command, "--timeout", "2.5"], capture_output=True, text=True)
    assert piped.stderr == "Out of time: the result is incomplete.\n"
