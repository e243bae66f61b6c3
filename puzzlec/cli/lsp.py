"""`puzzlec lsp`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec

import click

from puzzlec.basics.diagnostics import error
from puzzlec.cli.options import allow_read_option_for
from puzzlec.editor import startup
from puzzlec.settings import Settings


def _keep_settings(ctx: click.Context, option: click.Parameter, paths: Sequence[str]) -> None:
    startup.settings = Settings(allow_read=paths)


@click.command()
@click.option("--schema", is_flag=True, help="Print the JSON Schema of YAML specs instead.")
@click.option("--textmate", is_flag=True, help="Print the TextMate grammar instead.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
@allow_read_option_for(_keep_settings)
def lsp(schema: bool, textmate: bool) -> None:
    """Run the language server for editors, on stdin and stdout."""
    if schema and textmate:
        raise click.UsageError("give --schema or --textmate, not both")
    if schema or textmate:
        from puzzlec.editor.assets import textmate_grammar, yaml_schema

        click.echo((yaml_schema() if schema else textmate_grammar()).encode(), nl=False)
        return
    if find_spec("pygls") is None:
        raise error("the language server needs pygls", help='in the clone: pip install ".[lsp]"')
    from puzzlec.editor.server import serve

    raise click.exceptions.Exit(serve())
