"""puzzlec as a contender. Search time comes from the API, and the whole process is the command."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Literal

from bench.instances import Instance
from bench.results import Answer, Outcome
from bench.running import SCRIPTS, Bench, Contender, failure

PUZZLEC = SCRIPTS / "puzzlec"
Goal = Literal["count", "distinct", "solve", "list", "explain"]
_COMMANDS: dict[Goal, list[str]] = {
    "count": ["count"],
    "distinct": ["count", "--distinct"],
    "solve": ["solve"],
    "list": ["solve", "--all"],
    "explain": ["explain"],
}


def search(
    instance: Instance, goal: Goal, backend: str = "auto", jobs: int = 1, with_build: bool = False
) -> Contender:
    """`with_build` starts the search clock at reading the spec, and not at the finished Model."""

    def run(bench: Bench) -> Outcome:
        call = bench.worker(
            "api",
            spec=instance.spec(bench.folder),
            params=instance.params,
            goal=goal,
            search={"backend": backend, "jobs": jobs},
            with_build=with_build,
        )
        options = [f"--backend={backend}", f"--jobs={jobs}", "--json"]
        arguments = [*_COMMANDS[goal], *instance.arguments(bench.folder), *options]
        finished = bench.run([PUZZLEC, *arguments], exits=(0, 1))
        if not finished.stdout:
            raise failure(finished.stderr.strip()[-400:])
        answer = _answer(goal, json.loads(finished.stdout))
        if answer != call.answer:
            raise failure(f"the command gave {answer}, but the API gave {call.answer}")
        return replace(call, process=finished.seconds, peak_bytes=finished.peak_bytes)

    return run


def _answer(goal: Goal, printed: dict[str, Any]) -> Answer:
    if goal == "list":
        return {"total": len(printed["solutions"])}
    if goal == "explain":
        return {"solvable": printed["status"] != "unsolvable"}
    keys = ["optimum"] if goal == "solve" else ["total", "distinct"]
    answer = {key: printed[key] for key in keys if printed.get(key) is not None}
    return answer | ({"solvable": printed["status"] == "solved"} if goal == "solve" else {})


def renamed(contender: Contender, prefix: str) -> Contender:
    """For one that is given another puzzle, so that its answer is not held against the others'."""

    def run(bench: Bench) -> Outcome:
        outcome = contender(bench)
        answer = {f"{prefix} {key}": value for key, value in outcome.answer.items()}
        return replace(outcome, answer=answer)

    return run


def export(instance: Instance, target: Literal["cnf", "dlx"]) -> Contender:
    def run(bench: Bench) -> Outcome:
        path = bench.folder / f"export.{target}"
        spec = instance.spec(bench.folder)
        call = bench.worker("api", spec=spec, params=instance.params, goal="export", path=path)
        finished = bench.run([PUZZLEC, "compile", *instance.arguments(bench.folder), "-o", path])
        assert call.search
        unit, size = "clauses" if target == "cnf" else "options", _body_lines(path)
        details = {f"{unit}_a_second": size / call.search, "file_MB": path.stat().st_size / 1e6}
        return replace(finished.outcome({unit: size}, call.search), details=details)

    return run


def _body_lines(path: Path) -> int:
    """Both formats have comments, one header line, and then a clause or an option a line."""
    comment = "c" if path.suffix == ".cnf" else "|"
    with path.open() as lines:
        return sum(not line.startswith(comment) for line in lines) - 1


def command(*arguments: str | Path, empty_cache: bool = False) -> Contender:
    """Any program, for its whole-process time alone."""

    def run(bench: Bench) -> Outcome:
        environment = {"PUZZLEC_CACHE": mkdtemp(dir=bench.folder)} if empty_cache else {}
        return bench.run(arguments, environment=environment).outcome({})

    return run
