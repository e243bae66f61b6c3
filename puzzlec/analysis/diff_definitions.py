"""Compares files that are there to be imported, by their syntax."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from puzzlec.analysis.diff_changes import Change, Entry, compared, wording
from puzzlec.basics import limits
from puzzlec.basics.files import read_source
from puzzlec.compiler.evaluation.program import Program
from puzzlec.compiler.evaluation.read_access import folder_of
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import nodes_in


def definition_changes(
    old: Program | None, new: Program | None, *, with_statements: bool
) -> list[Change]:
    """What they import and load is compared too. None is a file that does not exist."""
    before, after = (
        dict(_entries(program, with_statements)) if program else {} for program in (old, new)
    )
    return compared("definitions", before, after)


def _entries(program: Program, with_statements: bool) -> Iterator[tuple[str, Entry]]:
    # Their order matters: of two libraries with one name in them, the first wins.
    if libraries := ", ".join(source.path.stem for source in program.libraries if source.path):
        yield "bundled libraries", Entry(libraries, libraries)
    if with_statements:
        yield from ((wording(s.span), Entry(s, wording(s.span))) for s in program.statements)
    for name, statement in program.definitions.items():
        yield name, Entry(statement, wording(statement.span))
        yield from _loaded_files(program, name, statement)


def _loaded_files(
    program: Program, name: str, statement: syntax.Statement
) -> Iterator[tuple[str, Entry]]:
    for node in nodes_in(statement):
        match node:
            case syntax.Call(function=syntax.Name(name="load"), arguments=[syntax.Text() as file]):
                path = program.access.checked_path(file.value, file.span)
                text = read_source(path, limits.DATA_SIZE, file.span).text
                digest = hashlib.sha256(text.encode()).hexdigest()
                yield f"{name} loads {file.value}", Entry(digest, f"content {digest[:8]}")
            case syntax.Call(function=syntax.Name(name="load")):
                yield f"{name} loads a computed name", _folders(program)


def _folders(program: Program) -> Entry:
    """A computed name is sure to give the same file only if no string has changed its folder."""
    folders = {
        name: str(folder_of(definition.span.source).resolve())
        for name, definition in program.definitions.items()
    }
    return Entry(frozenset(folders.items()), f"from {', '.join(sorted(set(folders.values())))}")
