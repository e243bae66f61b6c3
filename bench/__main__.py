"""The command line."""

import compileall
import os
import sys
from fnmatch import fnmatch
from pathlib import Path

import click

from bench.chart import svg
from bench.machine import described
from bench.peers import BINARIES, GENERAL_SOLVERS
from bench.results import Report
from bench.running import CHECKOUT, Row, measure
from bench.suites import SUITES
from bench.tables import markdown
from puzzlec.backends.cover.native import loader

_FILE = click.Path(dir_okay=False, path_type=Path)


def _say(line: str) -> None:
    click.echo(line, err=True)


def _selected(names: tuple[str, ...]) -> list[tuple[str, Row]]:
    def matches(name: str, suite: str, row: Row) -> bool:
        return any(fnmatch(own, name) for own in (suite, row.name, f"{suite}/{row.name}"))

    rows = [(suite, row) for suite, members in SUITES.items() for row in members]
    for name in names:
        if not any(matches(name, *row) for row in rows):
            raise click.UsageError(f"no suite or row is called {name!r}; see --list")
    return [row for row in rows if any(matches(name, *row) for name in names or ["*"])]


def _binaries(folder: Path | None, named: tuple[str, ...]) -> dict[str, Path]:
    found = {name: folder / name for name in BINARIES if folder and (folder / name).exists()}
    for name, _, path in (setting.partition("=") for setting in named):
        if name not in BINARIES:
            raise click.UsageError(f"--peer takes NAME=PATH, with one of {', '.join(BINARIES)}")
        found[name] = Path(path).expanduser()
    for name, binary in found.items():
        if not (binary.is_file() and os.access(binary, os.X_OK)):
            raise click.UsageError(f"{name} is given as {binary}, which is not a program")
    return {name: binary.absolute() for name, binary in found.items()}


def _setting(repeat: int) -> str:
    machine = described(["puzzlec", "miniexact", "pyxcc", "dxz", *GENERAL_SOLVERS.values()])
    return f"{machine}. Wall-clock times, best of {repeat}, each run in a fresh process."


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="List the rows and stop.")
@click.option(
    "--repeat",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Keep the best time of this many runs. A run that timed out is not repeated.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=180,
    show_default=True,
    help="Seconds allowed for each run of each contender. Some rows allow fewer.",
)
@click.option("--peer", multiple=True, metavar="NAME=PATH", help=f"One of {', '.join(BINARIES)}.")
@click.option(
    "--peers",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of peer binaries with those names.",
)
@click.option("--json", "json_file", type=_FILE, help="Save the results, after every row.")
@click.option("--chart", type=_FILE, help="Draw the ratios as SVG.")
@click.option("--load", type=_FILE, help="Show saved results, and run nothing.")
def main(
    names: tuple[str, ...],
    only_list: bool,
    repeat: int,
    timeout: float,
    peer: tuple[str, ...],
    peers: Path | None,
    json_file: Path | None,
    chart: Path | None,
    load: Path | None,
) -> None:
    """Time puzzlec beside its peers, and print Markdown tables.

    NAMES are suites, rows or patterns such as 'first-*'; the default is everything.
    The exit code is 1 if a contender fails or if two answers differ.
    """
    rows, binaries = _selected(names), _binaries(peers, peer)
    if only_list:
        click.echo("\n".join(f"{suite}/{row.name}" for suite, row in rows))
        return
    for path in filter(None, (json_file, chart)):
        if not path.parent.is_dir():
            raise click.UsageError(f"there is no folder to hold {path}")
    if load:
        report = _saved(load, {(suite, row.name) for suite, row in rows} if names else None)
    else:
        loader.load(_say)
        for folder in ("puzzlec", "backends", "compiler", "grammar"):  # as an install would
            compileall.compile_dir(CHECKOUT / folder, quiet=1)
        report = Report(_setting(repeat), [])
        for suite, row in rows:
            _say(f"{suite}/{row.name}")
            report.results.append(measure(suite, row, binaries, timeout, repeat))
            if json_file:
                report.save(json_file)
    click.echo(markdown(report))
    if chart:
        chart.write_text(svg(report))
    errors = [error for result in report.results for error in result.errors()]
    for error in errors:
        _say(f"error: {error}")
    sys.exit(bool(errors))


def _saved(path: Path, wanted: set[tuple[str, str]] | None) -> Report:
    try:
        report = Report.load(path)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise click.UsageError(f"{path} does not hold saved results: {error}") from None
    results = [r for r in report.results if wanted is None or (r.suite, r.name) in wanted]
    return Report(report.setting, results)


if __name__ == "__main__":
    main(prog_name="python -m bench")
