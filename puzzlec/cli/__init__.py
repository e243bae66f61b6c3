"""The `puzzlec` command. Each subcommand is imported only when it is needed."""

from __future__ import annotations

import gc
import io
import os
import sys
from pkgutil import resolve_name

import click

from puzzlec.basics.diagnostics import PuzzleError, suggestion
from puzzlec.basics.limits import Enforced
from puzzlec.cli.exits import BAD_INPUT, INTERRUPTED
from puzzlec.pictures.text.plain import AS_ASCII

COMMANDS = {
    "solve": "solve:solve",
    "show": "show:show",
    "count": "count:count",
    "compile": "compile:compile_spec",
    "decode": "decode:decode",
    "check": "check:check",
    "test": "test:test",
    "estimate": "estimate:estimate",
    "list": "gallery:list_specs",
    "copy": "gallery:copy",
    "explain": "explain:explain",
    "diff": "diff:diff",
    "lsp": "lsp:lsp",
    "fmt": "fmt:fmt",
    "convert": "convert:convert",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = resolve_name(f"puzzlec.cli.{COMMANDS[cmd_name]}")
            return command
        if not ctx.resilient_parsing and (nearest := suggestion(cmd_name, COMMANDS)):
            ctx.fail(f"there is no command `{cmd_name}`; {nearest}")
        return None

    def invoke(self, ctx: click.Context) -> None:
        try:
            with Enforced():
                super().invoke(ctx)
            sys.stdout.flush()
        except PuzzleError as fault:
            click.echo(str(fault), err=True)
            ctx.exit(BAD_INPUT)
        except MemoryError:
            click.echo("error: this needs more memory than there is", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted: the result is incomplete.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as fault:  # a full disk under a redirected output, say
            click.echo(f"error: {fault}", err=True)
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="puzzlec", message="%(package)s %(version)s")
def puzzlec() -> None:
    """Solves, counts and compiles puzzles.

    SPEC is a .puzzle, .yaml or .dlx file, or the name of a bundled spec. Try: puzzlec solve clarke
    """


def main() -> None:
    # NumPy's BLAS is never used, and starting its threads takes longer than a small search.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.set_int_max_str_digits(0)
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal has box-drawing characters
        sys.stdout.reconfigure(errors=AS_ASCII)
    # Compiling makes many objects and few cycles, and a collection at exit is wasted.
    gc.set_threshold(200_000)
    try:
        puzzlec(prog_name="puzzlec")
    finally:
        gc.freeze()
