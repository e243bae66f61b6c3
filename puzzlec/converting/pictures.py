"""A picture is indented one way in the language and another in YAML."""

from __future__ import annotations

from dataclasses import replace
from textwrap import indent

from puzzlec.compiler.space.picture_text import picture_lines
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.language import INDENT
from puzzlec.grammar.traversal import rewritten

_MAY_BE_DRAWN_IN_YAML = (
    syntax.Region,
    syntax.Piece,
    syntax.PieceSet,
    syntax.Constant,
    syntax.Variable,
)


def drawing(shape: syntax.Expression) -> str | None:
    """The rows at the margin, if the shape is a picture written in lines."""
    if not isinstance(shape, syntax.Text) or "\n" not in shape.value:
        return None
    return "".join(f"{row.text}\n" for row in picture_lines(shape.value))


def redrawn(statement: syntax.Statement) -> syntax.Statement:
    """With its pictures as the language writes them. Two statements are compared in this form."""
    if isinstance(statement, _MAY_BE_DRAWN_IN_YAML):
        return rewritten(statement, _indented)
    return statement


def _indented(node: syntax.Node) -> syntax.Node:
    if isinstance(node, syntax.Text) and (rows := drawing(node)):
        return replace(node, value="\n" + indent(rows, INDENT))
    return node
