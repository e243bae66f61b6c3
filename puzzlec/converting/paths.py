"""Keeps a spec's relative file names right when it moves to another folder."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from puzzlec.basics.diagnostics import error
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import nodes_in, rewritten


def relocated(spec: syntax.Spec, folder: Path) -> syntax.Spec:
    old = (spec.source.path.parent if spec.source.path else Path()).resolve()
    new = folder.resolve()
    if old == new:
        return spec
    names = {id(text.span) for text in _file_names(spec, old) if not os.path.isabs(text.value)}

    def moved(node: syntax.Node) -> syntax.Node:
        if isinstance(node, syntax.Text) and id(node.span) in names:
            return replace(node, value=Path(os.path.relpath(old / node.value, new)).as_posix())
        return node

    return rewritten(spec, moved)


def _file_names(spec: syntax.Spec, folder: Path) -> list[syntax.Text]:
    nodes = list(nodes_in(spec))
    imported = [n.target for n in nodes if isinstance(n, syntax.Import)]
    loaded = [
        argument
        for node in nodes
        if isinstance(node, syntax.Call) and node.function.name == "load"
        for argument in node.arguments
    ]
    names = [node for node in [*imported, *loaded] if isinstance(node, syntax.Text)]
    indirect = [node for node in loaded if not isinstance(node, syntax.Text)]
    if not indirect and not any(isinstance(target, syntax.Text) for target in imported):
        return names
    # A name may reach `load` through a constant or a macro, here or in an imported file.
    passed_on = [
        node
        for node in nodes
        if isinstance(node, syntax.Text) and node not in names
        if os.path.isfile(folder / node.value)
    ]
    for argument in indirect:
        if not passed_on or not isinstance(argument, syntax.Name | syntax.Index):
            raise error(
                "this file name is worked out, so it cannot be adjusted for another folder",
                argument.span,
                "write the output in the spec's own folder",
            )
    return names + passed_on
