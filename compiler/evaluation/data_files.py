"""`load`: a picture, or a graph in DIMACS form."""

from __future__ import annotations

from pathlib import Path

from puzzlec.compiler.evaluation.graph_files import is_graph, read_graph
from puzzlec.compiler.evaluation.values import Value, Written
from puzzlec.grammar import limits
from puzzlec.grammar.diagnostics import Diagnostic
from puzzlec.grammar.files import read_source
from puzzlec.grammar.source import Source, Span


def beside(source: Source, name: str) -> Path:
    return (source.path.parent if source.path else Path()) / name


def load(name: str, wanted_at: Span, warnings: list[Diagnostic]) -> tuple[Value, Source]:
    source = read_source(beside(wanted_at.source, name), limits.DATA_SIZE, wanted_at)
    if is_graph(source):
        return read_graph(source, warnings), source
    limits.SPEC_SIZE.check(len(source.text), wanted_at)
    return Written.at(Span(source, 0, len(source.text)), source.text), source
