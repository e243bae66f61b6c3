"""A spec as the text of another file, read back and compared before it is handed out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.converting.comments import Commented, all_comments, commented
from puzzlec.converting.paths import relocated
from puzzlec.converting.pictures import redrawn
from puzzlec.converting.yaml_output import as_json, as_yaml
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.formatter import formatted
from puzzlec.grammar.formatting.printer import statement_text
from puzzlec.grammar.reading import YAML_SUFFIXES, is_yaml, spec_from_text


def converted(spec: syntax.Spec, output: Path) -> tuple[str, list[Span]]:
    """The text, in the form that the suffix names, and the comments that it lacks."""
    suffix = output.suffix.lower()
    if suffix not in (".puzzle", *YAML_SUFFIXES):
        raise error(f"cannot tell the form of {output}", help="end it in .puzzle, .yaml or .json")
    moved = relocated(spec, output.parent)
    items, footer = commented(spec)
    for item, statement in zip(items, moved.statements):
        if statement != item.statement:
            item.statement, item.written = statement, None
    for draft in _drafts(items, footer, suffix):
        with suppress(PuzzleError):
            source = Source(str(output), draft)
            text = formatted(source)
            again = spec_from_text(text, source.name, is_yaml(source))
            if _meaning(again) == _meaning(moved):
                kept = {comment.text for comment in all_comments(again)}
                return text, [c for c in all_comments(spec) if c.text not in kept]
    raise error(
        f"{spec.source.name} cannot be written as {suffix} without changing its meaning",
        help="rename anything that is called like a keyword",
    )


def _meaning(spec: syntax.Spec) -> Counter[syntax.Statement]:
    return Counter(map(redrawn, spec.statements))


def _drafts(items: list[Commented], footer: list[str], suffix: str) -> Iterator[str]:
    if suffix == ".json":
        yield as_json([Commented(item.statement) for item in items])
    elif suffix == ".puzzle":
        yield "\n".join([*_language_lines(items), *footer])
    else:
        yield as_yaml(items) + "\n".join(footer)
        # Next to a picture, a comment without words would be taken for a lost row.
        header = [text for item in items for text in (*item.above, *item.inside, item.beside)]
        bare = as_yaml([Commented(item.statement) for item in items])
        yield "\n".join(filter(None, [*header, *footer, bare]))


def _language_lines(items: list[Commented]) -> Iterator[str]:
    was_expectation = False
    for item in items:
        is_expectation = isinstance(item.statement, syntax.Expect)
        if is_expectation != was_expectation:
            yield ""
        was_expectation = is_expectation
        yield item.around(item.written or statement_text(redrawn(item.statement)))
