"""Specs whose text is not what their path holds: an editor's buffer, or an old version in git."""

from __future__ import annotations

from collections.abc import Iterator

from puzzlec.grammar import limits, syntax
from puzzlec.grammar.parser import parse
from puzzlec.grammar.reading import YAML_SUFFIXES
from puzzlec.grammar.source import Source


def is_yaml(source: Source) -> bool:
    return source.path is not None and source.path.suffix.lower() in YAML_SUFFIXES


def spec_of(source: Source) -> syntax.Spec:
    limits.SPEC_SIZE.check(len(source.text))
    if not is_yaml(source):
        return parse(source)
    from puzzlec.grammar.yaml_spec import parse_yaml  # slow to import

    return parse_yaml(source)


def nodes_in(root: object) -> Iterator[syntax.Node]:
    """Each node comes before those inside it."""
    if isinstance(root, syntax.Node):
        yield root
    if isinstance(root, syntax.Node | syntax.Modifiers | syntax.Spec):
        root = tuple(vars(root).values())
    if isinstance(root, tuple):
        for part in root:
            yield from nodes_in(part)
