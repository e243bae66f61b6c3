"""`puzzlec fmt`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.files import read_source, replacing
from puzzlec.cli.exits import BAD_INPUT, DONE, FAILED
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import allow_read_option, json_option
from puzzlec.cli.runs import standard_input
from puzzlec.cli.spec_names import spec_names
from puzzlec.cli.stopping import finish
from puzzlec.grammar.formatting.formatter import formatted
from puzzlec.spec_files import require_spec_text


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--check", is_flag=True, help="Write nothing; exit with code 1 if a file would change."
)
@click.option(
    "--stdin-name",
    default="<stdin>",
    metavar="NAME",
    help="The file name that `-` stands for. One that ends in .yaml selects YAML.",
)
@allow_read_option
@json_option
def fmt(paths: Sequence[str], check: bool, stdin_name: str, as_json: bool) -> None:
    """Give specs, or all those in folders, the canonical layout.

    Files are changed in place. `-` reads standard input and writes standard output.
    """
    reports = []
    for name in spec_names(paths):
        try:
            report = _piped(stdin_name) if name == "-" else _in_place(name, check)
        except PuzzleError as fault:
            say(fault)
            report = {"status": "error", "message": str(fault)}
        reports.append({"spec": name, **report})
        if as_json:
            continue
        if "text" in report and not check:
            sys.stdout.buffer.write(report["text"].encode())
        elif report["status"] == "changed":
            click.echo(f"{'would format' if check else 'formatted'} {name}")
    statuses = {report["status"] for report in reports}
    status = next(worst for worst in ("error", "changed", "unchanged") if worst in statuses)
    if as_json:
        click.echo(json.dumps({"status": status, "specs": reports}))
    failed = check and status == "changed"
    finish(None, BAD_INPUT if status == "error" else FAILED if failed else DONE)


def _piped(name: str) -> Report:
    source = replace(standard_input(), name=name)
    text = formatted(source)
    return {"status": "unchanged" if text == source.text else "changed", "text": text}


def _in_place(name: str, check: bool) -> Report:
    require_spec_text(name, "format")
    path = Path(name)
    if path.suffix.lower() in (".dlx", ".xmpuzzle"):
        raise error(f"cannot format {path}: it is not in the language, YAML or JSON")
    source = read_source(path)
    text = formatted(source)
    if text == source.text:
        return {"status": "unchanged"}
    if not check:
        if not path.is_file():
            raise error(f"cannot format {path} in place", help="write `-` for standard input")
        # Line ends are the checkout's business, so a file with CRLF keeps them.
        line_end = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
        with replacing(path) as stream:
            stream.write(text.replace("\n", line_end).encode())
    return {"status": "changed"}
