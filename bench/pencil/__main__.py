"""The command line."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from bench.machine import described
from bench.pencil.dataset import Sample, draw, file_of, read_genre
from bench.pencil.genres import GENRES
from bench.pencil.table import markdown
from bench.pencil.trials import Trial, run
from bench.results import rounded
from puzzlec.backends.cover.native import loader

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def _say(line: str) -> None:
    click.echo(line, err=True)


def _check_noqx(folder: Path | None) -> None:
    if folder is None:
        raise click.UsageError("give --noqx FOLDER, or --check-only")
    if not (folder / "noqx" / "manager.py").is_file():
        raise click.UsageError(f"{folder} is not a clone of noqx")
    if find_spec("clingo") is None:
        raise click.UsageError("noqx needs clingo, which comes with the bench extra")


def _sample(dataset: Path, genre: str, each: int, seed: int) -> Sample:
    try:
        puzzles, left_out = read_genre(dataset, genre)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise click.UsageError(f"cannot read {file_of(dataset, genre)}: {error}") from None
    if len(puzzles) < 2:
        raise click.UsageError(f"{file_of(dataset, genre)} has too few usable puzzles")
    reasons = "".join(f"; {count} left out: {reason}" for reason, count in left_out.items())
    _say(f"{genre}: {len(puzzles)} to draw from{reasons}")
    return draw(puzzles, each, seed)


def _progress(trial: Trial) -> str:
    parts = []
    for name, attempt in ("puzzlec", trial.ours), ("noqx", trial.noqx):
        if attempt:
            detail = attempt.note if attempt.seconds is None else f"{rounded(attempt.seconds)} s"
            parts.append(f"{name} {attempt.verdict}, {detail}")
    return f"{trial.puzzle}: {'; '.join(parts)}"


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("genres", nargs=-1, type=click.Choice(list(GENRES)), metavar="[GENRE]...")
@click.option("--noqx", type=_FOLDER, help="A clone of T0nyX1ang/noqx.")
@click.option(
    "--dataset", type=_FOLDER, required=True, help="A clone of SmilingWayne/puzzlekit-dataset."
)
@click.option("--each", type=click.IntRange(1), default=20, help="Puzzles of each genre.")
@click.option("--seed", type=int, default=1, help="Decides which puzzles are drawn.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e5, min_open=True),
    default=10,
    help="CPU seconds allowed for each side on each puzzle.",
)
@click.option("--check-only", is_flag=True, help="Check our answers, and do not run noqx.")
def main(
    genres: tuple[str, ...],
    noqx: Path | None,
    dataset: Path,
    each: int,
    seed: int,
    timeout: float,
    check_only: bool,
) -> None:
    """Time puzzlec beside noqx on published pencil puzzles, and print a Markdown table.

    A GENRE is the name of a library, such as masyu; the default is all that the dataset has.
    The exit code is 1 if a side fails, if the verdicts differ, or if we miss a published answer.

    Nearly all the Sudokus are 16x16, which noqx refuses unless `16: (4, 4)` is added to the sizes
    in its solver/sudoku.py. Refused puzzles are still checked, but are left out of the means.
    """
    if check_only:
        noqx = None
    else:
        _check_noqx(noqx)
    samples = [_sample(dataset, genre, each, seed) for genre in dict.fromkeys(genres or GENRES)]
    loader.load(_say)
    trials = []
    for sample in samples:
        for trial in run(sample, noqx, timeout):
            _say(_progress(trial))
            trials.append(trial)
    machine = described(["puzzlec", "clingo"] if noqx else ["puzzlec"])
    click.echo(f"{machine}. CPU times on one thread, with a limit of {timeout:g} s; seed {seed}.\n")
    click.echo(markdown(trials))
    sys.exit(any(trial.errors() for trial in trials))


if __name__ == "__main__":
    main(prog_name="python -m bench.pencil")
