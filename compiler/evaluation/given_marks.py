"""What each mark and line in a picture of givens means, for the variables that it is about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.values import NUMERAL
from puzzlec.compiler.space.picture_text import PictureError

_OPEN_UNLESS_VALUES = ("_", "?", "0", "-", "·")
_BOX_DRAWING = "\u2500-\u257f"
_WORD = re.compile(rf"[^\s|!,;\[\]{{}}{_BOX_DRAWING}]+")
_PLAIN_WORD = re.compile(r"[^\s|,]+")
_RULER = re.compile(rf"[-+|=\s{_BOX_DRAWING}]*")
_RULER_WITH_CORNERS = re.compile(r"(?=.*(?:---|===|:-))[-+|=\s*.':!]*")
_MISTAKEN_FOR_OPEN = "xXoO"


class GivenMarks:
    def __init__(self, variables: Sequence[t.Variable]) -> None:
        self._cells = len(variables)
        domains = {id(variable.domain): variable for variable in variables}.values()
        self._numbers = [own.domain for own in domains if own.kind in ("number", "bool")]
        self._strings = {str(v) for own in domains if own.kind == "text" for v in own.domain}
        self._open = {".", *(mark for mark in _OPEN_UNLESS_VALUES if not self.is_value(mark))}
        # Brackets and the like separate marks, unless values are written with them.
        self._word = _WORD if all(map(_WORD.fullmatch, self._strings)) else _PLAIN_WORD

    def is_value(self, mark: str) -> bool:
        if NUMERAL.fullmatch(mark) and any(int(mark) in domain for domain in self._numbers):
            return True
        return mark in self._strings

    def is_open(self, mark: str) -> bool:
        return mark in self._open

    def is_mark(self, mark: str) -> bool:
        return self.is_open(mark) or self.is_value(mark)

    def words(self, line: str) -> list[str]:
        return self._word.findall(line)

    def characters(self, line: str) -> list[str] | None:
        """None if that would cut up values, as in `10 . .` or `-1.`."""
        words = self.words(line)
        if len(set(map(len, words))) > 1 and all(map(self.is_mark, words)):
            return None
        if any(map(self.is_value, re.findall("-[0-9]", line))):
            return None
        return list("".join(words))

    def is_ruler(self, line: str) -> bool:
        if not self.words(line):
            return True
        return bool(_RULER.fullmatch(line) or _RULER_WITH_CORNERS.fullmatch(line))

    def is_caption(self, line: str) -> bool:
        """A title, a comment or column headings: it has letters that no mark has."""
        words = self.words(line)
        if any(len(word) >= self._cells and all(map(self.is_mark, word)) for word in words):
            return False  # a whole puzzle with a remark beside it
        strange = {c for word in words if not self.is_value(word.strip('"')) for c in word}
        letters = {c for c in strange if c.isalpha() and not self.is_value(c)}
        return line.startswith("```") or bool(letters.difference(_MISTAKEN_FOR_OPEN))

    def value(self, variable: t.Variable, mark: str, line: int) -> t.Scalar:
        if variable.kind == "text" and mark in variable.domain:
            return mark
        is_number = variable.kind in ("number", "bool") and NUMERAL.fullmatch(mark)
        # A 0 that only other cells can hold may have been meant as open.
        if is_number and self.is_value(mark) and (int(mark) != 0 or 0 in variable.domain):
            return int(mark)
        message = f"{mark[:40]!r} is not a value of {variable.name}"
        raise PictureError(message, line, "write one of its values, or `.` for an open cell")
