"""`puzzlec compile`."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from puzzlec.analysis.review import Stage
from puzzlec.basics.diagnostics import error, warning
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import encoding_options, json_option, spec_arguments
from puzzlec.cli.outputs import sweep_stems
from puzzlec.cli.runs import Runs, typed
from puzzlec.cli.stopping import timed
from puzzlec.export import COMPRESSORS, Export
from puzzlec.params import combinations


@click.command("compile")
@spec_arguments
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file, compressed if it ends in .gz or .xz. For a sweep, a folder.",
)
@encoding_options
@click.option("--stats", is_flag=True, help="Show what each rule costs.")
@json_option
@timed
def compile_spec(
    spec: str,
    params: Mapping[str, str],
    output: Path | None,
    target: str | None,
    stats: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Write the puzzle for an outside solver."""
    runs, output = Runs(spec, params, stage=Stage.LOWERED), None if output == Path("-") else output
    if (runs.swept or as_json) and not output:
        raise click.UsageError("a sweep needs -o FOLDER" if runs.swept else "--json needs -o FILE")
    ending = target or (output.name.lower() if output and output.suffix and not runs.swept else "")
    compression = next(filter(ending.endswith, COMPRESSORS), "")
    name = ending.removesuffix(compression)
    if not name:
        raise click.UsageError("name the format with --to, or by the extension of -o FILE")
    if compression and target and output and not runs.swept and output.suffix != compression:
        raise click.UsageError(f"to compress one file, end its name in {compression}")
    paths = [output]
    if output and runs.swept:
        stems = sweep_stems(spec, combinations(runs.swept))
        paths = [output / f"{stem}.{name}{compression}" for stem in stems]
    runs.protect_inputs_from(paths)
    if runs.swept:
        runs.check_inputs_of_every_run()
    reports: list[Report] = []
    for values, path in zip(combinations(runs.swept), paths):
        puzzle = runs.puzzle(values)
        export = puzzle.compile(name.rpartition(".")[2], **options)
        if _is_refuted(export):  # which rule is to blame is worth the time, even in a large spec
            runs.warnings.show(puzzle.warnings, values)
        runs.warnings.show(map(warning, export.warnings), values)
        report: Report = {"file": str(path)}
        if path and values:
            _make_folder(path.parent)
            say(path)
            report["params"] = typed(values)
        _write(export, path)
        if stats:
            report["rules"] = export.encoding.sizes()
        reports.append(report)
        if stats and not as_json:
            _show(reports[-1]["rules"], beside_output=path is None)
    if as_json:
        click.echo(
            json.dumps({"status": "complete", **({"runs": reports} if runs.swept else reports[0])})
        )


def _is_refuted(export: Export) -> bool:
    model = getattr(export.encoding, "model", None)  # another package's format may keep none
    return model is not None and model.is_refuted


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise error(f"cannot make the folder {path}: {fault.strerror}") from None


def _write(export: Export, path: Path | None) -> None:
    if path:
        export.save(path)
    else:
        sys.stdout.buffer.writelines(export.encoding.chunks())


def _show(sizes: Mapping[str, Mapping[str, int]], beside_output: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE, show_footer=True)
    table.add_column("rule", "total", overflow="ellipsis")
    for column in next(iter(sizes.values()), ()):
        table.add_column(column, str(sum(size[column] for size in sizes.values())), justify="right")
    for rule, size in sizes.items():
        table.add_row(Text(rule), *map(str, size.values()))
    Console(stderr=beside_output).print(table)
