"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from glob import escape, glob
from os.path import isdir
from pathlib import Path
from typing import Any, TypeVar

import click

from puzzlec.settings import DEFAULT_SETTINGS, Settings

Command = TypeVar("Command", bound=Callable[..., Any])

_SETTINGS = "puzzlec.settings"


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _params(ctx: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    params: dict[str, str] = {}
    for setting in given:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise click.BadParameter(f"`{setting}` is not NAME=VALUE")
        if name in params:
            raise click.BadParameter(f"`{name}` is given twice; to sweep, write {name}=A,B")
        params[name] = value
    return params


def bundled_names(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from puzzlec.gallery import bundled

    return [name for name in bundled() if name.startswith(start)]


def _spec_names(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    paths = glob(f"{escape(start)}*")
    return [path + "/" * isdir(path) for path in paths] + bundled_names(ctx, parameter, start)


def allow_read_option_for(
    keep: Callable[[click.Context, click.Parameter, Sequence[str]], None],
) -> Callable[[Command], Command]:
    return click.option(
        "--allow-read",
        multiple=True,
        type=click.Path(readable=False),
        callback=keep,
        expose_value=False,
        help="Let specs read this file or folder, outside their project. May be repeated.",
    )


def _keep_settings(ctx: click.Context, option: click.Parameter, paths: Sequence[str]) -> None:
    ctx.meta[_SETTINGS] = Settings(allow_read=paths)


def given_settings() -> Settings:
    """Those of the command that is running."""
    settings: Settings = click.get_current_context().meta.get(_SETTINGS, DEFAULT_SETTINGS)
    return settings


allow_read_option = allow_read_option_for(_keep_settings)
params_option = click.option(
    "-D",
    "params",
    multiple=True,
    callback=_params,
    metavar="NAME=VALUE",
    help="Set a param. Several values, as in n=4..12 or inner=F,I,L, make a sweep.",
)
spec_arguments = _together(
    click.argument("spec", shell_complete=_spec_names), params_option, allow_read_option
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _record_stats(ctx: click.Context, option: click.Parameter, is_wanted: bool) -> None:
    if is_wanted and not ctx.resilient_parsing:
        from puzzlec.cli.stats import shown_afterwards

        ctx.with_resource(shown_afterwards())


_timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 1e8, min_open=True),
    metavar="SECONDS",
    help="Stop after this long, with exit code 3.",
)
unused_search_options = _together(
    click.option("--backend", hidden=True, expose_value=False),
    click.option("--jobs", hidden=True, expose_value=False),
    _timeout_option,
)
search_options = _together(
    click.option("--backend", default="auto", metavar="auto|cover|sat", help="The engine."),
    click.option("--method", metavar="NAME", help="Use just this method. --stats shows the names."),
    click.option(
        "--stats",
        is_flag=True,
        callback=_record_stats,
        expose_value=False,
        help="Show the methods, the winner and the time of each stage, on stderr.",
    ),
    click.option("--jobs", type=click.IntRange(1, 1024), help="Threads. Default: one a core."),
    _timeout_option,
)

long_run_options = _together(
    click.option(
        "--checkpoint",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Save the search here as it goes. The same command then resumes it.",
    ),
    click.option("--cluster", metavar="ADDRESS", help="Search on this Dask scheduler's workers."),
)

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the solutions to an .svg, .html, .txt or .json file.",
)

encoding_options = _together(
    click.option("--to", "target", metavar="cnf|dlx|wcnf|opb|icnf", help="The format."),
    click.option(
        "--at-most-one",
        type=click.Choice(["auto", "pairwise", "product", "sequential", "commander", "binary"]),
        default="auto",
        help="How CNF says that at most one literal is true.",
    ),
    click.option(
        "--counting",
        type=click.Choice(["auto", "totalizer", "sequential", "network", "adder"]),
        default="auto",
        help="How CNF bounds a count or a sum.",
    ),
    click.option("--break-symmetry", is_flag=True, help="Leave out moved and renamed solutions."),
    click.option("--three-sat", is_flag=True, help="No clause has more than three literals."),
    click.option(
        "--shuffle",
        type=click.IntRange(0, 2**32 - 1),
        metavar="SEED",
        help="Put the variables and the clauses in a random order.",
    ),
    click.option(
        "--cubes", type=click.IntRange(1, 10**6), default=256, help="At least so many, in iCNF."
    ),
    click.option("--old-wcnf", is_flag=True, help="Write WCNF with a `p wcnf` header."),
    click.option("--simplify/--no-simplify", default=True, help="Propagate and merge first."),
)
