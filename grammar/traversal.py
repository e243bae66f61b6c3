"""Visits and rewrites every node of a syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from puzzlec.grammar import syntax

Tree = TypeVar("Tree")
_BRANCHES = (syntax.Spec, syntax.Node, syntax.Modifiers)


def nodes_in(tree: object) -> Iterator[syntax.Node]:
    if isinstance(tree, syntax.Node):
        yield tree
    if isinstance(tree, (tuple, *_BRANCHES)):
        for part in tree if isinstance(tree, tuple) else vars(tree).values():
            yield from nodes_in(part)


def rewritten(tree: Tree, change: Callable[[syntax.Node], syntax.Node]) -> Tree:
    """A copy in which `change` has been applied to each node, innermost first."""
    copy: Any = tree
    if isinstance(tree, tuple):
        copy = tuple(rewritten(part, change) for part in tree)
    elif isinstance(tree, _BRANCHES):
        copy = replace(copy, **{name: rewritten(part, change) for name, part in vars(tree).items()})
    result: Any = change(copy) if isinstance(copy, syntax.Node) else copy
    return result  # type: ignore[no-any-return]
