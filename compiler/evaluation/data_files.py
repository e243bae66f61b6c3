"""`load`: a picture, or a graph in DIMACS form."""

from __future__ import annotations

from pathlib import Path

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.files import read_source
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.evaluation.graph_files import is_graph, read_graph
from puzzlec.compiler.evaluation.values import Value, Written


def beside(source: Source, name: str) -> Path:
    return (source.path.parent if source.path else Path()) / name


def load(name: str, wanted_at: Span, warnings: list[Diagnostic]) -> tuple[Value, Source]:
    source = read_source(beside(wanted_at.source, name), limits.DATA_SIZE, wanted_at)
    if is_graph(source):
        return read_graph(source, warnings), source
    limits.SPEC_SIZE.check(len(source.text), wanted_at)
    return Written.at(Span(source, 0, len(source.text)), source.text), source
