"""`puzzlec explain`."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from typing import Any

import click

from puzzlec.analysis.explanation import Explanation
from puzzlec.cli.options import json_option, search_options, spec_arguments
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import Clock, finish
from puzzlec.solution import Stopped


@click.command()
@spec_arguments
@search_options
@json_option
def explain(spec: str, params: Mapping[str, str], as_json: bool, **search: Any) -> None:
    """Say why there is no solution, or what is fixed or redundant."""
    clock, stop = Clock(**search), None
    explanation: Explanation | None
    try:
        with clock.running():
            puzzle = Runs(spec, params).puzzle(will_tell_refutation=True)
            explanation = puzzle.explain(**clock.search)
    except Stopped as cause:
        explanation, stop = cause.explanation, cause
    if as_json:
        click.echo(json.dumps(explanation.as_json() if explanation else {"status": "incomplete"}))
    elif explanation:
        click.echo(str(explanation), sys.stdout)  # in its own encoding, even if that is ASCII
    finish(stop)
