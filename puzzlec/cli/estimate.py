"""`puzzlec estimate`."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

import click

from puzzlec.basics.words import plural
from puzzlec.cli.options import json_option, search_options, spec_arguments
from puzzlec.cli.progress import duration
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import Clock
from puzzlec.solving.forecast import Range

_TOO_MANY_TO_VISIT = 1e10


@click.command()
@spec_arguments
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 1e6),
    default=3.0,
    show_default=True,
    help="How long to probe. Longer gives narrower ranges.",
)
@search_options
@json_option
def estimate(
    spec: str, params: Mapping[str, str], seconds: float, as_json: bool, **search: Any
) -> None:
    """Forecast the time and the result of a count."""
    clock = Clock(**search)
    with clock.all_or_nothing(as_json):
        runs = Runs(spec, params)
        seconds = min(seconds, (search["timeout"] or 4 * seconds) / 4)
        found = runs.puzzle().estimate(seconds, **clock.search)
    ranges = {"nodes": found.nodes, "seconds": found.seconds, "solutions": found.solutions}
    if as_json:
        report: dict[str, Any] = {"status": "estimated", "jobs": found.jobs, "total": found.total}
        for name, own in ranges.items():
            likely, *ends = (value if isfinite(value) else None for value in own)
            report |= {name: likely, f"{name}_range": ends}
        click.echo(json.dumps(report))
        return
    unseen = "no probe met one, which does not mean that there is none"
    threads, kind = plural(found.jobs, "thread"), " (all feasible ones)" * runs.has_objective
    click.echo(f"nodes      {_words(found.nodes, _rounded)}")
    if found.total is None:
        click.echo(f"time       {_words(found.seconds, duration)} on {threads}")
        solutions = _words(found.solutions, _rounded) if found.solutions.likely else unseen
        click.echo(f"solutions  {solutions}{kind}")
        if found.solutions.likely > _TOO_MANY_TO_VISIT:
            click.echo(
                "That is the time to visit them all. `count` may merge states, and be far quicker."
            )
    else:
        click.echo(
            f"time       {duration(found.seconds.likely)} on {threads}: the count has just finished"
        )
        click.echo(f"solutions  exactly {found.total}{kind}")


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value < 1e12 else f"{value:.2g}"


def _words(own: Range, written: Callable[[float], str]) -> str:
    if not isfinite(own.likely):
        return "too large to estimate"
    return f"about {written(own.likely)} ({written(own.low)} to {written(own.high)})"
