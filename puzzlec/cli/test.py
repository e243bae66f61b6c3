"""`puzzlec test`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from puzzlec.api import Puzzle
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.cli.exits import BAD_INPUT, DONE, FAILED
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import (
    allow_read_option,
    json_option,
    params_option,
    search_options,
)
from puzzlec.cli.runs import Runs
from puzzlec.cli.spec_names import spec_names
from puzzlec.cli.stopping import Clock, finish
from puzzlec.expectations import findings
from puzzlec.grammar import syntax
from puzzlec.solution import Stopped, Timeout
from puzzlec.spec_files import is_library, require_spec_text
from puzzlec.updating import addition, corrections, save

_COLOURS = {"passed": "green", "updated": "green", "skipped": "yellow"}


@click.command()
@click.argument("paths", nargs=-1, required=True)
@params_option
@allow_read_option
@click.option("--update", is_flag=True, help="Write the results into each spec.")
@search_options
@json_option
def test(
    paths: Sequence[str], params: Mapping[str, str], update: bool, as_json: bool, **search: Any
) -> None:
    """Check the `expect` lines of specs, or of all those in folders.

    --timeout applies to each spec.
    """
    if update and params:
        raise click.UsageError(
            "`expect` lines are for a spec's own params, so --update takes no -D"
        )
    reports, stop = [], None
    for name in spec_names(paths):
        started = perf_counter()
        try:
            report = _tested(name, params, update, Clock(**search))
        except Stopped as cause:
            stop, report = cause, {"status": "incomplete", "details": []}
        reports.append({"spec": name, **report})
        if not as_json:
            status = click.style(f"{report['status']:10}", _COLOURS.get(report["status"], "red"))
            details = "; ".join(report["details"])
            click.echo(f"{status} {perf_counter() - started:6.2f}s  {name}  {details}".rstrip())
        if stop and not isinstance(stop, Timeout):
            break
    tally = Counter(report["status"] for report in reports)
    code = BAD_INPUT if tally["error"] else FAILED if tally["failed"] else DONE
    if as_json:
        status = "incomplete" if stop else "failed" if code else "passed"
        click.echo(json.dumps({"status": status, "specs": reports}))
    else:
        click.echo(", ".join(f"{count} {status}" for status, count in tally.items() if count))
    finish(stop, code)


def _tested(name: str, params: Mapping[str, str], update: bool, clock: Clock) -> Report:
    try:
        with clock.running():
            if update:
                require_spec_text(name, "update")
            runs = Runs(name, params)
            if update and (not isinstance(runs.spec, syntax.Spec) or not Path(name).is_file()):
                raise error(f"--update needs a spec file of your own, not {name}")
            found = list(findings(runs.puzzle(), **clock.search)) if runs.has_expectations else []
            if update and isinstance(runs.spec, syntax.Spec):
                edits = list(corrections(runs.spec, found))
                if not found and not is_library(runs.spec, runs.settings):
                    edits = [addition(runs.spec, _results(runs.puzzle(), clock))]
                if edits:
                    save(runs.spec, edits)
                    wrong = [str(finding) for finding in found if not finding.holds]
                    status = "failed" if len(wrong) > len(edits) else "updated"
                    return {"status": status, "details": wrong or ["added its results"]}
    except PuzzleError as fault:
        say(fault)
        return {"status": "error", "details": []}
    if not found:
        return {"status": "skipped", "details": ["it has no `expect` line"]}
    status = "passed" if all(finding.holds for finding in found) else "failed"
    return {"status": status, "details": list(map(str, found))}


def _results(puzzle: Puzzle, clock: Clock) -> dict[str, int]:
    has_symmetry = bool(puzzle.definition and puzzle.definition.space)
    count = puzzle.count(has_symmetry, **clock.search)
    results = {"optimum": count.optimum, "solutions": count.total, "distinct": count.distinct}
    return {what: value for what, value in results.items() if value is not None}
