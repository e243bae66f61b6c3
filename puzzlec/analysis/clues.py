"""A puzzle's rules, cut into the pieces that a setter would add or remove one at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from textwrap import shorten
from typing import TypeVar

from puzzlec.basics.source import Source, Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.logic import Junction
from puzzlec.compiler.definition import GIVEN, Definition, Rule
from puzzlec.compiler.evaluation.values import written
from puzzlec.compiler.lowering.rules import source_label

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Clue:
    span: Span
    detail: str
    rules: Sequence[Rule]


def listed(clues: Sequence[Clue]) -> Iterator[str]:
    """Each statement with its line, and under it which of its clues are meant."""
    details: dict[Span, list[str]] = defaultdict(list)
    for clue in clues:
        details[clue.span] += [clue.detail] if clue.detail else []
    for span, own in details.items():
        text = shorten(source_label(span).partition('"""')[0], 80, placeholder=" ...")
        yield f"  {span.source.name}:{span.line}: {text}"
        yield from (f"      {detail}" for detail in own)


def clues_of(definition: Definition) -> list[Clue]:
    """The setter's own come before the rules of a library."""
    namesakes: dict[tuple[Span, str], dict[object, list[Rule]]] = defaultdict(dict)
    for rule in sorted(definition.rules, key=lambda rule: rule.is_of_genre):
        for part in _parts(rule):
            # A detail is abridged, so rules that share one may well differ.
            identity = _given(part.condition) or part
            namesakes[part.span, part.detail].setdefault(identity, []).append(part)
    numbered = _numbering_givens(definition)
    return [
        Clue(numbered(span), _told_apart(detail, place, len(own)), rules)
        for (span, detail), own in namesakes.items()
        for place, rules in enumerate(own.values(), 1)
    ]


def _told_apart(detail: str, place: int, count: int) -> str:
    return detail if count == 1 else f"{detail} (number {place} of {count})".lstrip()


def _numbering_givens(definition: Definition) -> Callable[[Span], Span]:
    """A given text is compiled once for many puzzles, so its source cannot know its number."""
    numbers: dict[tuple[str, ...], int] = {}
    for number, text in enumerate(definition.givens, 1):
        numbers.setdefault(tuple(text.split()), number)

    @cache
    def renamed(source: Source) -> Source:
        number = source.name == GIVEN and numbers.get(tuple(source.text.split()))
        return replace(source, name=f"<given {number}>") if number else source

    return lambda span: replace(span, source=renamed(span.source))


def _parts(rule: Rule) -> Iterator[Rule]:
    """A picture of givens is one rule, but many clues."""
    whole = rule.condition
    parts = whole.operands if isinstance(whole, Junction) and whole.is_and else ()
    givens = list(filter(None, map(_given, parts)))
    if parts and len(givens) == len(parts):
        yield from (Rule(part, rule.span, given) for part, given in zip(parts, givens))
    elif whole is not True:
        yield rule


def _given(term: t.Operand) -> str | None:
    match term:
        case Compare("==", t.Variable() as variable, value) if not isinstance(value, t.Term):
            return f"{variable.name} = {written(value)}"
    return None


def minimal_conflict(items: Sequence[T], conflicts: Callable[[Sequence[T]], bool]) -> list[T]:
    """Junker's QuickXplain: given that all the items conflict, some of which none can be spared."""

    def needed(kept: list[T], candidates: Sequence[T], has_grown: bool) -> list[T]:
        if has_grown and conflicts(kept):
            return []
        if len(candidates) <= 1:
            return list(candidates)
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        later = needed([*kept, *first], second, True)
        return needed([*kept, *later], first, bool(later)) + later

    return needed([], items, True)
