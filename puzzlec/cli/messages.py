"""Words for the user."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import click

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.cli.progress import METER

Report = dict[str, Any]


def say(message: object) -> None:
    METER.clear()
    click.echo(str(message), err=True)


class Warnings:
    """Shows each warning once, however many runs give it."""

    def __init__(self) -> None:
        self._shown: set[str] = set()

    def show(self, found: Iterable[Diagnostic], swept: Mapping[str, str] | None = None) -> None:
        for text in map(str, found):
            if text in self._shown:
                continue
            self._shown.add(text)
            if swept:
                values = ", ".join(f"{name}={value}" for name, value in swept.items())
                text += f"\n  note: first seen with {values}"
            say(f"{text}\n")
