"""Loads a command's spec, and sweeps over its params."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import click

from puzzlec import api
from puzzlec.backends.dlx.reader import read_cover_problem
from puzzlec.cli.messages import Report, say
from puzzlec.cli.progress import METER
from puzzlec.cli.stopping import finish, stoppable
from puzzlec.grammar import limits, syntax
from puzzlec.grammar.diagnostics import error
from puzzlec.grammar.files import read_text
from puzzlec.grammar.source import Source
from puzzlec.params import combinations, swept
from puzzlec.solution import Stopped


def standard_input() -> Source:
    return Source("<stdin>", read_text(sys.stdin.buffer, "<stdin>", limits.DATA_SIZE))


def keep_apart(output: Path, spec: str) -> None:
    if output.resolve() == Path(spec).resolve():
        raise error(f"the output would replace the input {output}")


class Runs:
    """A spec with its params: one run, or one for each combination of swept values."""

    def __init__(self, name: str, params: Mapping[str, str]) -> None:
        self.spec = read_cover_problem(standard_input()) if name == "-" else api.read(name)
        self.params = params
        self.swept: dict[str, list[str]] = {}
        for param, text in params.items():
            if isinstance(self.spec, syntax.Spec) and (values := swept(self.spec, param, text)):
                self.swept[param] = values

    @property
    def has_objective(self) -> bool:
        if not isinstance(self.spec, syntax.Spec):
            return bool(self.spec.costs)
        return any(isinstance(statement, syntax.Objective) for statement in self.spec.statements)

    @property
    def has_expectations(self) -> bool:
        statements = self.spec.statements if isinstance(self.spec, syntax.Spec) else ()
        return any(isinstance(statement, syntax.Expect) for statement in statements)

    def puzzle(self, values: Mapping[str, str] | None = None) -> api.Puzzle:
        if self.swept and values is None:
            raise error(f"this takes one value for `{next(iter(self.swept))}`, not a sweep")
        puzzle = api.build(self.spec, {**self.params, **(values or {})})
        for warning in puzzle.warnings:
            say(warning)
        return puzzle

    def tabulate(
        self, columns: Sequence[str], run: Callable[[api.Puzzle], Report], as_json: bool
    ) -> NoReturn:
        """Prints a row as each run ends. A run that is stopped says so, and ends the command."""
        widths = [max(map(len, [name, *values])) for name, values in self.swept.items()]
        widths += [max(10, len(column)) for column in columns]

        def row(cells: Sequence[object]) -> None:
            METER.clear()
            if not as_json:
                click.echo("  ".join(str(cell).rjust(width) for cell, width in zip(cells, widths)))

        reports, stop = [], None
        row([*self.swept, *columns])
        try:
            for values in combinations(self.swept):
                with stoppable():
                    reports.append({"params": _typed(values), **run(self.puzzle(values))})
                row([*values.values(), *(_cell(reports[-1].get(column)) for column in columns)])
        except Stopped as cause:
            stop = cause
            reports.append({"params": _typed(values), "status": "incomplete"})
            row([*values.values(), "incomplete"])
        if as_json:
            click.echo(
                json.dumps({"status": "incomplete" if stop else "complete", "runs": reports})
            )
        finish(stop)


def _cell(value: object) -> object:
    return "-" if value is None else value


def _typed(values: Mapping[str, str]) -> Report:
    return {name: int(v) if v.removeprefix("-").isdecimal() else v for name, v in values.items()}
