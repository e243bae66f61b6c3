"""Loads a command's spec, and sweeps over its params."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import click

from puzzlec import api
from puzzlec.analysis.review import Stage, refutation_warning, review_in_passing
from puzzlec.backends.dlx.reader import read_cover_file
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import read_text
from puzzlec.basics.source import Source
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.messages import Report, Warnings
from puzzlec.cli.options import given_settings
from puzzlec.cli.outputs import Outputs
from puzzlec.cli.progress import METER
from puzzlec.cli.stopping import finish, stoppable
from puzzlec.compiler.evaluation.program import LIBRARIES, Program
from puzzlec.grammar import syntax
from puzzlec.params import combinations, swept
from puzzlec.solution import Stopped
from puzzlec.spec_files import read


def standard_input() -> Source:
    return Source("<stdin>", read_text(sys.stdin.buffer, "<stdin>", limits.DATA_SIZE))


class Runs:
    """A spec with its params: one run, or one for each combination of swept values.

    `stage` is how far the command compiles a puzzle. No run may read any of the `outputs`.
    """

    def __init__(
        self,
        name: str,
        params: Mapping[str, str],
        outputs: Iterable[Path | None] = (),
        stage: Stage = Stage.SIMPLIFIED,
    ) -> None:
        self.name, self.settings, self.stage = name, given_settings(), stage
        self.spec = read_cover_file(standard_input()) if name == "-" else read(name, self.settings)
        self.protect_inputs_from(outputs)
        self.warnings = Warnings()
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

    def protect_inputs_from(self, outputs: Iterable[Path | None]) -> None:
        self.outputs = Outputs(outputs)
        self.outputs.keep_apart_from_named(self.name)
        if isinstance(self.spec, syntax.Spec):
            self.outputs.keep_apart([self.spec.source.path, *LIBRARIES.glob("*.puzzle")])

    def check_inputs_of_every_run(self) -> None:
        """One run's output may be a file that only a later run loads."""
        if not self.outputs.existing or not isinstance(self.spec, syntax.Spec):
            return
        if Program.of(self.spec, {}, self.settings.allow_read).may_load:
            for values in combinations(self.swept):
                self._built(values)

    def _built(self, values: Mapping[str, str]) -> api.Puzzle:
        puzzle = api.build(self.spec, {**self.params, **values}, self.settings)
        if puzzle.definition:
            self.outputs.keep_apart(source.path for source in puzzle.definition.sources)
        return puzzle

    def puzzle(
        self, values: Mapping[str, str] | None = None, *, will_tell_refutation: bool = False
    ) -> api.Puzzle:
        """Shows its warnings too, except a refutation that the caller will tell."""
        if self.swept and values is None:
            help = "`solve` and `count` sweep only without -o, --checkpoint and --proof"
            raise error(
                f"this takes one value for `{next(iter(self.swept))}`, not a sweep", None, help
            )
        puzzle = self._built(values or {})
        found = review_in_passing(puzzle.problem, self.stage)
        if will_tell_refutation and (refuted := refutation_warning(puzzle.problem)):
            found.remove(refuted)
        self.warnings.show(found, values)
        return puzzle

    def tabulate(
        self,
        columns: Sequence[str],
        run: Callable[[api.Puzzle], Report],
        as_json: bool,
        has_failed: Callable[[Report], bool] = lambda report: False,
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
                    reports.append({"params": typed(values), **run(self.puzzle(values))})
                row([*values.values(), *(_cell(reports[-1].get(column)) for column in columns)])
        except Stopped as cause:
            stop = cause
            reports.append({"params": typed(values), "status": "incomplete"})
            row([*values.values(), "incomplete"])
        if as_json:
            click.echo(
                json.dumps({"status": "incomplete" if stop else "complete", "runs": reports})
            )
        finish(stop, FAILED if any(map(has_failed, reports)) else DONE)


def puzzle_to_decode(
    spec: str, params: Mapping[str, str], answer: str, output: Path | None
) -> api.Puzzle:
    runs = Runs(spec, params, [output], Stage.LOWERED)
    runs.outputs.keep_apart_from_named(answer)
    return runs.puzzle()


def _cell(value: object) -> object:
    return "-" if value is None else value


def typed(values: Mapping[str, str]) -> Report:
    return {name: int(v) if v.removeprefix("-").isdecimal() else v for name, v in values.items()}
