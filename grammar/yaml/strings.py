"""Maps places in a YAML string back to the file, past quotes, escapes and folded lines."""

from __future__ import annotations

import re

import yaml

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar.language.tokens import Locate
from puzzlec.grammar.yaml.surrogates import PAIR

_ANCHOR = re.compile(r"(?:&[\w-]+(?:\s|#.*)*)?")
_VISIBLE = re.compile(r"\S")
_WRITTEN_CHARACTER = {
    '"': re.compile(PAIR + r"|\\(?:x(\w{2})|u(\w{4})|U(\w{8})|[\s\S])|\S"),
    "'": re.compile(r"''|\S"),
}
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"?|(?<![\w'])'(?:[^'\\]|\\.)*+'?""")
_BRACKET_OR_DASH = re.compile(
    _STRING.pattern + r"|#.*|(?P<opens>[(\[])|(?P<closes>[)\]])|(?m:^)[ \t]*(?P<dash>-)"
)


def code_of(node: yaml.Node, source: Source) -> tuple[str, Locate]:
    """A scalar's text, ready for the parser."""
    assert isinstance(node, yaml.ScalarNode)
    text: str = node.value
    start, end = _content(node, source)
    if source.text[start:end] == text:
        return text, lambda first, last: Span(source, start + first, start + min(last, len(text)))
    if node.style != "|" and "\n" in source.text[start:end].strip():
        _refuse_folding(text, Span(source, node.start_mark.index, start))

    # YAML changes only white space and escapes, so the visible characters pair off in order.
    written = _WRITTEN_CHARACTER.get(node.style or "", _VISIBLE).finditer(source.text, start, end)
    places = {
        visible.start(): origin.span()
        for visible, origin in zip(_VISIBLE.finditer(text), filter(_is_visible, written))
    }

    def locate(first: int, last: int) -> Span:
        while last > first and last - 1 not in places:
            last -= 1
        if first not in places:  # white space, which no message points at
            return Span(source, start, start)
        return Span(source, places[first][0], places[last - 1][1])

    return text, locate


def refuse_swallowed_item(node: yaml.Node, source: Source) -> None:
    """A `- ` that is indented too far starts no item: it becomes a minus in the one before."""
    if not isinstance(node, yaml.ScalarNode) or node.style in ("'", '"'):
        return
    depth = 0
    for found in _BRACKET_OR_DASH.finditer(source.text, *_content(node, source)):
        if found["opens"]:
            depth += 1
        elif found["closes"]:
            depth -= 1
        elif found["dash"] and depth <= 0:
            raise error(
                "YAML takes this `-` for a minus, not for a new item",
                Span(source, *found.span("dash")),
                "line it up with the other items; to subtract, end the line before with the `-`",
            )


def _content(node: yaml.ScalarNode, source: Source) -> tuple[int, int]:
    """Where the text lies, without its anchor, quotes or block header."""
    end = node.end_mark.index
    anchor = _ANCHOR.match(source.text, node.start_mark.index, end)
    start = anchor.end() if anchor else end
    if node.style in ("|", ">"):
        return source.text.find("\n", start, end) + 1 or end, end
    return (start + 1, end - 1) if node.style else (start, end)


def _is_visible(written: re.Match[str]) -> bool:
    if written.lastindex:
        return not chr(int(written[written.lastindex], 16)).isspace()
    return not (len(written[0]) == 2 and (written[0][1] in "ntrvfNLP_" or written[0][1].isspace()))


def _refuse_folding(text: str, span: Span) -> None:
    """Joined lines would make one row of a picture, or put code inside a comment."""
    if '"""' in text or "'''" in text or "#" in _STRING.sub("", text):
        raise error(
            "YAML joins these lines, which would change the picture or comment in them",
            span,
            "write them in a block that starts with `|`",
        )
