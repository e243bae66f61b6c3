"""`load`: a picture, or a graph in DIMACS `.col` form."""

from __future__ import annotations

import re
from pathlib import Path

from puzzlec.compiler.evaluation.values import Value, Written
from puzzlec.grammar import limits
from puzzlec.grammar.diagnostics import error
from puzzlec.grammar.files import read_source
from puzzlec.grammar.source import Source, Span


def beside(source: Source, name: str) -> Path:
    return (source.path.parent if source.path else Path()) / name


def load(name: str, wanted_at: Span) -> tuple[Value, Source]:
    path = beside(wanted_at.source, name)
    if path.suffix.lower() == ".col":
        source = read_source(path, limits.DATA_SIZE, wanted_at)
        return _graph(source), source
    source = read_source(path, limits.SPEC_SIZE, wanted_at)
    return Written.at(Span(source, 0, len(source.text)), source.text), source


def _graph(source: Source) -> tuple[range, list[tuple[int, int]]]:
    vertices = None
    edges: dict[tuple[int, int], None] = {}
    for line in re.finditer(r"(?m)^[ \t]*([^c\s].*)", source.text):
        span = Span(source, *line.span(1))
        if header := re.fullmatch(r"p\s+\w+\s+([0-9]{1,9})\s+[0-9]+\s*", line[1]):
            if vertices is not None:
                raise error("a second `p` line", span)
            vertices = range(1, int(header[1]) + 1)
        elif edge := re.fullmatch(r"e\s+([0-9]{1,9})\s+([0-9]{1,9})\s*", line[1]):
            a, b = sorted(map(int, edge.groups()))
            if vertices is None:
                raise error("an edge before the line `p edge VERTICES EDGES`", span)
            if a not in vertices or b not in vertices:
                raise error(f"vertices are numbered from 1 to {len(vertices)}", span)
            edges[a, b] = None
        elif not line[1].startswith("n"):  # a vertex's weight
            raise error("expected `p edge VERTICES EDGES` or `e A B`", span)
    if vertices is None:
        raise error("the line `p edge VERTICES EDGES` is missing", Span(source, 0, 0))
    return vertices, list(edges)
