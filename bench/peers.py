"""The other solvers as contenders. One that reports no search time is given its whole time."""

import re
from importlib.util import find_spec

from bench import peer_inputs
from bench.instances import Instance
from bench.results import Outcome
from bench.running import SCRIPTS, Bench, Contender, failure, not_run

BINARIES = ("ssxcc", "dlx-pre", "dlx6", "dlx6-nomrv", "polycube", "sugyan")
GENERAL_SOLVERS = {"CP-SAT": "ortools", "clingo": "clingo", "CPMpy": "cpmpy"}  # and their packages
_SECONDS_IN = {"s": 1.0, "ms": 1e-3, "µs": 1e-6}


def _require(package: str) -> None:
    if find_spec(package) is None:
        raise not_run(f"{package} is not installed; it comes with the bench extra")


def _reported(pattern: str, output: str) -> re.Match[str]:
    if match := re.search(pattern, output, re.MULTILINE):
        return match
    raise failure(f"its output has nothing like {pattern!r}: {output.strip()[-200:]}")


def miniexact(instance: Instance) -> Contender:
    def run(bench: Bench) -> Outcome:
        _require("miniexact")
        path = peer_inputs.plain_dlx(instance, bench.folder)
        finished = bench.run([SCRIPTS / "miniexact", "-D", "-x", "-e", path], exits=(0, 10, 20))
        count = int(_reported(r"Found (\d+) solution", finished.stdout)[1])
        return finished.outcome({"total": count}, finished.seconds)

    return run


def cover_package(package: str, instance: Instance) -> Contender:
    def run(bench: Bench) -> Outcome:
        _require(package)
        path = peer_inputs.plain_dlx(instance, bench.folder)
        return bench.worker("exact_cover", peer=package, path=path)

    return run


def graphillion(height: int, width: int) -> Contender:
    """It counts the loops on a grid of cells."""

    def run(bench: Bench) -> Outcome:
        _require("graphillion")
        return bench.worker("grid_loops", height=height, width=width)

    return run


def general_solver(name: str, instance: Instance, rules: str) -> Contender:
    def run(bench: Bench) -> Outcome:
        _require(GENERAL_SOLVERS[name])
        path = peer_inputs.direct_model(instance, bench.folder, rules)
        return bench.worker("general_solvers", peer=name, path=path)

    return run


def knuth(
    program: str, instance: Instance, preprocess: bool = False, restrict: str | None = None
) -> Contender:
    """`restrict` names the item by which to break symmetry.

    That may leave several solutions of a class, so the count is checked on the restricted file.
    """

    def run(bench: Bench) -> Outcome:
        solver, stages = bench.binary(program), []
        preprocessor = bench.binary("dlx-pre") if preprocess else None
        path = original = (
            peer_inputs.restricted_dlx(instance, bench.folder, restrict)
            if restrict
            else peer_inputs.plain_dlx(instance, bench.folder)
        )
        if preprocessor:
            stages.append(bench.run([preprocessor], stdin=original))
            path = bench.folder / "preprocessed.dlx"
            path.write_text(stages[0].stdout)
        stages.append(bench.run([solver], stdin=path))
        count = int(_reported(r"Altogether (\d+) solution", stages[-1].stderr)[1])
        key = "restricted covers" if restrict else "total"
        if restrict and key not in bench.expected:
            bench.expected[key] = peer_inputs.cover_count(original)
        seconds = sum(stage.seconds for stage in stages)
        peak_bytes = max(stage.peak_bytes for stage in stages)
        return Outcome("done", seconds, seconds, peak_bytes, {key: count}, count_bits=64)

    return run


def polycube(instance: Instance, flags: str) -> Contender:
    """It breaks rotations alone, so it finds both of two mirror images in a solid box."""

    def run(bench: Bench) -> Outcome:
        program = bench.binary("polycube")
        path = peer_inputs.polycube_file(instance, bench.folder)
        finished = bench.run([program, "-i", "-q", *flags.split(), "--", path])
        count = int(_reported(r"^SOLUTIONS=(\d+)", finished.stdout)[1])
        seconds = float(_reported(r"^\s*solve-algo\s*:\s*([\d.]+)", finished.stdout)[1])
        key = "rotation classes"
        if key not in bench.expected:
            bench.expected[key] = peer_inputs.rotation_class_count(instance, bench.folder)
        return finished.outcome({key: count}, seconds)

    return run


def sugyan(solver: str) -> Contender:
    """The command of sugyan/pentomino, whose default board is the 6x10."""

    def run(bench: Bench) -> Outcome:
        finished = bench.run([bench.binary("sugyan"), "--quiet", "--unique", "--solver", solver])
        found = _reported(r"Found (\d+) solutions in ([\d.]+)(\w+)", finished.stdout)
        seconds = float(found[2]) * _SECONDS_IN[found[3]]
        return finished.outcome({"distinct": int(found[1])}, seconds)

    return run
