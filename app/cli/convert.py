"""`puzzlec convert`."""

from __future__ import annotations

from pathlib import Path

import click

from puzzlec import api
from puzzlec.cli.messages import plural, say
from puzzlec.cli.runs import keep_apart
from puzzlec.grammar import syntax
from puzzlec.grammar.diagnostics import error, warning
from puzzlec.grammar.files import replacing


@click.command()
@click.argument("spec")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .puzzle, .yaml or .json.",
)
@click.option(
    "--problem", metavar="NUMBER|NAME", help="Which one, if a BurrTools file has several."
)
def convert(spec: str, output: Path, problem: str | None) -> None:
    """Rewrite a spec, or a BurrTools file, in another form."""
    from puzzlec.converting.conversion import converted  # `--help` need not import yaml

    tree = _read(spec, problem)
    keep_apart(output, str(tree.source.path or spec))
    text, lost = converted(tree, output)
    with replacing(output) as stream:
        stream.write(text.encode())
    if lost:
        place = lost[0] if tree.source.path else None
        cause = "JSON has no comments" if output.suffix.lower() == ".json" else None
        say(warning(f"{plural(len(lost), 'comment')} could not be carried over", place, cause))


def _read(spec: str, problem: str | None) -> syntax.Spec:
    if spec.lower().endswith((".xmpuzzle", ".xmpuzzle.gz", ".xml")):
        from puzzlec.converting.burrtools import spec_from_burrtools

        return spec_from_burrtools(Path(spec), problem)
    if problem is not None:
        raise click.UsageError("--problem is for BurrTools files")
    if not isinstance(tree := api.read(spec), syntax.Spec):
        raise error(f"cannot convert {spec}: a DLX file has no shapes or rules")
    return tree
