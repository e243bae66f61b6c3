"""Graphs in the DIMACS form for cliques and colouring."""

from __future__ import annotations

import re

from puzzlec.basics.diagnostics import Diagnostic, error, warning
from puzzlec.basics.source import Source, Span

GRAPH_FORM = "a graph's file has a line `p edge VERTICES EDGES`, then `e A B` for each edge"

_STATEMENT = re.compile(r"(?m)^[^\S\n]*([^c#%\s].*)")  # any line but a comment
_GRAPH_HEADER = re.compile(r"(?m)^[^\S\n]*p[^\S\n]+(?:edges?|col|clq)[^\S\n]+[0-9]")
_HEADER = re.compile(r"p\s+\w+\s+([0-9]{1,9})\s+([0-9]{1,18})\s*")
_WEIGHT = r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?"
_EDGE = re.compile(rf"e\s+([0-9]{{1,9}})\s+([0-9]{{1,9}})(?:\s+{_WEIGHT})?\s*")
_IGNORED = re.compile(r"[ndvx]\s")  # a vertex's weight, and how the graph was generated


def is_graph(source: Source) -> bool:
    if source.path and source.path.suffix.lower() in (".col", ".clq"):
        return True
    return bool(_GRAPH_HEADER.search(source.text))


def read_graph(source: Source, warnings: list[Diagnostic]) -> tuple[range, list[tuple[int, int]]]:
    statements = (Span(source, *line.span(1)) for line in _STATEMENT.finditer(source.text))
    first = next(statements, Span(source, 0, 0))
    header = _HEADER.fullmatch(first.text)
    if not header:
        raise error("expected `p edge VERTICES EDGES`", first, GRAPH_FORM)
    vertices = range(1, int(header[1]) + 1)
    edges: dict[tuple[int, int], None] = {}
    self_loops: list[Span] = []
    listed = 0
    for line in statements:
        if _IGNORED.match(line.text):
            continue
        a, b = _ends(line, vertices)
        listed += 1
        if a == b:
            self_loops.append(line)
        else:
            edges[a, b] = None
    if self_loops:
        what = "a self-loop" if len(self_loops) == 1 else f"{len(self_loops)} self-loops"
        message = f"dropped {what} from {source.name}"
        warnings.append(warning(message, self_loops[0], "an edge joins two different vertices"))
    promised = int(header[2])
    if listed < promised and 2 * listed != promised:  # some files count each edge both ways
        message = f"{source.name} lists {listed} of its {promised} edges"
        warnings.append(warning(message, first, "check that the file is whole"))
    return vertices, list(edges)


def _ends(line: Span, vertices: range) -> tuple[int, int]:
    edge = _EDGE.fullmatch(line.text)
    if not edge and _HEADER.fullmatch(line.text):
        raise error("a second `p` line", line, "keep each graph in its own file")
    if not edge:
        raise error("expected an edge, as `e A B`", line, GRAPH_FORM)
    a, b = sorted(map(int, edge.groups()))
    if a not in vertices or b not in vertices:
        help = "add 1 to every vertex" if a == 0 else "correct this edge, or the `p` line"
        raise error(f"vertices are numbered from 1 to {len(vertices)}", line, help)
    return a, b
