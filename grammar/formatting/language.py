"""Lays out the language: spaces, indentation and blank lines. Line breaks are the author's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial

from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.language.lines import CLOSER_OF, OPENER_OF
from puzzlec.grammar.language.tokens import Token, scan
from puzzlec.grammar.traversal import nodes_in

INDENT = "    "
_COMMENT = re.compile(r"#(?:.*\S)?")


def comments_between(source: Source, taken: Iterable[tuple[int, int]]) -> list[Span]:
    """The comments in the gaps that these stretches of text leave."""
    comments, gap_start = [], 0
    for start, end in [*taken, (len(source.text), len(source.text))]:
        comments += [
            Span(source, *found.span())
            for found in _COMMENT.finditer(source.text, gap_start, start)
        ]
        gap_start = max(gap_start, end)
    return comments


def language_comments(source: Source) -> list[Span]:
    return comments_between(source, ((t.span.start, t.span.end) for t in _tokens(source)))


def language_layout(spec: syntax.Spec) -> str:
    tight_after, tight_before = _tight_places(spec)
    lines: list[str] = []
    opened: list[int] = []  # for each open bracket, the depth of the line that it belongs to
    wants_blank = may_be_blank = False
    for tokens, comment in _lines(spec.source):
        if not tokens and not comment:
            wants_blank = may_be_blank
            continue
        closes = bool(tokens) and tokens[0].text in OPENER_OF
        depth = opened[-1] + (not closes) if opened else 0
        margin, code = INDENT * depth, ""
        for previous, token in zip([None, *tokens], tokens):
            if previous and not (
                previous.span.end in tight_after
                or token.span.start in tight_before
                or _always_touch(previous.text, token.text)
            ):
                code += " "
            code += _spelling(token)
            if token.text in CLOSER_OF:
                opened.append(depth)
            elif token.text in OPENER_OF:
                depth = opened.pop()
        if wants_blank and not closes:
            lines.append("")
        lines.append(margin + "  ".join(filter(None, [code, comment])))
        wants_blank, may_be_blank = False, not (tokens and tokens[-1].text in CLOSER_OF)
    return "".join(f"{line}\n" for line in lines)


def _tokens(source: Source) -> list[Token]:
    return scan(source.text, partial(Span, source))


def _lines(source: Source) -> Iterator[tuple[list[Token], str]]:
    """Each line's tokens and its comment. A picture is one token, however many rows it has."""
    line: list[Token] = []
    gap_start = 0
    end = Span(source, len(source.text), len(source.text))
    for token in [*_tokens(source), Token("newline", "", end)]:
        if token.kind == "newline":
            comment = _COMMENT.search(source.text, gap_start, token.span.start)
            yield line, comment[0] if comment else ""
            line = []
        else:
            line.append(token)
        gap_start = token.span.end


def _tight_places(spec: syntax.Spec) -> tuple[set[int], set[int]]:
    """Only the tree tells `f(x)` from `not (x)`, and `-1` from `a - 1`."""
    after: set[int] = set()
    before: set[int] = set()
    for node in nodes_in(spec):
        match node:
            case syntax.Call(function=head) | syntax.Index(target=head) | syntax.Macro(name=head):
                after.add(head.span.end)
            case syntax.Slice():
                after.add(node.target.span.end)
                before.update(bound.span.start for bound in (node.stop, node.step) if bound)
            case syntax.Piece() | syntax.Variable() if node.indices:
                after.add(node.name.span.end)
            case syntax.Unary(operator="-"):
                before.add(node.operand.span.start)
            case syntax.Expect() if "-" in node.span.text:
                after.add(node.span.start + node.span.text.index("-") + 1)
    return after, before


def _always_touch(left: str, right: str) -> bool:
    if left in ("(", "[", "..") or right in (")", "]", ",", ":", ".."):
        return True
    return (left, right) == ("{", "}")


def _spelling(token: Token) -> str:
    if token.kind == "box":
        return "x".join(re.findall("[0-9]+", token.text))
    if token.kind == "text" and re.fullmatch(r"""'[^'"\\]*'""", token.text):
        return f'"{token.text[1:-1]}"'
    return token.text
