"""`puzzlec check`."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from puzzlec import api
from puzzlec.analysis.summary import summary
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError
from puzzlec.basics.words import printable, shortened
from puzzlec.cli.exits import BAD_INPUT, DONE, FAILED
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import allow_read_option, json_option, params_option
from puzzlec.cli.runs import Runs
from puzzlec.cli.spec_names import spec_names
from puzzlec.cli.stopping import finish, timed
from puzzlec.grammar import syntax
from puzzlec.spec_files import is_library


@click.command()
@click.argument("paths", nargs=-1, required=True)
@params_option
@allow_read_option
@click.option("--strict", is_flag=True, help="Exit with code 1 if there are warnings.")
@json_option
@timed
def check(paths: Sequence[str], params: Mapping[str, str], strict: bool, as_json: bool) -> None:
    """Report every error and likely slip, and sum up the puzzle."""
    reports = []
    for name in spec_names(paths):
        diagnostics, facts = _checked(name, params)
        status = "error" if any(d.severity == "error" for d in diagnostics) else "ok"
        listed = list(map(_as_json, diagnostics))
        reports.append({"spec": name, "status": status, "diagnostics": listed, "summary": facts})
        for diagnostic in () if as_json else diagnostics:
            say(f"{diagnostic}\n")
        if facts and not as_json:
            click.echo(
                "\n".join([name, *(f"  {what:11} {_words(v)}" for what, v in facts.items())])
            )
    failed = any(report["status"] == "error" for report in reports)
    if as_json:
        whole = {"status": "error" if failed else "ok", "specs": reports}
        click.echo(json.dumps(reports[0] if len(reports) == 1 else whole))
    warned = strict and any(report["diagnostics"] for report in reports)
    finish(None, BAD_INPUT if failed else FAILED if warned else DONE)


def _checked(name: str, params: Mapping[str, str]) -> tuple[Sequence[Diagnostic], Report]:
    try:
        runs = Runs(name, params)
        if isinstance(runs.spec, syntax.Spec) and is_library(runs.spec, runs.settings):
            return (), {"definitions": len(runs.spec.statements)}
        puzzle = api.build(runs.spec, params, runs.settings)
        return puzzle.warnings, summary(puzzle.problem)
    except PuzzleError as fault:
        return fault.diagnostics, {}


def _as_json(diagnostic: Diagnostic) -> Report:
    span = diagnostic.span
    place = {"file": span.source.name, "line": span.line, "column": span.column} if span else {}
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "help": diagnostic.help,
        **place,
    }


def _words(value: Any) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{name} = {own}" for name, own in value.items())
    elif isinstance(value, list):
        value = f"{len(value)}: {' '.join(value)}"
    return shortened(printable(str(value)), 85)
