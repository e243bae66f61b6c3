"""`puzzlec convert`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from puzzlec.basics.diagnostics import PuzzleError, error, warning
from puzzlec.basics.files import replacing
from puzzlec.basics.words import plural
from puzzlec.cli.messages import say
from puzzlec.cli.options import allow_read_option, given_settings
from puzzlec.cli.outputs import Outputs
from puzzlec.compiler.evaluation.elaboration import elaborate
from puzzlec.compiler.evaluation.program import Program
from puzzlec.compiler.evaluation.read_access import folder_of
from puzzlec.genres.recognition import is_address
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import nodes_in
from puzzlec.spec_files import read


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
@allow_read_option
def convert(spec: str, output: Path, problem: str | None) -> None:
    """Rewrite a spec in another form.

    SPEC may also be a puzz.link address, a .non file or a BurrTools file.
    """
    from puzzlec.converting.conversion import converted  # `--help` need not import yaml

    tree = _read(spec, problem)
    Outputs([output]).keep_apart(_inputs(spec, tree))
    text, lost = converted(tree, output)
    # A spec that was made from an address is there to be edited, and has no other source.
    if is_address(spec) and output.is_file() and output.read_bytes() != text.encode():
        raise error(f"{output} is already there", None, "name another file, or remove that one")
    with replacing(output) as stream:
        stream.write(text.encode())
    if lost:
        place = lost[0] if tree.source.path else None
        cause = "JSON has no comments" if output.suffix.lower() == ".json" else None
        say(warning(f"{plural(len(lost), 'comment')} could not be carried over", place, cause))


def _inputs(name: str, spec: syntax.Spec) -> Iterator[Path | None]:
    """A spec with errors can be converted, so any string in it may be a file that it loads."""
    settings = given_settings()
    program = Program.of(spec, {}, settings.allow_read)
    yield Path(name)
    yield from (source.path for source in (*program.sources, *program.libraries))
    for node in (*nodes_in(spec), *program.nodes):
        if isinstance(node, syntax.Text):
            yield folder_of(node.span.source) / node.value
    if program.may_load:
        with suppress(PuzzleError):
            yield from (
                source.path
                for source in elaborate(spec, {}, settings.allow_read).definition.sources
            )


def _read(spec: str, problem: str | None) -> syntax.Spec:
    if spec.lower().endswith((".xmpuzzle", ".xmpuzzle.gz", ".xml")):
        from puzzlec.converting.burrtools import spec_from_burrtools

        return spec_from_burrtools(Path(spec), problem)
    if problem is not None:
        raise click.UsageError("--problem is for BurrTools files")
    if not isinstance(tree := read(spec, given_settings()), syntax.Spec):
        raise error(f"cannot convert {spec}: a DLX file has no shapes or rules")
    return tree
