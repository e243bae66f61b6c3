"""`puzzlec diff`, by hand and as git's external diff."""

from __future__ import annotations

import difflib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from puzzlec import api
from puzzlec.analysis.diff import puzzle_changes
from puzzlec.analysis.diff_changes import Change, report
from puzzlec.analysis.diff_definitions import definition_changes
from puzzlec.analysis.review import Stage, review_in_passing
from puzzlec.basics.diagnostics import PuzzleError, error, suggestion
from puzzlec.basics.files import read_source
from puzzlec.basics.source import Source
from puzzlec.basics.words import printable
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.messages import Report, Warnings
from puzzlec.cli.options import allow_read_option, given_settings, json_option, params_option
from puzzlec.cli.stopping import finish, timed
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.evaluation.program import Program, is_param
from puzzlec.grammar import syntax
from puzzlec.grammar.reading import spec_of
from puzzlec.grammar.traversal import nodes_in, only_defines
from puzzlec.params import swept
from puzzlec.spec_files import read

_ABSENT = ("/dev/null", os.devnull)
Params = Mapping[str, str]
Outcome = tuple[Report, list[str]]  # for JSON, and as lines


@click.command()
@click.argument("files", nargs=-1, metavar="A B")
@params_option
@allow_read_option
@click.option("--check", is_flag=True, help="Exit with code 1 if the meaning differs.")
@json_option
@timed
def diff(files: Sequence[str], params: Params, check: bool, as_json: bool) -> None:
    """Show what changed in meaning between two specs.

    It also takes the arguments that git gives to a diff driver.
    """
    if len(files) == 2:
        old, new = map(_named, files)
        known = {name for spec in (old, new) if spec for name in _param_names(spec)}
        if unknown := next((name for name in params if name not in known), None):
            raise error(f"neither spec has a param `{unknown}`", None, suggestion(unknown, known))
        result, lines = _compare(old, new, params)
    elif len(files) in (7, 9):
        result, lines = _for_git(files, params)
    elif len(files) == 1 and "GIT_DIFF_PATH_TOTAL" in os.environ:
        result, lines = {"status": "unmerged"}, [f"* Unmerged path {files[0]}"]
    else:
        raise click.UsageError("give two specs, as in `puzzlec diff old.puzzle new.puzzle`")
    text = printable("\n".join(lines), keep="\n\t")
    click.echo(json.dumps(result) if as_json else text)
    finish(None, FAILED if check and result["status"] != "same" else DONE)


def _named(name: str) -> syntax.Spec | None:
    spec = None if name in _ABSENT else read(name, given_settings())
    if spec is None or isinstance(spec, syntax.Spec):
        return spec
    raise error(f"only specs can be compared, and {name} is a DLX file")


def _program(spec: syntax.Spec) -> Program:
    program = Program.of(spec, {}, given_settings().allow_read)
    if program.faults:
        raise PuzzleError(*program.faults)
    return program


def _param_names(spec: syntax.Spec) -> list[str]:
    return [name for name, d in _program(spec).definitions.items() if is_param(d)]


def _puzzle(spec: syntax.Spec | None, params: Params, warnings: Warnings) -> Definition | None:
    if spec is None:
        return None
    own = {name: params[name] for name in _param_names(spec) if name in params}
    for name, value in own.items():
        if swept(spec, name, value):
            raise error(f"`diff` takes one value for `{name}`, not a sweep")
    puzzle = api.build(spec, own, given_settings())
    warnings.show(review_in_passing(puzzle.problem, Stage.SPEC))
    return puzzle.definition


def _compare(old: syntax.Spec | None, new: syntax.Spec | None, params: Params) -> Outcome:
    specs = [spec for spec in (old, new) if spec]
    programs = [_program(spec) if spec else None for spec in (old, new)]
    # A file of definitions and imports may be imported in turn, even if it is a puzzle too.
    has_library = any(program and not program.statements for program in programs)
    has_library = has_library and any(map(only_defines, specs))
    changes: list[Change] = []
    values: Params = {}
    if has_library or all(map(only_defines, specs)):
        changes += definition_changes(*programs, with_statements=has_library)
    if not has_library:
        warnings = Warnings()
        before, after = _puzzle(old, params, warnings), _puzzle(new, params, warnings)
        changes += puzzle_changes(before, after)
        values = {k: v for side in (before, after) if side for k, v in side.params.items()}
    status = "different" if any(change.alters_meaning for change in changes) else "same"
    listed = [change.as_json() for change in changes]
    return {"status": status, "params": values, "changes": listed}, list(report(changes, values))


def _for_git(arguments: Sequence[str], params: Params) -> Outcome:
    """Never fails on a bad spec, as git would then drop the rest of the diff or log."""
    old_path, old_file, _, old_mode, new_file, _, new_mode, *renamed = arguments
    new_path = renamed[0] if renamed else old_path
    names = f"a/{old_path}", f"b/{new_path}"
    head = [f"puzzlec diff {' '.join(names)}"]
    if old_file in _ABSENT or new_file in _ABSENT:
        head.append("new file" if old_file in _ABSENT else "deleted file")
    elif old_mode != new_mode:
        head.append(f"mode {old_mode} -> {new_mode}")
    try:
        old, new = _version(old_file, old_path, names[0]), _version(new_file, new_path, names[1])
        result, lines = _compare(old, new, params)
        if any(map(_reads_a_file, nodes_in((old, new)))):
            if result["status"] == "same":
                result["status"] = "undecided"
                lines[0] = "No change in this file, but the files that it reads may have changed."
            lines.append("note: both sides read their imports and loads from the work tree")
    except PuzzleError as fault:
        result = {"status": "error", "errors": list(map(str, fault.diagnostics))}
        lines = [str(fault), "The meanings cannot be compared, so here is the text:"]
        lines += difflib.unified_diff(_lines(old_file), _lines(new_file), *names, lineterm="")
    return {"old": old_path, "new": new_path, **result}, [*head, *lines, ""]


def _version(file: str, path: str, name: str) -> syntax.Spec | None:
    """Git's temporary copy, read as if it lay at its real path."""
    if file in _ABSENT:
        return None
    return spec_of(Source(name, read_source(Path(file)).text, Path(path)))


def _reads_a_file(node: syntax.Node) -> bool:
    match node:
        case syntax.Import(target=syntax.Text()) | syntax.Call(function=syntax.Name(name="load")):
            return True
    return False


def _lines(file: str) -> list[str]:
    try:
        return [] if file in _ABSENT else Path(file).read_text("utf-8", "replace").splitlines()
    except OSError as fault:
        raise error(f"cannot read {file}: {fault.strerror}") from None
