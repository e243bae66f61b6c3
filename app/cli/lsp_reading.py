"""`puzzlec lsp`, with the option that its workers need in order to read outside a project."""

from __future__ import annotations

from collections.abc import Sequence

import click

from puzzlec.cli import lsp as plain
from puzzlec.cli.options import allow_read_option_for
from puzzlec.editor import startup
from puzzlec.settings import Settings


def _keep(ctx: click.Context, option: click.Parameter, paths: Sequence[str]) -> None:
    startup.settings = Settings(allow_read=paths)


lsp = allow_read_option_for(_keep)(plain.lsp)
