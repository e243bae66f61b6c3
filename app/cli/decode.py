"""`puzzlec decode`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import click

from puzzlec.backends.dlx.listings import is_listing
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.listing import Listing
from puzzlec.cli.options import encoding_options, json_option, spec_arguments
from puzzlec.cli.runs import Report, Runs, finish, say, standard_input
from puzzlec.export import Decoded
from puzzlec.grammar import limits
from puzzlec.grammar.files import read_source


@click.command()
@spec_arguments
@click.argument("answer", default="-")
@encoding_options
@json_option
def decode(
    spec: str,
    answer: str,
    params: Mapping[str, str],
    target: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Check and draw an outside solver's answer.

    ANSWER is a file, or standard input. Give the same params and options that `compile` had.
    """
    puzzle = Runs(spec, params).puzzle()
    source = standard_input() if answer == "-" else read_source(Path(answer), limits.DATA_SIZE)
    if target is None:
        target = (
            "dlx"
            if is_listing(source.text)
            else "opb"
            if " x1 " in source.text.replace("-", "")
            else "cnf"
        )
    show_decoded(puzzle.compile(target, **options).decode(source), as_json)


def show_decoded(decoded: Decoded, as_json: bool) -> NoReturn:
    solutions = decoded.solutions
    listing = Listing(as_json, numbered=len(solutions) > 1)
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
    elif scores := [s.objective for s in solutions if s.objective is not None]:
        best = scores[-1] if decoded.claims_optimal else None
        report |= {"objectives": scores, "optimum": best, "checked": False}
        claim = "the solver's claim that it is optimal is unchecked"
        lines.append(
            f"objective {scores[-1]}; {claim if best is not None else 'it may not be optimal'}"
        )
    listing.end(report, *lines)
    finish(None, DONE if solutions else FAILED)
