"""Cuts a picture's text into rows, and a sheet's rows into fields. Every picture starts here."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix

_DELIMITERS = (";", ",", "\t")
_INNER_TAB = re.compile(r"\S *\t[\t ]*\S")
_WHOLE_DECIMAL = re.compile(r"(-?[0-9]+)\.0+")
_DELIMITER_HINT = re.compile(r"sep=[,;\t]")  # a first line that some programs write for Excel
_PLAINER = str.maketrans("\xa0\u3000０１２３４５６７８９", "  0123456789", "\ufe0f")  # as they look


class PictureError(ValueError):
    def __init__(self, message: str, line: int | None = None, help: str | None = None) -> None:
        super().__init__(message)
        self.line = line  # from 0, in the picture's text; None if no one row is at fault
        self.help = help


@dataclass(frozen=True)
class Row:
    line: int
    text: str
    fields: tuple[str, ...] = ()  # only in a sheet, whose blank lines have none

    @property
    def is_blank(self) -> bool:
        return not self.fields and not self.text.strip()


def picture_lines(text: str) -> list[Row]:
    """Without common indentation, trailing spaces or the blank lines round it."""
    lines = text.translate(_PLAINER).split("\n")
    indents = [line[: -len(line.lstrip())] for line in lines if line.strip()]
    margin = commonprefix(indents)  # noqa: RUF071  (these are not paths)
    # Where tabs separate fields, those at the end of a line stand for empty ones.
    padding = " \r" if _has_tabs_between_fields(lines) else None
    rows = [
        Row(number, line.removeprefix(margin).rstrip(padding)) for number, line in enumerate(lines)
    ]
    if rows[-1].is_blank:  # the indentation of the closing quotes
        rows.pop()
    return _trimmed(rows, lambda row: not row.text)


def _has_tabs_between_fields(lines: Sequence[str]) -> bool:
    """With one mark a row, they show by being equally many, and placed differently round it."""
    if any(map(_INNER_TAB.search, lines)):
        return True
    marked = [line for line in lines if line.strip()]
    leading = {line[: -len(line.lstrip())].count("\t") for line in marked}
    return len({line.count("\t") for line in marked}) == 1 and len(leading) > 1


def read_rows(
    text: str,
    *,
    is_sheet_file: bool = False,
    slash_ends_row: bool = True,
    is_caption: Callable[[str], bool] = lambda line: False,
) -> list[Row]:
    """Captions above and below are left out. Blank rows between the others are kept."""
    is_sheet_file = is_sheet_file and any(delimiter in text for delimiter in _DELIMITERS)
    if is_sheet_file:
        lines = text.translate(_PLAINER).split("\n")
        rows = [Row(number, line.strip(" ")) for number, line in enumerate(lines)]
        if _DELIMITER_HINT.fullmatch(rows[0].text):
            del rows[0]
    else:
        rows = picture_lines(text)
    rows = _trimmed(rows, lambda row: not row.text or is_caption(row.text))
    if is_sheet_file:
        return [_with_whole_numbers(row) for row in _as_sheet(rows, _delimiter(rows))]
    if len(rows) == 1 and slash_ends_row:
        rows = [Row(rows[0].line, part) for part in rows[0].text.split("/")]
    if _is_pasted_sheet(rows):
        return _as_sheet(rows, _delimiter(rows))
    return rows


def is_sheet(rows: Sequence[Row]) -> bool:
    return any(row.fields for row in rows)


def _trimmed(rows: list[Row], is_spare: Callable[[Row], bool]) -> list[Row]:
    kept = [place for place, row in enumerate(rows) if not is_spare(row)]
    return rows[kept[0] : kept[-1] + 1] if kept else []


def _delimiter(rows: Sequence[Row]) -> str:
    return max(_DELIMITERS, key=lambda delimiter: sum(delimiter in row.text for row in rows))


def _is_pasted_sheet(rows: Sequence[Row]) -> bool:
    delimiter = _delimiter(rows)
    lines = [row.text for row in rows if row.text]
    if not any(delimiter in line for line in lines):
        return False
    fields = [field.strip() for line in lines for field in line.split(delimiter)]
    if "" in fields and any("." in field for field in fields):
        return False  # dots are its gaps, so an empty field is only spacing
    if delimiter != "\t":
        return True
    # Tabs also indent and align, so they make a sheet only if they make a grid of words.
    return (
        len({line.count("\t") for line in lines}) == 1
        and _has_tabs_between_fields(lines)
        and not any(" " in field for field in fields)
    )


def _as_sheet(rows: Sequence[Row], delimiter: str) -> list[Row]:
    sheet = []
    for row in rows:
        try:
            (fields,) = csv.reader([row.text], delimiter=delimiter, skipinitialspace=True)
        except csv.Error as fault:
            message = f"this row of the sheet cannot be read: {fault}"
            raise PictureError(message, row.line, "put one mark in each field") from None
        sheet.append(replace(row, fields=tuple(field.strip() for field in fields)))
    return sheet


def _with_whole_numbers(row: Row) -> Row:
    """Programs write 5 as 5.0 in a column that has empty fields."""
    matches = [(field, _WHOLE_DECIMAL.fullmatch(field)) for field in row.fields]
    return replace(row, fields=tuple(found[1] if found else field for field, found in matches))
