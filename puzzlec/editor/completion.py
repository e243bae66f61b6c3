"""Completion. The context comes from the text before the cursor, which seldom parses."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Literal

from puzzlec.basics.source import Source
from puzzlec.compiler.constraints.touches import EDGES
from puzzlec.compiler.evaluation import builtins
from puzzlec.compiler.evaluation.elaboration import SETTINGS
from puzzlec.compiler.evaluation.program import LIBRARIES
from puzzlec.compiler.space.grids import GRIDS
from puzzlec.editor.draft import Draft
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords
from puzzlec.grammar.reading import is_yaml

Kind = Literal["Keyword", "Function", "Constant", "Variable", "Module", "EnumMember", "Property"]
Offers = dict[str, Kind]

KEYWORDS = (
    keywords.RESERVED
    | keywords.STATEMENT_WORDS
    | keywords.RELATIONS
    | keywords.MODIFIERS
    | {"hidden", "at", "matches", "only", "to", "outer", "another", "mirrors", "corners", "meet"}
    | {"solution", "symmetric", "under", "solutions", "distinct", "solvable", "optimum"}
    | {"by", "interchangeable", "suffix"}
)

_PARTIAL_WORD = re.compile(r"(?:one-)?[\w']*$")
_STRING = re.compile(r'"[^"]*"')
_LOOP_TARGETS = re.compile(r"\bfor\b([\w\s,()]+?)\bin\b|\bdef\s+\w+\(([^)]*)")
_AFTER_PIECE_WORD = re.compile(r"\b(adjacent( only)? to|near only|except) (?:[\w']+ ?, ?)*$")


def completions(source: Source, offset: int) -> tuple[int, Offers]:
    """Where the word being typed starts, and what could stand there."""
    text = source.text
    line_start = text.rfind("\n", 0, offset) + 1
    partial = _PARTIAL_WORD.search(text, max(line_start, offset - 100), offset)
    start = partial.start() if partial else offset
    before = text[line_start:start]
    in_picture = text.count('"""', 0, start) % 2
    if in_picture or "#" in _STRING.sub("", before):
        return start, {}
    if is_yaml(source) and not before:
        schema = json.loads(
            files("puzzlec.grammar.yaml").joinpath("puzzle.schema.json").read_bytes()
        )
        return start, _all(schema["properties"], "Property")
    words = re.sub(r"\s+", " ", before).lstrip()
    return start, _fixed_choices(words) or _names(Draft(source), offset, words)


def _all(words: Iterable[str], kind: Kind) -> Offers:
    return dict.fromkeys(words, kind)


def _fixed_choices(before: str) -> Offers | None:
    opening = before.rstrip(": ")
    if opening in SETTINGS:
        return _all(SETTINGS[opening], "Constant")
    if opening == "import":
        return _all(sorted(path.stem for path in LIBRARIES.glob("*.puzzle")), "Module")
    if before.endswith("touches "):
        return _all(EDGES, "Constant")
    if before.endswith("symmetric under "):
        return _all((name for grid in GRIDS.values() for name in grid.named_turns), "Constant")
    if re.fullmatch(r"expect(:? \{?| \d+ )", before):
        if ":" in before:
            return _all(["solutions", "distinct", "solvable", "optimum"], "Property")
        counts = before != "expect "
        return _all(["solutions", "distinct"] if counts else ["solvable", "optimum"], "Keyword")
    return None


def _names(draft: Draft, offset: int, before: str) -> Offers:
    program = draft.program
    pieces = {p.name.partition("[")[0] for p in draft.puzzle.pieces} if draft.puzzle else set()
    own: Offers = {}
    for name in draft.declared:
        found = program.definitions.get(name) or program.exported(name)
        is_macro = isinstance(found, syntax.Macro)
        own[name] = "EnumMember" if name in pieces else "Function" if is_macro else "Variable"
    # The unfinished line is not in the draft, so its own loop variables are read from the text.
    typed = re.findall(r"\w+", " ".join(map(" ".join, _LOOP_TARGETS.findall(before))))
    own |= _all([*draft.locals_at(offset), *typed], "Variable")
    if _AFTER_PIECE_WORD.search(before[-200:]):
        return own | _all(["another"], "Keyword")
    return (
        _all(builtins.VALUES, "Constant")
        | _all(sorted(KEYWORDS), "Keyword")
        | _all(builtins.functions(), "Function")
        | own
    )
