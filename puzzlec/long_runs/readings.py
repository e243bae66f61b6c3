"""Tells whether release 0.1 may have read a spec differently. The changelog lists the ways."""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise

from puzzlec.basics.source import Source, Span
from puzzlec.compiler.constraints.select import Select
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.terms import Variable, terms_below
from puzzlec.grammar.language.tokens import scan

_SPACES_IN_A_PICTURE = re.compile(r"[#*] +[#*./] |[./] +[#*]")
_SELF_LOOP = re.compile(r"(?m)^\s*e\s+(\d+)\s+\1\b")
_READS_CLUES = re.compile(r"\b(marks|matches|givens|hints|cages|sliding_tiles)\b")
_MARK_OR_SEPARATOR = re.compile(r"[/,;\t_?]")


def may_have_changed_meaning(definition: Definition) -> bool:
    texts = [source.text for source in definition.sources]
    return (
        any(_SPACES_IN_A_PICTURE.search(text) or _SELF_LOOP.search(text) for text in texts)
        or _has_doubtful_clues(definition, texts)
        or _may_move_anew(definition, texts)
        or _may_index_out_of_range(definition)
    )


def _has_doubtful_clues(definition: Definition, texts: list[str]) -> bool:
    if not any(map(_READS_CLUES.search, texts)):
        return False
    pictures = (picture for source in definition.sources for picture in _possible_pictures(source))
    return any(map(_MARK_OR_SEPARATOR.search, pictures))


def _possible_pictures(source: Source) -> list[str]:
    if not source.name.endswith(".puzzle"):
        return [source.text]
    tokens = scan(source.text, partial(Span, source))
    strings = [own for before, own in pairwise(tokens) if before.text != "puzzle"]  # not the title
    return [token.text for token in strings if token.kind == "text"]


def _may_move_anew(definition: Definition, texts: list[str]) -> bool:
    """Whether an array that moves with cells or points may be declared with several indices."""
    moving = {
        variable.array
        for variable in definition.variables
        if any(isinstance(part, tuple) for part in variable.index)
    }
    patterns = [rf"\b{re.escape(array)}\[[^]\n]*,[^\n]*(\] +in\b|\]:)" for array in moving]
    return any(re.search(pattern, text) for pattern in patterns for text in texts)


def _may_index_out_of_range(definition: Definition) -> bool:
    roots = [rule.condition for rule in definition.rules]
    if definition.objective:
        roots.append(definition.objective.value)
    terms = terms_below(roots, set())
    return any(isinstance(term, Select) and not _always_names_a_case(term) for term in terms)


def _always_names_a_case(select: Select) -> bool:
    if select.index.kind == "bool":
        return False in select.cases and True in select.cases
    return isinstance(select.index, Variable) and all(
        value in select.cases for value in select.index.domain
    )
