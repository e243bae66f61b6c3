"""The canonical layout of a spec, checked against the original before it is handed out."""

from __future__ import annotations

from contextlib import suppress

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.language import language_comments, language_layout
from puzzlec.grammar.reading import is_yaml, spec_from_text


def formatted(source: Source) -> str:
    """Raises PuzzleError on a syntax error. The name's suffix tells YAML from the language."""
    spec = spec_from_text(source.text, source.name, is_yaml(source))
    if is_yaml(source):
        from puzzlec.grammar.formatting.yaml import yaml_layout  # yaml is slow to import

        text = yaml_layout(spec.source)
    else:
        text = language_layout(spec)
    if text == spec.source.text or _says_the_same(spec, text):
        return text
    if is_yaml(source):  # white space can be part of a value, and then it has to stay
        return spec.source.text
    raise error(
        "the canonical layout would change the meaning of this spec, so it is left as it is",
        Span(spec.source, 0, 0),
        "rename anything that is called like a keyword",
    )


def comments_in(source: Source) -> list[Span]:
    if not is_yaml(source):
        return language_comments(source)
    from puzzlec.grammar.formatting.yaml import yaml_comments

    return yaml_comments(source)


def _says_the_same(spec: syntax.Spec, text: str) -> bool:
    with suppress(PuzzleError):
        again = spec_from_text(text, spec.source.name, is_yaml(spec.source))
        before, after = ([c.text for c in comments_in(s.source)] for s in (spec, again))
        return again == spec and before == after
    return False
