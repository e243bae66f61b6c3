"""`puzzlec test`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from puzzlec.cli.exits import BAD_INPUT, DONE, FAILED
from puzzlec.cli.options import json_option, params_option, search_options
from puzzlec.cli.runs import Clock, Report, Runs, finish, say
from puzzlec.expectations import findings
from puzzlec.gallery import SPEC_SUFFIXES
from puzzlec.grammar.diagnostics import PuzzleError, error
from puzzlec.solution import Stopped, Timeout

_COLOURS = {"passed": "green", "skipped": "yellow"}


@click.command()
@click.argument("paths", nargs=-1, required=True)
@params_option
@search_options
@json_option
def test(paths: Sequence[str], params: Mapping[str, str], as_json: bool, **search: Any) -> None:
    """Check the `expect` lines of specs, or of all those in folders.

    --timeout applies to each spec.
    """
    reports, stop = [], None
    for name in spec_names(paths):
        started = perf_counter()
        try:
            report = _tested(name, params, Clock(**search))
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


def spec_names(paths: Sequence[str]) -> Iterator[str]:
    """Files as they are named, and the specs under folders, hidden ones apart."""
    for name in paths:
        if not (folder := Path(name)).is_dir():
            yield name
            continue
        inside = (path for path in sorted(folder.rglob("*")) if path.suffix in SPEC_SUFFIXES)
        found = [p for p in inside if not any(x[0] == "." for x in p.relative_to(folder).parts)]
        if not found:
            raise error(f"there is no spec in {name}")
        yield from map(str, found)


def _tested(name: str, params: Mapping[str, str], clock: Clock) -> Report:
    try:
        with clock.running():
            runs = Runs(name, params)
            found = list(findings(runs.puzzle(), **clock.search)) if runs.has_expectations else []
    except PuzzleError as fault:
        say(fault)
        return {"status": "error", "details": []}
    if not found:
        return {"status": "skipped", "details": ["it has no `expect` line"]}
    status = "passed" if all(finding.holds for finding in found) else "failed"
    return {"status": status, "details": list(map(str, found))}
