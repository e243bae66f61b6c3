"""Pictures of clues: `digit matches PICTURE` and `marks(PICTURE)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.logic import conjunction
from puzzlec.compiler.evaluation.values import Array, Fault, Value, as_list, expected
from puzzlec.compiler.evaluation.world import check_opening_line, picture_error
from puzzlec.compiler.geometry.pictures import PictureError, picture_rows

_OPEN = (".", "_", "?")
_NUMBER = re.compile("-?[0-9]{1,18}")
_RULER = re.compile(r"[-+|=\s]*")

Row = dict[int, t.Variable]  # by column


def matches(target: Value, text: Value) -> t.Operand:
    if not isinstance(text, str):
        raise expected("a picture of clues", text)
    try:
        check_opening_line(text)
        return conjunction(_clues(_variable_rows(target), text))
    except PictureError as fault:
        raise picture_error(text, fault) from None


def marks(text: Value) -> list[tuple[tuple[int, int], int | str]]:
    """Every mark of a rectangular picture with its cell. Marks are words if any row has a space."""
    if not isinstance(text, str):
        raise expected("a picture", text)
    try:
        check_opening_line(text)
        lines = [(number, line.split()) for number, line in picture_rows(text) if line]
        if all(len(words) == 1 for _, words in lines):
            lines = [(number, list(words[0])) for number, words in lines]
        for number, words in lines:
            if len(words) != len(lines[0][1]):
                raise PictureError(f"this row should have {len(lines[0][1])} marks", number)
    except PictureError as fault:
        raise picture_error(text, fault) from None
    return [
        ((row, column), int(word) if _NUMBER.fullmatch(word) else word)
        for row, (_, words) in enumerate(lines)
        for column, word in enumerate(words)
    ]


def _variable_rows(target: Value) -> list[Row]:
    keyed = target.elements if isinstance(target, Array) else {}
    variables = as_list(target)
    if not variables or not all(isinstance(variable, t.Variable) for variable in variables):
        raise Fault("only an array or a list of variables can match a picture")
    if not keyed or not all(key and isinstance(key[-1], int) for key in keyed):
        return [dict(enumerate(variables))]
    rows: dict[tuple[t.Scalar, ...], Row] = {}
    columns = {key: column for key in keyed if isinstance(column := key[-1], int)}
    first = min(columns.values())
    for key, variable in keyed.items():
        rows.setdefault(key[:-1], {})[columns[key] - first] = variable
    return list(rows.values())


def _clues(rows: list[Row], text: str) -> Iterator[t.Operand]:
    lines = [(number, line) for number, line in picture_rows(text) if not _RULER.fullmatch(line)]
    if len(lines) == 1 or len(rows) == 1:  # all on one line, or one list drawn on several
        rows = [dict(enumerate(variable for row in rows for variable in row.values()))]
        lines = [(lines[0][0] if lines else 0, " ".join(line for _, line in lines))]
    if len(lines) != len(rows):
        raise Fault(f"the picture has {len(lines)} rows, but the array has {len(rows)}")
    width = 1 + max(max(row) for row in rows)
    for row, (number, line) in zip(rows, lines):
        for variable, mark in _paired(row, width, line, number):
            if mark not in _OPEN:
                yield t.Compare("==", variable, _value(variable, mark, number))


def _paired(row: Row, width: int, line: str, number: int) -> list[tuple[t.Variable, str]]:
    """Marks are words if there is one for each cell, and otherwise single characters."""
    words = re.findall(r"[^\s|,]+", line)
    for marks in (words, list("".join(words))):
        if len(marks) == len(row):
            return list(zip(row.values(), marks))
        if max(row) < len(marks) <= width and all(
            mark in (*_OPEN, "#") for column, mark in enumerate(marks) if column not in row
        ):
            return [(variable, marks[column]) for column, variable in row.items()]
    raise PictureError(f"this row should have one mark for each of its {len(row)} cells", number)


def _value(variable: t.Variable, mark: str, number: int) -> t.Scalar:
    if variable.kind == "text" and mark in variable.domain:
        return mark
    if variable.kind in ("text", "cell") or not _NUMBER.fullmatch(mark):
        raise PictureError(f"{mark!r} is not a value of {variable.name}, nor `.`", number)
    if int(mark) == 0 and 0 not in variable.domain:
        raise PictureError(f"{variable.name} cannot be 0: write `.` for an open cell", number)
    return int(mark)
