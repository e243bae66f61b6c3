"""YAML text to nodes. Nodes keep each value as written, so `NO` and `010` are never converted."""

from __future__ import annotations

import re

import yaml

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar.yaml.surrogates import masked, restore

QUOTE_FIX = "put the whole value in single quotes"
PICTURE_FIX = "write a picture after `|`, on indented lines, with `.` for each gap"

# Keyed by part of libyaml's message.
_PLAINER = {
    "mapping values are not allowed": ("YAML takes this `:` for the end of a key", QUOTE_FIX),
    "cannot start any token": ("YAML cannot start a value with this character", QUOTE_FIX),
    "while scanning a quoted scalar found unexpected": ("this string is never closed", None),
    "while scanning an alias": ("YAML takes this `*` for an alias", PICTURE_FIX),
    "could not find expected ':'": ("this line is not `key: value`", "check its indentation"),
    "but found another document": ("a spec is one YAML document", "remove this `---`"),
    "did not find expected": (
        "YAML cannot read this",
        "check the indentation and brackets; a value that starts with a bracket or a quote, or has "
        "`[` inside `{...}`, needs single quotes round all of it",
    ),
}


def compose(source: Source) -> yaml.Node:
    try:
        text = masked(source.text)
        _check_events(text, source)
        root: yaml.Node | None = yaml.compose(text, yaml.CBaseLoader)
        if root and text != source.text:
            restore(root, source.text)
    except yaml.MarkedYAMLError as fault:
        raise _in_plain_words(fault, source) from None
    except (yaml.YAMLError, UnicodeError):
        found = yaml.reader.Reader.NON_PRINTABLE.search(source.text)
        span = Span(source, *found.span()) if found else None
        raise error("YAML does not allow this character", span, "remove it") from None
    if root is None:
        raise error("this spec is empty", Span(source, 0, 0), "start with `region: 6x10`")
    return root


def span_of(node: yaml.Node, source: Source) -> Span:
    start, end = node.start_mark.index, node.end_mark.index
    return Span(source, start, start + len(source.text[start:end].rstrip()))


def is_plain(node: yaml.Node) -> bool:
    """Whether it is a scalar without quotes."""
    return isinstance(node, yaml.ScalarNode) and not node.style


def is_cut_at_comma(node: yaml.Node) -> bool:
    """Inside `[...]` and `{...}` a comma ends a plain value, even between round brackets."""
    return is_plain(node) and node.value.count("(") > node.value.count(")")


def cut_at_comma(node: yaml.Node, source: Source) -> PuzzleError:
    return error(
        "inside `[...]` or `{...}`, YAML ends this value at the comma",
        span_of(node, source),
        QUOTE_FIX,
    )


def _check_events(text: str, source: Source) -> None:
    """Measures the document with aliases expanded, before anything recurses into it."""
    most_values, most_text = limits.YAML_NODES.value, limits.SPEC_SIZE.value
    deepest = limits.NESTING.value
    values = repeated = 0  # `repeated` counts the characters that aliases stand for
    anchored: dict[str, tuple[int, int, int]] = {}  # values, text and height under each anchor
    opened: list[tuple[str | None, int, int]] = []  # anchor, and the totals when it opened
    heights = [0]  # of the tallest child so far, for the document and each open collection
    for event in yaml.parse(text, yaml.CBaseLoader):
        assert event.start_mark and event.end_mark
        span = Span(source, event.start_mark.index, event.end_mark.index)
        if getattr(event, "tag", None):
            raise error("YAML takes this `!` for a tag", span, "write `not`, or remove the tag")
        height = 0
        if isinstance(event, yaml.ScalarEvent):
            values += 1
            if event.anchor:
                anchored[event.anchor] = 1, span.end - span.start, 0
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                fix = f"an alias must come after the whole value marked `&{event.anchor}`"
                raise error(f"`*{event.anchor}` stands for nothing yet", span, fix)
            more_values, more_text, height = anchored[event.anchor]
            values, repeated = values + more_values, repeated + more_text
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, span.start + repeated))
            heights.append(0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, text_before = opened.pop()
            height = heights.pop() + 1
            if anchor:
                anchored[anchor] = values - values_before, span.end + repeated - text_before, height
        heights[-1] = max(heights[-1], height)
        if values > most_values or repeated > most_text or len(opened) + height > deepest:
            limits.YAML_NODES.check(values, span)
            limits.SPEC_SIZE.check(repeated, span)
            limits.NESTING.check(len(opened) + height, span)


def _in_plain_words(fault: yaml.MarkedYAMLError, source: Source) -> PuzzleError:
    said = " ".join(filter(None, [fault.context, fault.problem]))
    message, fix = next(
        (plainer for part, plainer in _PLAINER.items() if part in said),
        (f"this is not valid YAML: {said}", None),
    )
    mark = fault.problem_mark
    if fault.context_mark and re.search("unexpected (end|document)|an alias|expected ':'", said):
        mark = fault.context_mark
    start = min(mark.index if mark else 0, len(source.text))
    if fault.context_mark and "flow" in said and start == len(source.text):
        start, message, fix = fault.context_mark.index, "this bracket is never closed", None
    if "nesting depth" in said:  # libyaml looks ahead, and so meets its own limit before ours
        limits.NESTING.check(limits.NESTING.value + 1, Span(source, start, start + 1))
    if source.text.startswith("\t", start):
        message, fix = "YAML does not allow a tab here", "indent with spaces"
    elif source.text.startswith("```", start):
        message, fix = "this is a Markdown fence", "remove the lines of backticks"
    elif (hidden := source.text.find(":\xa0", 0, start + 2)) >= 0:
        start, message, fix = hidden + 1, "this is a non-breaking space", "type an ordinary one"
    return error(message, Span(source, start, start + 1), fix)
