"""`puzzlec count`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from puzzlec.api import Puzzle
from puzzlec.basics.words import plural
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import json_option, long_run_options, search_options, spec_arguments
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import Clock, finish
from puzzlec.solution import Count, Stopped


@click.command()
@spec_arguments
@click.option("--distinct", is_flag=True, help="Also count up to turns and reflections.")
@search_options
@long_run_options
@json_option
def count(
    spec: str,
    params: Mapping[str, str],
    distinct: bool,
    checkpoint: Path | None,
    cluster: str | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Count the solutions, exactly."""
    clock, stop, has_objective = Clock(**search), None, False

    def report(found: Count) -> Report:
        keys: Report = {"total": found.total}
        keys |= {"distinct": found.distinct or 0, "group": found.group} if distinct else {}
        keys |= {"optimum": found.optimum} if has_objective or found.optimum is not None else {}
        return {"status": "incomplete" if stop else "complete", **keys}

    def counted(puzzle: Puzzle) -> Count:
        return puzzle.count(distinct, checkpoint=checkpoint, cluster=cluster, **clock.search)

    try:
        with clock.running():
            runs = Runs(spec, params, [checkpoint])
            has_objective = runs.has_objective
            if runs.swept and not checkpoint:
                columns = ["total", *["distinct"] * distinct, *["optimum"] * has_objective]
                runs.tabulate(columns, lambda p: report(counted(p)), as_json)
            found = counted(runs.puzzle(will_tell_refutation=True))
    except Stopped as cause:
        found, stop = cause.at_least, cause
    if found.reason:
        say(f"There is no solution: {found.reason}.")
    bound = "at least " * bool(stop)
    lines = [f"optimum {found.optimum}"] * (found.optimum is not None)
    lines.append(bound + plural(found.total, "solution") + " (incomplete)" * bool(stop))
    if distinct and found.group:
        lines.append(f"{bound}{found.distinct} distinct (symmetry group {found.group})")
    click.echo(json.dumps(report(found)) if as_json else "\n".join(lines))
    finish(stop)
