"""Go to definition."""

from __future__ import annotations

from os.path import isfile
from pathlib import Path

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.evaluation.program import LIBRARIES
from puzzlec.editor.draft import Draft
from puzzlec.grammar import syntax


def definition(source: Source, offset: int) -> Span | None:
    draft = Draft(source)
    nodes = draft.nodes_at(offset)
    for node in nodes:
        match node:
            case syntax.Import(target=syntax.Name(name=library)):
                return _start_of(LIBRARIES / f"{library}.puzzle")
            case (
                syntax.Import(target=syntax.Text() as file)
                | syntax.Call(function=syntax.Name(name="load"), arguments=[syntax.Text() as file])
            ):
                try:
                    return _start_of(draft.program.access.checked_path(file.value, file.span))
                except PuzzleError:
                    return None
    if nodes and isinstance(name := nodes[-1], syntax.Name):
        return draft.locals_at(offset).get(name.name) or draft.declared.get(name.name)
    return None


def _start_of(path: Path) -> Span | None:
    return Span(Source(path.name, "", path), 0, 0) if isfile(path) else None
