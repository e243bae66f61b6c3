"""One difference between two specs, and how it is reported."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import indent
from typing import Any, NamedTuple

from puzzlec.basics.source import Span

_BESIDE_MEANING = ("title", "params", "expectations")


@dataclass(frozen=True)
class Change:
    section: str
    name: str
    old: str | None  # None if it was added
    new: str | None  # None if it was removed
    detail: str = ""  # lines to show below it
    data: Mapping[str, Any] = field(default_factory=dict)  # the detail in full, for JSON

    @property
    def alters_meaning(self) -> bool:
        return self.section not in _BESIDE_MEANING

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    def as_json(self) -> dict[str, Any]:
        own = {"section": self.section, "change": self.kind, "name": self.name}
        return {**own, "old": self.old, "new": self.new, **self.data}

    def __str__(self) -> str:
        sign = {"added": "+", "removed": "-", "changed": "~"}[self.kind]
        label = "" if self.name == self.section else f"{self.name}: "
        texts = dict.fromkeys(text for text in (self.old, self.new) if text is not None)
        head = f"{sign} {label}{' -> '.join(texts)}"
        return "\n".join([head, indent(self.detail, "    ")]) if self.detail else head


class Entry(NamedTuple):
    key: Hashable  # what is compared
    text: str  # what is shown


def compared(section: str, old: Mapping[str, Entry], new: Mapping[str, Entry]) -> list[Change]:
    pairs = ((name, old.get(name), new.get(name)) for name in {**old, **new})
    return [
        Change(section, name, a.text if a else None, b.text if b else None)
        for name, a, b in pairs
        if not (a and b and a.key == b.key)
    ]


def wording(span: Span) -> str:
    text = " ".join(span.text.split())
    return text if len(text) <= 160 else text[:157] + "..."


def report(changes: Sequence[Change], params: Mapping[str, str]) -> Iterator[str]:
    if not any(change.alters_meaning for change in changes):
        # Two specs may agree at these values of their params and at no others.
        values = ", ".join(f"{name} = {value[:40]}" for name, value in params.items())
        yield f"No change in meaning{f' with {values}' * bool(values)}."
    for section, own in groupby(changes, lambda change: change.section):
        yield section
        yield from (indent(str(change), "  ") for change in own)
