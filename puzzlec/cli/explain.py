"""`puzzlec explain`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import click

from puzzlec.cli.options import json_option, search_options, spec_arguments
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import Clock


@click.command()
@spec_arguments
@search_options
@json_option
def explain(spec: str, params: Mapping[str, str], as_json: bool, **search: Any) -> None:
    """Say why there is no solution, or what is fixed or redundant."""
    clock = Clock(**search)
    with clock.all_or_nothing(as_json):
        puzzle = Runs(spec, params).puzzle(will_tell_refutation=True)
        explanation = puzzle.explain(**clock.search)
    click.echo(json.dumps(explanation.as_json()) if as_json else str(explanation))
