"""Writes clues as a spec that calls a library. Each genre's function gives its statements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from string import ascii_letters
from textwrap import indent, wrap

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span
from puzzlec.basics.words import printable
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.language import INDENT
from puzzlec.grammar.formatting.printer import statement_text

Cell = tuple[int, int]
Grid = list[list[str]]  # a mark for each cell, by rows
Shape = frozenset[Cell]

BLANK = "."
UNKNOWN = "?"
_LINE_LENGTH = 96


def spec_text(
    title: str, library: str, statements: Iterable[str], notes: Iterable[str] = ()
) -> str:
    nowhere = Span(Source("", ""), 0, 0)
    lines = [f"# {printable(note)}" for note in notes]
    lines += [statement_text(syntax.Title(nowhere, printable(title))), f"import {library}"]
    return "".join(f"{line}\n" for line in [*lines, *statements])


def pictured(macro: str, *grids: Grid) -> list[str]:
    """For a genre that takes only pictures."""
    return [_call(macro, *map(_picture, grids))]


def labelled(rooms: Sequence[Sequence[int]]) -> Grid:
    """Letters for rooms that are numbered from 0. All labels are of one length."""
    count = max(map(max, rooms)) + 1
    length = 1
    while len(ascii_letters) ** length < count:
        length += 1
    labels = ["".join(letters) for letters in product(ascii_letters, repeat=length)]
    return [[labels[room] for room in row] for row in rooms]


def star_battle(rooms: Grid, stars: int) -> list[str]:
    return [_call("star_battle", _picture(rooms), str(stars))]


def nonogram(row_runs: Sequence[Sequence[int]], column_runs: Sequence[Sequence[int]]) -> list[str]:
    return [
        f"let row_runs = {_list(map(_numbers, row_runs))}",
        f"let column_runs = {_list(map(_numbers, column_runs))}",
        "nonogram(row_runs, column_runs)",
    ]


def skyscrapers(sides: Sequence[Sequence[str]], heights: Grid) -> list[str]:
    """The sides' marks are those of the top, the bottom, the left and the right."""
    lines = []
    for name, marks in zip(("top", "bottom", "left", "right"), sides):
        lines.append(f"let {name} = {_numbers(None if m == BLANK else int(m) for m in marks)}")
    lines.append("skyscrapers(top, bottom, left, right)")
    if any(mark != BLANK for row in heights for mark in row):
        lines += pictured("heights", heights)
    return lines


def sudoku(block_height: int, block_width: int, givens: Grid) -> list[str]:
    return [f"sudoku({block_height}, {block_width})", *pictured("givens", givens)]


def kakuro(white: Shape, across: Mapping[Cell, int], down: Mapping[Cell, int]) -> list[str]:
    """Each known total is under its run's first cell."""
    lines = [f"let white = {_drawing(white)}"]
    givens = []
    for name, totals, (rise, run) in ("across", across, (0, 1)), ("down", down, (1, 0)):
        listed = []
        for row, column in sorted(white):
            if (row - rise, column - run) in white:
                continue
            total = totals.get((row, column))
            if (row + rise, column + run) in white:
                listed.append(total)
            elif total is not None:  # the library has no totals for runs of one cell
                givens.append(f"digit[{row}, {column}] == {total}")
        lines.append(f"let {name} = {_numbers(listed)}")
    return [*lines, "kakuro(white, across, down)", *givens]


def statue_park(circles: Grid, bank: Iterable[str]) -> list[str]:
    return [*bank, *pictured("statue_park", circles)]


def pieces(copies: Mapping[Shape, int]) -> list[str]:
    lines = []
    for number, (shape, count) in enumerate(copies.items(), 1):
        line = f'piece P{number} = "{"/".join(_drawn_rows(shape))}"'
        lines.append(line if count == 1 else f"{line} copies {count}")
    return lines


def _call(macro: str, *arguments: str) -> str:
    return f"{macro}({', '.join(arguments)})"


def _numbers(values: Iterable[int | None]) -> str:
    return _list(f'"{UNKNOWN}"' if value is None else str(value) for value in values)


def _list(items: Iterable[str]) -> str:
    """On one line if it is short. No line ends inside an item."""
    glue = "\0"
    text = ", ".join(" ".join(item.split()).replace(" ", glue) for item in items)
    lines = wrap(text, _LINE_LENGTH, break_long_words=False)
    listed = f"[{text}]" if len(text) < _LINE_LENGTH - 20 else f"[{_block(lines)}]"
    return listed.replace(glue, " ")


def _picture(grid: Grid) -> str:
    width = max(len(mark) for row in grid for mark in row)
    if width > 1 and len(grid[0]) == 1:
        # With no space in any row, `marks` would take each character for a cell.
        raise error(
            "a board of one column cannot have a mark of several characters",
            help="turn the board in the site's editor, so that it is one row",
        )
    rows = (" ".join(mark.rjust(width) for mark in row) for row in grid)
    return f'"""{_block(rows)}"""'


def _drawing(shape: Shape) -> str:
    return f'"""{_block(_drawn_rows(shape))}"""'


def _drawn_rows(shape: Shape) -> list[str]:
    rows = range(max(row for row, _ in shape) + 1)
    columns = range(max(column for _, column in shape) + 1)
    return ["".join("#" if (r, c) in shape else BLANK for c in columns) for r in rows]


def _block(lines: Iterable[str]) -> str:
    return "\n" + indent("\n".join(lines), INDENT) + "\n"
