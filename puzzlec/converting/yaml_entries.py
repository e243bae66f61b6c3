"""Where in a YAML or JSON spec a statement may stand, and as what data."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from puzzlec.basics.source import Source
from puzzlec.converting.comments import Commented
from puzzlec.converting.pictures import drawing, redrawn
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.formatter import formatted
from puzzlec.grammar.formatting.printer import declared_text, expression_text, statement_text

# A top-level key and what goes under it: a mapping or a list of one entry, or the whole value.
Entry = tuple[str, Any]


class OneLine(dict[str, Any]):
    """A mapping that YAML should write in braces."""


def entries_for(item: Commented) -> Iterator[Entry]:
    """The most idiomatic comes first. `constraints` takes any statement, so it is the last."""
    node = redrawn(item.statement)
    code = formatted(Source("<converted>", item.written or statement_text(node)))[:-1]
    match node:
        case syntax.Title():
            yield "puzzle", node.text
        case syntax.Import(target=syntax.Name(name=target) | syntax.Text(value=target)):
            yield "import", [target]
        case syntax.Constant():
            key = "params" if node.keyword == "param" else "let"
            if rows := drawing(node.value):
                yield key, {node.name.name: rows}
            yield key, {node.name.name: _value(node.value)}
        case syntax.Macro(body=syntax.Block(statements=statements)):
            inner = dedent(code.partition("\n")[2].rpartition("\n")[0])
            yield "def", {declared_text(node): inner if len(statements) > 1 else [inner]}
        case syntax.Macro():
            yield "def", {declared_text(node): code.partition("=")[2].lstrip()}
        case syntax.Setting():
            yield node.keyword, node.value.name
        case syntax.Region():
            yield from (("region", shape) for shape in _shapes(node.shape))
        case syntax.PieceSet():
            yield "pieces", [statement_text(node).removeprefix("pieces ")]
        case syntax.Piece():
            yield from (("pieces", [_piece(node, shape)]) for shape in _shapes(node.shape))
        case syntax.Variable():
            key = "hidden" if node.is_hidden else "variables"
            yield key, {declared_text(node): _value(node.domain)}
        case syntax.Interchangeable():
            yield "interchangeable", [node.array.name]
        case syntax.Objective():
            yield node.sense, _value(node.value)
        case syntax.Expect():
            yield "expect", {node.what: True if node.value is None else node.value}
    yield "constraints", [code]


def _value(node: syntax.Expression) -> int | str:
    return node.value if isinstance(node, syntax.Number) else expression_text(node)


def _shapes(shape: syntax.Expression) -> list[str]:
    return list(filter(None, [drawing(shape), expression_text(shape)]))


def _piece(node: syntax.Piece, shape: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": declared_text(node), "shape": shape}
    if node.modifiers.copies:
        fields["copies"] = _value(node.modifiers.copies)
    if node.modifiers.motion:
        fields["motion"] = node.modifiers.motion
    if node.modifiers.mirrors:
        fields["mirrors"] = True
    return fields if "\n" in shape else OneLine(fields)
