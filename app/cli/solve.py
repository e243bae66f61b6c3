"""`puzzlec solve`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import click

from puzzlec.api import Puzzle
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.listing import Listing
from puzzlec.cli.options import json_option, search_options, spec_arguments
from puzzlec.cli.runs import Clock, Report, Runs, finish, plural, say
from puzzlec.solution import Solution, Stopped


@click.command()
@spec_arguments
@click.option("--all", "everything", is_flag=True, help="List every solution.")
@click.option("--limit", type=click.IntRange(1, 2**62), help="List at most this many.")
@click.option("--distinct", is_flag=True, help="List one solution of each symmetry class.")
@click.option("--unique", is_flag=True, help="Say whether there is just one, and exit 1 if not.")
@search_options
@json_option
def solve(
    spec: str,
    params: Mapping[str, str],
    everything: bool,
    limit: int | None,
    distinct: bool,
    unique: bool,
    as_json: bool,
    **search: Any,
) -> None:
    """Find and draw solutions. By default, one."""
    if unique and (everything or limit):
        raise click.UsageError("--unique looks for two solutions, so it takes no --all or --limit")
    wanted = 2 if unique else limit or (None if everything else 1)
    clock, listing, stop = Clock(**search), Listing(as_json, numbered=wanted != 1), None
    has_objective = False

    def found(puzzle: Puzzle) -> Iterable[Solution]:
        if wanted == 1:
            return filter(None, [puzzle.solve(**clock.search)])
        return islice(puzzle.solutions(distinct, **clock.search), wanted)

    def report(count: int, optimum: int | None) -> Report:
        keys: Report = {"status": "incomplete" if stop else "solved" if count else "unsolvable"}
        keys |= {"unique": None if stop else count == 1} if unique else {}
        return keys | ({"optimum": optimum} if has_objective or optimum is not None else {})

    def swept(puzzle: Puzzle) -> Report:
        solutions = list(found(puzzle))
        keys = report(len(solutions), solutions[0].objective if solutions else None)
        return keys | {"solutions": [solution.as_json() for solution in solutions]}

    held: list[Solution] = []  # the first of two, whose differences are not yet known
    try:
        with clock.running():
            runs = Runs(spec, params)
            has_objective = runs.has_objective
            if runs.swept:
                columns = ["status", *["unique"] * unique, *["optimum"] * has_objective]
                runs.tabulate(columns, swept, as_json)
            puzzle = runs.puzzle()
            for solution in found(puzzle):
                (held.append if unique else listing.add)(solution)
    except Stopped as cause:
        stop = cause
    listing.numbered &= len(held) != 1
    for solution, other in zip(held, reversed(held)):
        listing.add(solution, other if len(held) > 1 else None)
    optimum = listing.last.objective if listing.last else stop and stop.at_least.optimum
    lines = [f"optimum {optimum}"] * (optimum is not None)
    if stop and stop.best and not listing.count:
        listing.add(stop.best)
        lines = lines or [f"The best so far, {stop.best.objective}, is not proved optimal."]
    if stop:
        lines.append(f"Incomplete: stopped after {plural(listing.count, 'solution')}.")
    elif not listing.count:
        lines.append("No solution.")
        if puzzle.problem.refutation:
            say(f"There is no solution: {puzzle.problem.refutation}.")
    elif unique:
        same = " up to symmetry" * distinct
        lines.append(
            f"Not unique{same}: * marks the differences." if held[1:] else f"Unique{same}."
        )
    elif listing.count != wanted:
        lines.append(plural(listing.count, f"{'distinct ' * distinct}solution") + " in all.")
    listing.end(report(listing.count, optimum), *lines)
    finish(stop, FAILED if not listing.count or len(held) > 1 else DONE)
