"""Bounds a tree's depth, so that later stages may walk it recursively."""

from __future__ import annotations

from puzzlec.basics import limits
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import children_of, nodes_in


def check_nesting(root: syntax.Node) -> None:
    deepest = limits.NESTING.value
    level = [root]
    for _ in range(deepest):
        level = [child for node in level for child in children_of(node)]
        if not level:
            return
    limits.NESTING.check(deepest + 1, level[0].span)


def names_in(node: syntax.Node) -> set[str]:
    return {inner.name for inner in nodes_in(node) if isinstance(inner, syntax.Name)}
