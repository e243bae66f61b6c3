"""`puzzlec decode`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from puzzlec.backends.cnf.answers import is_opb_answer
from puzzlec.backends.dlx.listings import is_listing
from puzzlec.basics import limits
from puzzlec.basics.files import read_source
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.listing import Listing
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import encoding_options, json_option, output_option, spec_arguments
from puzzlec.cli.runs import puzzle_to_decode, standard_input
from puzzlec.cli.stopping import finish, timed
from puzzlec.export import Decoded


@click.command()
@spec_arguments
@click.argument("answer", default="-")
@output_option
@encoding_options
@json_option
@timed
def decode(
    spec: str,
    answer: str,
    params: Mapping[str, str],
    output: Path | None,
    target: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Check and draw an outside solver's answer.

    ANSWER is a file, or standard input. Give the same params and options that `compile` had.
    """
    puzzle = puzzle_to_decode(spec, params, answer, output)
    source = standard_input() if answer == "-" else read_source(Path(answer), limits.DATA_SIZE)
    decoded = puzzle.compile(target or _format_of(source.text), **options).decode(source)
    listing = Listing(as_json, len(decoded.solutions) > 1, output)
    with listing.writing():
        listing.open(puzzle.definition)
        _show(decoded, listing)
    finish(None, DONE if decoded.solutions and not decoded.is_cut else FAILED)


def _format_of(answer: str) -> str:
    if is_listing(answer):
        return "dlx"
    return "opb" if is_opb_answer(answer) else "cnf"


def _show(decoded: Decoded, listing: Listing) -> None:
    solutions = decoded.solutions
    for solution in solutions:
        listing.add(solution)
    report: Report = {"status": "solved"}
    lines = []
    if decoded.refusal:
        say(decoded.refusal)
        report = {"status": "invalid", "reason": decoded.refusal.message}
        lines.append("This answer is not a valid solution.")
    elif decoded.claims_unsolvable:
        report = {"status": "unsolvable", "checked": False}
        lines.append("The solver says that there is no solution. That claim is unchecked.")
    elif not solutions:
        report = {"status": "incomplete"}
        lines.append("The solver stopped without an answer.")
    elif decoded.is_cut:
        report = {"status": "incomplete"}
        lines.append("Incomplete: the solver's listing breaks off.")
    elif scores := [s.objective for s in solutions if s.objective is not None]:
        best = scores[-1] if decoded.claims_optimal else None
        report |= {"objectives": scores, "optimum": best, "checked": False}
        claim = "the solver's claim that it is optimal is unchecked"
        lines.append(
            f"objective {scores[-1]}; {claim if best is not None else 'it may not be optimal'}"
        )
    listing.end(report, *lines)
