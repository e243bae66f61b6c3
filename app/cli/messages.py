"""Words for the user."""

from __future__ import annotations

from typing import Any

import click

from puzzlec.cli.progress import METER

Report = dict[str, Any]


def say(message: object) -> None:
    METER.clear()
    click.echo(str(message), err=True)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
