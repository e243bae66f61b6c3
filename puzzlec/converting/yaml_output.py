"""Writes statements as YAML or JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import yaml

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.converting.comments import Commented
from puzzlec.converting.pictures import redrawn
from puzzlec.converting.yaml_entries import OneLine, entries_for
from puzzlec.grammar.reading import spec_from_text

Sections = dict[str, list[tuple[Commented, Any]]]


def as_json(items: Sequence[Commented]) -> str:
    data: dict[str, Any] = {}
    for key, entries in _sections(items, _json).items():
        values = [value for _, value in entries]
        if isinstance(values[0], dict):
            data[key] = {name: own for value in values for name, own in value.items()}
        else:
            data[key] = [value[0] for value in values] if isinstance(values[0], list) else values[0]
    return _json(data) + "\n"


def as_yaml(items: Sequence[Commented]) -> str:
    parts = []
    for key, entries in _sections(items, _yaml).items():
        has_entries = isinstance(entries[0][1], dict | list)
        if has_entries:
            parts.append(f"{key}:")
        for item, value in entries:
            text = _yaml({key: value}).removesuffix("\n")
            if has_entries:
                text = text.partition("\n")[2]
            parts.append(item.around(text))
    return "".join(f"{part}\n" for part in _with_comments_indented(parts))


def _with_comments_indented(parts: list[str]) -> list[str]:
    lines = "\n".join(parts).split("\n")
    margin = ""
    for number in reversed(range(len(lines))):
        if lines[number].startswith("#"):
            lines[number] = margin + lines[number]
        else:
            margin = "  " * lines[number].startswith(" ")
    return lines


def _sections(items: Sequence[Commented], dump: Callable[[Any], str]) -> Sections:
    """Each statement goes under the first key from which it reads back unchanged."""
    sections: Sections = {}
    for item in items:
        for key, value in entries_for(item):
            earlier = [other for _, other in sections.get(key, ())]
            if not _is_taken(value, earlier) and _reads_back(item, dump({key: value})):
                sections.setdefault(key, []).append((item, value))
                break
        else:
            raise error("YAML cannot hold this statement", item.statement.span)
    for key in ("import", "interchangeable", "pieces"):  # one name needs no list
        if len(entries := sections.get(key, [])) == 1:
            item, (only,) = entries[0]
            if isinstance(only, str) and _reads_back(item, dump({key: only})):
                sections[key] = [(item, only)]
    return sections


def _is_taken(value: Any, earlier: list[Any]) -> bool:
    if isinstance(value, dict):
        return any(value.keys() == other.keys() for other in earlier)
    return bool(earlier) and not isinstance(value, list)


def _reads_back(item: Commented, text: str) -> bool:
    with suppress(PuzzleError):
        found = spec_from_text(text, yaml=True).statements
        return list(map(redrawn, found)) == [redrawn(item.statement)]
    return False


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2)


def _yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)  # a list is indented under its key

    def text(self, value: str) -> yaml.Node:
        return self.represent_scalar(self.DEFAULT_SCALAR_TAG, value, "|" if "\n" in value else None)

    def one_line(self, value: OneLine) -> yaml.Node:
        return self.represent_mapping(self.DEFAULT_MAPPING_TAG, value, flow_style=True)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(OneLine, _Dumper.one_line)
