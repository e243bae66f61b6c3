"""Pictures in YAML, where a row that starts with `#` is easily lost as a comment."""

from __future__ import annotations

import re

import yaml

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.yaml.document import PICTURE_FIX, is_plain, span_of

_COMMENT = re.compile(r"#.*")
_NUMBERS = re.compile(r"[0-9][0-9, ]*")
_PROSE = re.compile(r"[^\W\d_]{2}")
_BLANK_OR_COMMENT = re.compile(r"[ \t]*(#.*)?(?:\n|\Z)")
_ROW_FIX = "put each row in quotes"
_BLOCK_FIX = "start every row in the same column, with `.` for each gap"


def is_picture(node: yaml.ScalarNode) -> bool:
    """Text kept in lines is a picture unless it has brackets or quotes, which only code has."""
    if node.style == "|" or (node.style == '"' and "\n" in node.value.strip()):
        return not re.search(r"""[(\["']""", node.value)
    return bool(node.value.strip()) and not node.value.strip("#*./■□ \t\n")


def picture_from_scalar(node: yaml.ScalarNode, source: Source) -> syntax.Text:
    span = span_of(node, source)
    if node.style == "|":
        _check_round_block(span, node.end_mark.index)
    elif is_plain(node) or "\n" in span.text:
        raise error("YAML would join or drop the rows of this picture", span, PICTURE_FIX)
    return syntax.Text(span, node.value)


def picture_from_rows(rows: yaml.SequenceNode, source: Source) -> syntax.Text:
    gap_start = rows.start_mark.index
    for row in rows.value:
        span = span_of(row, source)
        if not isinstance(row, yaml.ScalarNode) or "\n" in span.text:
            raise error("a row of a picture must be one line of text", span, _ROW_FIX)
        if is_plain(row) and _NUMBERS.fullmatch(row.value):
            fix = "write a size as `6x10`, cells as `[(0, 1), (1, 1)]`, or rows in quotes"
            raise error("these numbers could be a size, a cell or a picture's rows", span, fix)
        comment = re.compile(r"[ \t]*(#.*)").match(source.text, span.end)
        if is_plain(row) and comment:
            raise _lost(source, comment.span(1), _ROW_FIX)
        _check_gap(source, gap_start, span.start, _ROW_FIX)
        gap_start = max(gap_start, span.end)  # an alias lies where its anchor does
    if rows.flow_style:
        _check_gap(source, gap_start, rows.end_mark.index, _ROW_FIX)
    return syntax.Text(span_of(rows, source), "".join(row.value + "\n" for row in rows.value))


def _check_round_block(block: Span, end: int) -> None:
    """A block ends at the first row indented less than its top row; later ones are comments."""
    source = block.source
    header = block.text.partition("\n")[0]
    _check_gap(source, block.start, block.start + len(header), _BLOCK_FIX)
    while (line := _BLANK_OR_COMMENT.match(source.text, end)) and line[0]:
        if line[1]:
            # A line of `#` at the margin, after a blank line, is a divider.
            is_apart = line.start(1) == end and source.text.count("\n", block.end, end) > 1
            if is_apart or _PROSE.search(line[1]):
                return
            raise _lost(source, line.span(1), _BLOCK_FIX)
        end = line.end()


def _check_gap(source: Source, start: int, end: int, fix: str) -> None:
    for comment in _COMMENT.finditer(source.text, start, end):
        if not _PROSE.search(comment[0]):
            raise _lost(source, comment.span(), fix)


def _lost(source: Source, place: tuple[int, int], fix: str) -> PuzzleError:
    return error("YAML drops this part of the picture as a comment", Span(source, *place), fix)
