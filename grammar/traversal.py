"""Visits and rewrites every node of a syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from puzzlec.grammar import syntax

Tree = TypeVar("Tree")
_BRANCHES = (syntax.Spec, syntax.Node, syntax.Modifiers)


def children_of(tree: object) -> list[syntax.Node]:
    children: list[syntax.Node] = []
    for part in tree if isinstance(tree, tuple) else vars(tree).values():
        if isinstance(part, syntax.Node):
            children.append(part)
        elif isinstance(part, (tuple, *_BRANCHES)):
            children += children_of(part)
    return children


def nodes_in(tree: object) -> Iterator[syntax.Node]:
    """Each node comes before those inside it."""
    if isinstance(tree, syntax.Node):
        yield tree
    for child in children_of(tree) if isinstance(tree, (tuple, *_BRANCHES)) else ():
        yield from nodes_in(child)


def rewritten(tree: Tree, change: Callable[[syntax.Node], syntax.Node]) -> Tree:
    """A copy in which `change` has been applied to each node, innermost first."""
    copy: Any = tree
    if isinstance(tree, tuple):
        copy = tuple(rewritten(part, change) for part in tree)
    elif isinstance(tree, _BRANCHES):
        copy = replace(copy, **{name: rewritten(part, change) for name, part in vars(tree).items()})
    result: Any = change(copy) if isinstance(copy, syntax.Node) else copy
    return result  # type: ignore[no-any-return]


def only_defines(spec: syntax.Spec) -> bool:
    """Such a file is there to be imported, and has no puzzle to check."""
    kinds = {type(statement) for statement in spec.statements}
    return syntax.Macro in kinds and kinds <= {syntax.Macro, syntax.Constant, syntax.Import}
