"""A `.non` nonogram as a spec. Each keyword starts a line; `rows` and `columns` head their runs."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.genres import statements

_CREDITS = ("by", "copyright", "license", "catalogue")
_NEEDED = ("width", "height", "rows", "columns")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass
class _Entry:
    line: Span
    value: str
    lines_below: list[Span] = field(default_factory=list)  # up to the next keyword


def source_of_non_file(source: Source) -> Source:
    entries = _entries(source)
    for keyword in _NEEDED:
        if keyword not in entries:
            help = (
                "a .non file gives `width` and `height`, then `rows` and `columns` with their runs"
            )
            raise error(f"{source.name} has no `{keyword}` line", None, help)
    rows = _section(entries["rows"], _extent(entries["height"]))
    columns = _section(entries["columns"], _extent(entries["width"]))
    row_runs, column_runs = list(map(_runs, rows)), list(map(_runs, columns))
    blank = next((line for line in rows + columns if not line.text), None)
    if blank and sum(map(sum, row_runs)) != sum(map(sum, column_runs)):
        message = "a line of runs seems to be missing, as the rows and columns have unequal totals"
        raise error(message, blank, "add it, or write 0 if this line has no runs")
    title = entries["title"].value if "title" in entries else Path(source.name).stem
    notes = [f"{key}: {entries[key].value}" for key in _CREDITS if key in entries]
    text = statements.spec_text(
        title, "nonogram", statements.nonogram(row_runs, column_runs), notes
    )
    return Source(f"<{source.name} as a spec>", text)


def _entries(source: Source) -> dict[str, _Entry]:
    """By keyword. The format lets other keywords be added, so unknown ones are no error."""
    entries: dict[str, _Entry] = {}
    keyword = ""
    for found in re.finditer(r"(?m)^[ \t]*(.*)\n?", source.text):
        line = Span(source, found.start(1), found.start(1) + len(found[1].rstrip()))
        if not found[0] or line.text.startswith("#"):
            continue
        if line.text[:1].isalpha():
            keyword, *value = line.text.split(maxsplit=1)
            keyword = keyword.lower()
            if keyword in ("color", "colour"):
                raise _coloured(line)
            if keyword in _NEEDED and keyword in entries:
                raise error(f"`{keyword}` is given twice", line, "keep one puzzle in each file")
            entries[keyword] = _Entry(line, html.unescape("".join(value).strip('"')))
        elif keyword in ("rows", "columns"):
            entries[keyword].lines_below.append(line)
        elif line.text and keyword != "goal":
            raise error("this line has no keyword", line, "put runs under `rows` or `columns`")
    return entries


def _extent(entry: _Entry) -> int:
    if not _NUMBER.fullmatch(entry.value) or not int(entry.value):
        raise error("a size must be a positive whole number", entry.line, "write it as `width 10`")
    return int(entry.value)


def _section(entry: _Entry, count: int) -> list[Span]:
    """Blank lines only separate, unless they are needed as lines without runs."""
    lines = entry.lines_below
    written = [line for line in lines if line.text]
    if len(written) == count:
        return written
    if len(lines) >= count and not any(line.text for line in lines[count:]):
        return lines[:count]
    raise error(
        f"the size asks for {count} lines of runs here, but there are {len(written)}",
        entry.line,
        "give one line for each, with 0 where there are no runs",
    )


def _runs(line: Span) -> list[int]:
    words = line.text.replace(",", " ").split()
    if any(re.fullmatch(r"[0-9]+[A-Za-z]", word) for word in words):
        raise _coloured(line)
    if not all(map(_NUMBER.fullmatch, words)):
        raise error("these are not lengths of runs", line, "write them as in 3,1,2")
    runs = list(map(int, words))
    if 0 in runs and len(runs) > 1:
        raise error("a run cannot have length 0", line, "0 stands alone, for a line without runs")
    return [run for run in runs if run]


def _coloured(line: Span) -> PuzzleError:
    help = "only black and white ones are read; if it has just one colour, remove the colour's name"
    return error("coloured nonograms are not supported", line, help)
