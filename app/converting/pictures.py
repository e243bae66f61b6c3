"""A drawn region or piece is indented one way in the language and another in YAML."""

from __future__ import annotations

from dataclasses import replace
from textwrap import indent

from puzzlec.compiler.geometry.pictures import picture_rows
from puzzlec.grammar import syntax
from puzzlec.grammar.formatter_language import INDENT


def drawing(shape: syntax.Expression) -> str | None:
    """The rows at the margin, if the shape is a picture written in lines."""
    if not isinstance(shape, syntax.Text) or "\n" not in shape.value:
        return None
    return "".join(f"{row}\n" for _, row in picture_rows(shape.value))


def redrawn(statement: syntax.Statement) -> syntax.Statement:
    """With its picture as the language writes one. Two statements are compared in this form."""
    if isinstance(statement, syntax.Region | syntax.Piece) and (rows := drawing(statement.shape)):
        picture = syntax.Text(statement.shape.span, "\n" + indent(rows, INDENT))
        return replace(statement, shape=picture)
    return statement
