"""Specs whose text is not what their path holds: an editor's buffer, or an old version in git."""

from __future__ import annotations

from puzzlec.grammar import limits, syntax
from puzzlec.grammar.parser import parse
from puzzlec.grammar.reading import is_yaml
from puzzlec.grammar.source import Source


def spec_of(source: Source) -> syntax.Spec:
    limits.SPEC_SIZE.check(len(source.text))
    if not is_yaml(source):
        return parse(source)
    from puzzlec.grammar.yaml_spec import parse_yaml  # slow to import

    return parse_yaml(source)
