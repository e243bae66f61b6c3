"""What survives a syntax error, so that the other statements can still be checked."""

from __future__ import annotations

import re
from collections.abc import Iterable

from puzzlec.basics.diagnostics import Diagnostic, PuzzleError
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords

# What a faulty statement may have provided, besides the names in it.
GRID, REGION, PIECES, ANY_NAME = "<grid>", "<region>", "<pieces>", "<any name>"
ANYTHING = frozenset({REGION, PIECES, ANY_NAME})

_PROVIDES = {
    "grid": {GRID},
    "region": {REGION},
    "pieces": {PIECES},
    "piece": {PIECES},
    "import": ANYTHING,
}
_OPENING = re.compile(r"(?m)(?:^|[:{])[ \t-]*+(?:hidden[ \t]++(?=var\b))?(\w++)[ \t]*+(\w++'*)?")


class PartlyRead(PuzzleError):
    """`spec` holds the sound statements, and `lost` what the others may have provided."""

    def __init__(
        self, diagnostics: Iterable[Diagnostic], spec: syntax.Spec, lost: Iterable[str]
    ) -> None:
        super().__init__(*diagnostics)
        self.spec, self.lost = spec, frozenset(lost)

    def __reduce__(self) -> tuple[type[PartlyRead], tuple[object, ...]]:
        return PartlyRead, (self.diagnostics, self.spec, self.lost)


def provided_by(text: str) -> set[str]:
    """Errs on the generous side: a hidden error shows next time, but a false one misleads."""
    from difflib import get_close_matches

    if text.count('"""') % 2 or text.count("'''") % 2:  # the rest of the file went with it
        return {GRID, *ANYTHING}
    provided: set[str] = set()
    for first, second in set(_OPENING.findall(text)):
        meant = "".join(get_close_matches(first[:20].lower(), keywords.STATEMENT_WORDS, n=1))
        provided |= _PROVIDES.get(meant, set())
        if meant in keywords.DECLARATIONS or first not in keywords.STATEMENT_WORDS:
            provided.add(second or first)  # `int n = 3` and `n = 3` were meant to declare too
        if meant in keywords.DECLARATIONS and re.search(r"\bfor\b.*:", text[:1000]):
            provided |= {ANY_NAME} if meant == "var" else set()  # the name may come from data
    return provided - keywords.STATEMENT_WORDS
