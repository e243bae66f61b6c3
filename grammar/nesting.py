"""Bounds a tree's depth, so that later stages may walk it recursively."""

from __future__ import annotations

from puzzlec.grammar import limits, syntax


def check_nesting(root: syntax.Node) -> None:
    deepest = limits.NESTING.value
    level = [root]
    for _ in range(deepest):
        level = [child for node in level for child in _children(node)]
        if not level:
            return
    limits.NESTING.check(deepest + 1, level[0].span)


def names_in(node: syntax.Node) -> set[str]:
    if isinstance(node, syntax.Name):
        return {node.name}
    return {name for child in _children(node) for name in names_in(child)}


def _children(node: syntax.Node | syntax.Modifiers) -> list[syntax.Node]:
    children: list[syntax.Node] = []
    for value in vars(node).values():
        if isinstance(value, syntax.Node):
            children.append(value)
        elif isinstance(value, tuple):
            children += [item for item in value if isinstance(item, syntax.Node)]
        elif isinstance(value, syntax.Modifiers):
            children += _children(value)
    return children
