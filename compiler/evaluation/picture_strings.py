"""What a picture's place in a spec or a file adds to its text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Span
from puzzlec.compiler.evaluation.values import Fault, Written
from puzzlec.compiler.space.picture_text import PictureError


def is_sheet_file(text: str) -> bool:
    if not isinstance(text, Written) or text.span.source.path is None:
        return False
    return text.span.source.path.suffix.lower() in (".csv", ".tsv")


@contextmanager
def reading_picture(text: str) -> Iterator[None]:
    """Points each fault at its row."""
    try:
        _check_opening_line(text)
        _check_not_empty_file(text)
        yield
    except PictureError as fault:
        if not isinstance(text, Written) or fault.line is None:
            raise Fault(str(fault), fault.help) from None
        raise error(str(fault), _row_span(text, fault.line), fault.help) from None


def _check_opening_line(text: str) -> None:
    first, _, rest = text.partition("\n")
    in_quotes = isinstance(text, Written) and text.span.text.lstrip("( ")[:3] in ('"""', "'''")
    if in_quotes and first.strip() and rest.strip():
        raise PictureError("start the picture on the next line, so that its rows line up", 0)


def _check_not_empty_file(text: str) -> None:
    if not isinstance(text, Written) or text.strip():
        return
    source = text.span.source
    if source.path and source.text == text:
        raise PictureError(f"{source.name} is empty", None, "save the picture in it")


def _row_span(text: Written, number: int) -> Span:
    source = text.span.source
    row, position = "", text.span.start
    for line in text.split("\n")[: number + 1]:
        position += len(row)
        row = line.strip()
        position = source.text.find(row, position)
        if position < 0:
            return text.span
    return Span(source, position, position + len(row))
