"""`puzzlec show`."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import click

from puzzlec.analysis.review import Stage
from puzzlec.cli.messages import say
from puzzlec.cli.options import spec_arguments
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import timed
from puzzlec.pictures.files import save_unsolved
from puzzlec.pictures.svg.single import artist_for
from puzzlec.pictures.text.unsolved import unsolved


@click.command()
@spec_arguments
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw into this .svg or .html file.",
)
@timed
def show(spec: str, params: Mapping[str, str], output: Path | None) -> None:
    """Draw the region, the pieces and the givens, without solving."""
    definition = Runs(spec, params, [output], Stage.SPEC).puzzle().definition
    if output:
        save_unsolved(output, definition)
        say(f"Saved {output}.")
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        # Left to choose the stream, click would write UTF-8 to an ASCII one.
        click.echo(unsolved(artist_for(definition).definition, colour), sys.stdout)
