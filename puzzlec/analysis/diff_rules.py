"""Compares two puzzles' rules as sets of conditions, and reports them by statement."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from puzzlec.analysis.diff_changes import Change, wording
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.logic import conjuncts
from puzzlec.compiler.definition import Rule
from puzzlec.compiler.evaluation.values import written
from puzzlec.compiler.term_keys import TermKeys

_LISTED = 5


@dataclass
class _Statement:
    span: Span
    conditions: dict[Hashable, str] = field(default_factory=dict)  # by key, which one it is


def rule_changes(old: Sequence[Rule], new: Sequence[Rule], keys: TermKeys) -> Iterator[Change]:
    before, after = _statements(old, keys), _statements(new, keys)
    had, has = ({key for s in side for key in s.conditions} for side in (before, after))
    # A statement was edited if a new one has the same words, or some of the same conditions.
    heirs: dict[Hashable, list[_Statement]] = defaultdict(list)
    for statement in reversed(after):
        for trait in (wording(statement.span), *statement.conditions):
            heirs[trait].append(statement)
    paired: set[Span] = set()
    for statement in before:
        if lost := [label for key, label in statement.conditions.items() if key not in has]:
            traits = (wording(statement.span), *statement.conditions)
            free = (s for trait in traits for s in heirs[trait] if s.span not in paired)
            heir = next(free, None)
            paired.update([heir.span] if heir else [])
            gained = [v for k, v in heir.conditions.items() if k not in had] if heir else []
            yield _change(statement, heir, lost, gained)
    for statement in after:
        gained = [label for key, label in statement.conditions.items() if key not in had]
        if gained and statement.span not in paired:
            yield _change(None, statement, [], gained)


def _statements(rules: Sequence[Rule], keys: TermKeys) -> list[_Statement]:
    found: dict[Span, _Statement] = {}
    for rule in rules:
        statement = found.setdefault(rule.span, _Statement(rule.span))
        for part in conjuncts(rule.condition):
            statement.conditions[keys.key(part)] = _clue(part) or rule.detail
    return list(found.values())


def _clue(condition: t.Operand) -> str | None:
    match condition:
        case Compare(sign, t.Variable(name=name), value) if not isinstance(value, t.Term):
            return f"{name} {sign} {written(value)}"
    return None


def _change(
    old: _Statement | None, new: _Statement | None, lost: list[str], gained: list[str]
) -> Change:
    was, now = (wording(side.span) if side else None for side in (old, new))
    lines = []
    for sign, side, labels in (("-", old, lost), ("+", new, gained)):
        if side and ((old and new) or len(labels) < len(side.conditions)):
            named = [label for label in dict.fromkeys(labels) if label]
            lines += [f"{sign} {label}" for label in named[:_LISTED]]
            lines += [f"{sign} and {len(named) - _LISTED} more"] * (len(named) > _LISTED)
    if was == now and not lines:
        lines = ["what it refers to has changed"]
    shown = new or old
    assert shown
    places = {"old": old, "new": new}
    data: dict[str, object] = {"conditions_removed": len(lost), "conditions_added": len(gained)}
    data |= {f"{word}_place": str(side.span) for word, side in places.items() if side}
    name = f"{shown.span.source.name}:{shown.span.line}"
    return Change("rules", name, was, now, "\n".join(lines), data)
