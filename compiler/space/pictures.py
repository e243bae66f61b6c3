"""Shapes drawn in text."""

from __future__ import annotations

from puzzlec.compiler.space.grid import Grid, Phase, PictureForm
from puzzlec.compiler.space.picture_marks import in_usual_marks, sheet_as_text, without_spacing
from puzzlec.compiler.space.picture_text import PictureError, Row, is_sheet, read_rows
from puzzlec.compiler.space.vectors import Cell


def read_picture(text: str, grid: Grid, is_sheet_file: bool = False) -> list[list[Cell]]:
    """The flat cells of each layer."""
    form = grid.picture_form
    rows = read_rows(text, is_sheet_file=is_sheet_file)
    if is_sheet(rows):
        blank = next((row for row in rows if row.is_blank), None)
        if blank and not grid.has_layers:
            help = "remove it, or add `grid cube` if it starts a layer"
            raise PictureError("this sheet has a blank line", blank.line, help)
        rows = sheet_as_text(rows)
    rows = in_usual_marks(rows, "".join(form.marks) + form.scenery, form.advice)
    if form.may_be_spaced:
        rows = without_spacing(rows)
    layers: list[list[Row]] = [[]]
    for row in rows:
        if not row.is_blank:
            layers[-1].append(row)
        elif layers[-1]:
            layers.append([])
    return [_read_layer(layer, form) for layer in layers]


def _read_layer(rows: list[Row], form: PictureForm) -> list[Cell]:
    marks = [
        (y, x, form.marks[mark])
        for y, row in enumerate(rows)
        for x, mark in enumerate(row.text)
        if mark in form.marks
    ]
    down, right = _alignment(marks, form)
    for y, x, phase in marks:
        if phase not in (None, form.phase(y + down, x + right)):
            raise PictureError(f"this row is out of step: {form.advice}", rows[y].line)
    return [form.cell(y + down, x + right) for y, x, _ in marks]


def _alignment(marks: list[tuple[int, int, Phase | None]], form: PictureForm) -> tuple[int, int]:
    """The first mark with a phase of its own says where the grid lies under the text."""
    for y, x, phase in marks:
        for down, right in ((0, 0), (0, 1), (1, 0), (1, 1)):
            if phase is not None and form.phase(y + down, x + right) == phase:
                return down, right
    return 0, 0
