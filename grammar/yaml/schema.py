"""Checks YAML nodes against puzzle.schema.json, and words what it finds."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft7Validator, ValidationError

from puzzlec.basics.diagnostics import Diagnostic, suggestion
from puzzlec.basics.faults import Faults
from puzzlec.basics.source import Source
from puzzlec.grammar.language.tokens import LONGEST_NUMBER, quoted
from puzzlec.grammar.yaml.document import (
    QUOTE_FIX,
    cut_at_comma,
    is_cut_at_comma,
    is_plain,
    span_of,
)

SCHEMA = Path(__file__).with_name("puzzle.schema.json")

_INTEGER = re.compile(rf"0|-?[1-9][0-9]{{0,{LONGEST_NUMBER - 1}}}")
_TYPE_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "boolean": "`true` or `false`",
    "array": "a list",
    "object": "a mapping of `key: value`",
}
_REPEAT_FIX = "merge the two, or remove one"
_OTHER_WORDS = {"rules": "constraints", "title": "puzzle", "vars": "variables", "board": "region"}


def schema_faults(root: yaml.Node, source: Source) -> Faults:
    """Raises those that leave the document's structure in doubt."""
    faults = Faults()
    data = _as_data(root, source, faults)
    if not all(fault.help == _REPEAT_FIX for fault in faults.in_order()):
        faults.raise_any()
    for fault in _validator().iter_errors(data):
        for diagnostic in _explain(fault, root, source):
            faults.add(diagnostic)
    if not isinstance(root, yaml.MappingNode):
        faults.raise_any()
    return faults


def scalar_data(node: yaml.Node) -> str | int | bool | None:
    """Only what JSON would also read as a number or a Boolean becomes one."""
    text: str = node.value
    if not is_plain(node):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return {"": None, "true": True, "false": False}.get(text, text)


@cache
def _validator() -> Draft7Validator:
    return Draft7Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))


def _as_data(node: yaml.Node, source: Source, faults: Faults) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return scalar_data(node)
    if isinstance(node, yaml.SequenceNode):
        return [_as_data(item, source, faults) for item in node.value]
    assert isinstance(node, yaml.MappingNode)
    data = {}
    for key, value in node.value:
        if node.flow_style and (cut := next(filter(is_cut_at_comma, (key, value)), None)):
            faults.add(*cut_at_comma(cut, source).diagnostics)
        elif not isinstance(key, yaml.ScalarNode):
            faults.add(Diagnostic("a key must be text", span_of(key, source), QUOTE_FIX))
        elif key.value in data:
            message = f"the key {quoted(key.value)} is given twice"
            faults.add(Diagnostic(message, span_of(key, source), _REPEAT_FIX))
        else:
            data[key.value] = _as_data(value, source, faults)
    return data


def _explain(fault: ValidationError, root: yaml.Node, source: Source) -> Iterator[Diagnostic]:
    node, label, what = root, root, "a spec"
    for step in fault.absolute_path:
        if isinstance(step, int):
            node = label = node.value[step]
            what = f"an item of {what}"
        else:
            label, node = next(pair for pair in node.value if pair[0].value == step)
            what = quoted(step)
    span = span_of(node, source)
    schema: Any = fault.schema
    if fault.validator == "additionalProperties":
        for key, _ in node.value:
            if key.value not in schema["properties"]:
                fix = _fix_for_key(key.value, list(schema["properties"]))
                yield Diagnostic(f"unknown key {quoted(key.value)}", span_of(key, source), fix)
    elif fault.instance is None:
        yield _missing_value(what, label, source)
    elif fault.validator == "type":
        kinds = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        if "string" in kinds:  # the other scalars are there for editors, which convert more
            kinds = [kind for kind in kinds if kind in ("string", "array", "object")]
        wanted = " or ".join(_TYPE_WORDS[kind] for kind in kinds)
        yield Diagnostic(f"{what} must be {wanted}", span, schema.get("description"))
    elif fault.validator == "enum":
        choices = ", ".join(f"`{choice}`" for choice in schema["enum"])
        nearest = suggestion(str(fault.instance), schema["enum"])
        yield Diagnostic(f"{what} must be one of {choices}", span, nearest)
    else:
        assert fault.validator == "minimum"
        yield Diagnostic(f"{what} cannot be less than {schema['minimum']}", span)


def _missing_value(what: str, label: yaml.Node, source: Source) -> Diagnostic:
    span = span_of(label, source)
    fix = None
    if re.compile(r":?\s*#").match(source.text, span.end):
        fix = "YAML takes `#` for a comment: write a picture after `|`, or put each row in quotes"
    elif ":" in label.value:
        fix = "put a space after the `:`"
    return Diagnostic(f"{what} has no value", span, fix)


def _fix_for_key(key: str, known: list[str]) -> str:
    if ":" in key:
        return "put a space after the `:`"
    if _OTHER_WORDS.get(key) in known:
        return f"did you mean `{_OTHER_WORDS[key]}`?"
    listed = ", ".join(name for name in known if name != "$schema")
    return suggestion(key[:40], known) or f"the keys here are {listed}"
