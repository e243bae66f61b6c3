"""`digit matches PICTURE`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.logic import conjunction
from puzzlec.compiler.evaluation.given_marks import GivenMarks
from puzzlec.compiler.evaluation.picture_strings import is_sheet_file, reading_picture
from puzzlec.compiler.evaluation.values import Array, Fault, Value, as_list, expected
from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet, read_rows

VariableRow = dict[int, t.Variable]  # by column
Given = tuple[t.Variable, str, int]  # with its mark, and the line of that mark


def matches(target: Value, text: Value) -> t.Operand:
    if not isinstance(text, str):
        raise expected("a picture of clues", text)
    array = _variable_rows(target)
    marks = GivenMarks([variable for row in array for variable in row.values()])
    with reading_picture(text):
        return conjunction(
            [
                Compare("==", variable, marks.value(variable, mark, line))
                for variable, mark, line in _Fitting(array, marks).givens(text)
                if not marks.is_open(mark)
            ]
        )


def _variable_rows(target: Value) -> list[VariableRow]:
    keyed = target.elements if isinstance(target, Array) else {}
    variables = as_list(target)
    if not variables or not all(isinstance(variable, t.Variable) for variable in variables):
        raise Fault("only an array or a list of variables can match a picture")
    if not keyed or not all(key and isinstance(key[-1], int) for key in keyed):
        return [dict(enumerate(variables))]
    rows: dict[tuple[t.Scalar, ...], VariableRow] = {}
    columns = {key: column for key in keyed if isinstance(column := key[-1], int)}
    first = min(columns.values())
    for key, variable in keyed.items():
        rows.setdefault(key[:-1], {})[columns[key] - first] = variable
    return list(rows.values())


class _Fitting:
    """Lays a picture over an array, whose size settles what is a row, a mark or a margin."""

    def __init__(self, array: list[VariableRow], marks: GivenMarks) -> None:
        self.array = array
        self.marks = marks
        self.width = 1 + max(max(row) for row in array)

    def givens(self, text: str) -> list[Given]:
        options = {"is_sheet_file": is_sheet_file(text)}
        options["slash_ends_row"] = not self.marks.is_value("/")
        rows = read_rows(text, is_caption=self.marks.is_caption, **options)
        try:
            return self._of_rows(rows, is_sheet_file(text))
        except PictureError:
            # A row with a wrong mark looks like a caption, and the mark is the fault to report.
            whole = read_rows(text, is_caption=lambda line: False, **options)
            if len(self._without_rulers(whole)) == len(self.array):
                return self._of_rows(whole, is_sheet_file(text))
            raise

    def _of_rows(self, rows: Sequence[Row], is_file: bool) -> list[Given]:
        rows = [row for row in rows if not row.is_blank]
        if is_sheet(rows):
            if is_file or _has_open_fields(rows):
                return self._of_lines(self._without_margins(rows))
            rows = [Row(row.line, " ".join(row.fields)) for row in rows]
        try:
            return self._of_lines(self._without_rulers(rows))
        except PictureError:
            with_dashes = self._with_rows_of_dashes(rows)
            if len(self.array) not in (1, len(with_dashes)):
                raise
            return self._of_lines(with_dashes)

    def _without_rulers(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if not self.marks.is_ruler(row.text)]

    def _with_rows_of_dashes(self, rows: Sequence[Row]) -> list[Row]:
        """Where `-` is a mark, a row of nothing else looks like a ruler."""
        marks, drawn = self.marks, self._without_rulers(rows)
        if not marks.is_value("-") and any("." in row.text for row in drawn):
            return drawn
        lengths = {len("".join(marks.words(row.text))) for row in drawn} | {self.width}

        def could_be_row(row: Row) -> bool:
            characters = "".join(marks.words(row.text))
            return len(characters) in lengths and all(map(marks.is_mark, characters))

        return [row for row in rows if not marks.is_ruler(row.text) or could_be_row(row)]

    def _without_margins(self, rows: Sequence[Row]) -> list[Row]:
        """A sheet's empty outer rows and columns go only if exactly the array is left."""
        for row in rows:
            if len(row.fields) != len(rows[0].fields):
                message = f"this row has {len(row.fields)} fields, but the first has "
                help = "give every row as many fields, with an empty one for an open cell"
                raise PictureError(f"{message}{len(rows[0].fields)}", row.line, help)
        rows = rows[_filled_part([row.fields for row in rows], len(self.array))]
        columns = _filled_part(list(zip(*(row.fields for row in rows))), self.width)
        return [replace(row, fields=row.fields[columns]) for row in rows]

    def _of_lines(self, rows: Sequence[Row]) -> list[Given]:
        array = self.array
        if rows and 1 in (len(rows), len(array)):  # all on one line, or one list on several
            array = [dict(enumerate(variable for row in array for variable in row.values()))]
            fields = tuple(field for row in rows for field in row.fields)
            rows = [Row(rows[0].line, " ".join(row.text for row in rows), fields)]
        if len(rows) != len(array):
            message = f"the picture has {len(rows)} rows, but the array has {len(array)}"
            help = "give one puzzle, with a mark for each cell and no row or column numbers"
            raise PictureError(message, None, help)
        width = 1 + max(max(row) for row in array)
        return [given for pair in zip(array, rows) for given in self._of_row(*pair, width)]

    def _of_row(self, variables: VariableRow, row: Row, width: int) -> list[Given]:
        """Marks are words if there is one for each cell, and otherwise single characters."""
        readings = [[field or "." for field in row.fields]]
        if not row.fields:
            readings = [self.marks.words(row.text), self.marks.characters(row.text) or []]
        for marks in readings:
            if len(marks) == len(variables):
                return [(own, mark, row.line) for own, mark in zip(variables.values(), marks)]
            spare = [mark for column, mark in enumerate(marks) if column not in variables]
            only_gaps = all(mark == "#" or self.marks.is_open(mark) for mark in spare)
            if max(variables) < len(marks) <= width and only_gaps:
                return [(own, marks[column], row.line) for column, own in variables.items()]
        message = f"this row should have one mark for each of its {len(variables)} cells"
        raise PictureError(message, row.line, "write `.` for an open cell, and leave out labels")


def _has_open_fields(rows: Sequence[Row]) -> bool:
    """A comma that only ends a line, as in a program's list of rows, opens no field."""
    if any("" in row.fields[:-1] for row in rows):
        return True
    is_even = len({len(row.fields) for row in rows}) == 1
    return is_even and len({bool(row.fields[-1]) for row in rows}) == 2


def _filled_part(lines: Sequence[Sequence[str]], wanted: int) -> slice:
    """The rows or columns from the first to the last that has a mark, if there are so many."""
    filled = [place for place, line in enumerate(lines) if any(line)]
    if filled and filled[-1] + 1 - filled[0] == wanted and not _is_numbering(lines[filled[0]]):
        return slice(filled[0], filled[-1] + 1)
    return slice(None)


def _is_numbering(line: Sequence[str]) -> bool:
    labels = [field for field in line if field]
    countings = ([str(first + n) for n in range(len(labels))] for first in (0, 1))
    return len(labels) > 2 and labels in countings
