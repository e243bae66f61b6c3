"""Ties each comment to a statement, so that it can move with it."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from puzzlec.basics.source import Span
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.formatter import comments_in
from puzzlec.grammar.formatting.language import comments_between
from puzzlec.grammar.reading import is_yaml
from puzzlec.grammar.traversal import nodes_in


@dataclass
class Commented:
    statement: syntax.Statement
    written: str | None = None  # the author's own text in the language, while it is still right
    above: list[str] = field(default_factory=list)
    inside: list[str] = field(default_factory=list)  # these are part of `written`
    beside: str = ""

    def around(self, text: str) -> str:
        """The statement's new text with its comments."""
        inside = [] if all(comment in text for comment in self.inside) else self.inside
        above = [*self.above, *inside]
        if "\n" in text:  # the last line may be a row of a picture
            return "\n".join(filter(None, [*above, self.beside, text]))
        return "\n".join([*above, f"{text}  {self.beside}" if self.beside else text])


def commented(spec: syntax.Spec) -> tuple[list[Commented], list[str]]:
    """The statements, and the comments after the last of them."""
    in_language = not is_yaml(spec.source)
    items = [Commented(s, s.span.text if in_language else None) for s in spec.statements]
    by_end = sorted(items, key=lambda item: item.statement.span.end)
    ends = [item.statement.span.end for item in by_end]
    footer = []
    for comment in all_comments(spec):
        passed = bisect_right(ends, comment.start)
        if passed and spec.source.text.find("\n", ends[passed - 1], comment.start) < 0:
            by_end[passed - 1].beside = comment.text
        elif passed == len(items):
            footer.append(comment.text)
        else:
            item = by_end[passed]
            is_inside = in_language and comment.start > item.statement.span.start
            (item.inside if is_inside else item.above).append(comment.text)
    return items, footer


def all_comments(spec: syntax.Spec) -> list[Span]:
    """In YAML these include the comments in its strings of code."""
    comments = comments_in(spec.source)
    if not is_yaml(spec.source):
        return comments
    texts = [node.span for node in nodes_in(spec) if isinstance(node, syntax.Text | syntax.Title)]
    taken = sorted((span.start, span.end) for span in [*comments, *texts])
    in_code = [c for c in comments_between(spec.source, taken) if not _is_in_schema_address(c)]
    return sorted(comments + in_code, key=lambda comment: comment.start)


def _is_in_schema_address(comment: Span) -> bool:
    return "$schema" in comment.source.text[comment.start - comment.column + 1 : comment.start]
