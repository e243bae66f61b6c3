"""The YAML and JSON form: each key gives the statements that the language would."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords
from puzzlec.grammar.language.building import check_motion
from puzzlec.grammar.language.recovery import (
    ANYTHING,
    GRID,
    PIECES,
    REGION,
    PartlyRead,
    provided_by,
)
from puzzlec.grammar.nesting import check_nesting
from puzzlec.grammar.yaml.document import compose
from puzzlec.grammar.yaml.schema import scalar_data, schema_faults
from puzzlec.grammar.yaml.values import ValueReader

_MAPPINGS = ("params", "let", "def", "variables", "hidden", "expect")
_LISTS = ("import", "interchangeable", "pieces", "constraints")
_KEYWORDS = {"params": "param", "variables": "var", "hidden": "var", "constraints": ""}


def parse_yaml(source: Source) -> syntax.Spec:
    root = compose(source)
    faults = schema_faults(root, source)
    refused = {fault.span.start for fault in faults.in_order() if fault.span}
    read = ValueReader(source)
    statements: list[syntax.Statement] = []
    lost: set[str] = set()
    for key, node in root.value:
        entries = None
        is_misshapen = key.value in _MAPPINGS and not isinstance(node, yaml.MappingNode)
        if not _holds(key, refused) and not is_misshapen:
            with faults.gathering():
                entries = _entries(read, key, node)
        if entries is None:
            lost |= _provided_under(key.value)
        for label, value in entries or ():
            sound = None
            if not refused or not (_holds(label, refused) or _holds(value, refused)):
                with faults.gathering():
                    found = list(_statements(read, key.value, label, value))
                    for statement in found:
                        check_nesting(statement)
                    sound = found
            if sound is None:
                keyword = _KEYWORDS.get(key.value, key.value)
                text = label.value if isinstance(label, yaml.ScalarNode) else read.span(label).text
                lost |= provided_by(f"{keyword} {text}")
            statements += sound or ()
    spec = syntax.Spec(source, tuple(statements))
    if faults:
        raise PartlyRead(faults.in_order(), spec, lost)
    return spec


def _holds(node: yaml.Node, places: set[int]) -> bool:
    """Whether it, or a node inside it, starts at one of these places."""
    if node.start_mark.index in places:
        return True
    if isinstance(node, yaml.MappingNode):
        return any(_holds(part, places) for pair in node.value for part in pair)
    return isinstance(node, yaml.SequenceNode) and any(_holds(item, places) for item in node.value)


def _provided_under(key: str) -> set[str]:
    """What a key that cannot be read at all may have held."""
    return provided_by(key) & {GRID, REGION, PIECES} or set(ANYTHING)


def _entries(
    read: ValueReader, key: yaml.Node, node: yaml.Node
) -> list[tuple[yaml.Node, yaml.Node]]:
    """The parts under a key that can fail separately, each with the node it starts at."""
    if key.value in _MAPPINGS:
        return list(node.value)
    if key.value in _LISTS:
        return [(item, item) for item in read.items(node)]
    return [(key, node)]


def _statements(
    read: ValueReader, key: Any, label: yaml.Node, node: yaml.Node
) -> Iterator[syntax.Statement]:
    span = read.span(label)
    span = replace(span, end=max(span.end, read.span(node).end))
    match key:
        case "puzzle":
            yield syntax.Title(span, node.value.strip("\n"))
        case "import":
            yield syntax.Import(span, _import_target(read, node))
        case "params":
            yield syntax.Constant(span, "param", read.name(label), read.value(node))
        case "let":
            yield syntax.Constant(span, "let", read.name(label), read.value(node))
        case "def":
            yield syntax.Macro(span, *read.signature(label), read.body(node))
        case "region":
            yield syntax.Region(span, read.shape(node))
        case "pieces" if isinstance(node, yaml.MappingNode):
            yield _piece_mapping(read, node)
        case "pieces":
            yield read.piece_set(node)
        case "variables" | "hidden":
            name, indices = read.indexed_name(label)
            yield syntax.Variable(span, name, indices, read.domain(node), key == "hidden")
        case "interchangeable":
            yield syntax.Interchangeable(span, read.name(node))
        case "constraints":
            yield from read.statements(node)
        case "minimize" | "maximize":
            yield syntax.Objective(span, key, read.expression(node))
        case "expect":
            yield _expectation(span, label.value, scalar_data(node))
        case _ if key in keywords.SETTINGS:
            yield syntax.Setting(span, key, syntax.Name(read.span(node), node.value.strip()))


def _import_target(read: ValueReader, node: yaml.Node) -> syntax.Name | syntax.Text:
    target = node.value.strip()
    if target.isidentifier():
        return syntax.Name(read.span(node), target)
    if target.startswith('"') and isinstance(path := read.expression(node), syntax.Text):
        return path
    return syntax.Text(read.span(node), target)


def _expectation(span: Span, what: Any, value: Any) -> syntax.Expect:
    if what != "solvable":
        return syntax.Expect(span, what, value)
    return syntax.Expect(span, "solvable", None) if value else syntax.Expect(span, "solutions", 0)


def _piece_mapping(read: ValueReader, node: yaml.Node) -> syntax.Piece | syntax.PieceSet:
    span = read.span(node)
    fields: dict[str, yaml.Node] = {key.value: value for key, value in node.value}
    if "set" not in fields and not {"name", "shape"} <= fields.keys():
        raise error("a piece needs `name` and `shape`, or else `set`", span)
    for key, _ in node.value:
        if key.value in (("name", "shape") if "set" in fields else ("except", "suffix")):
            fault = "does not go with `set`" if "set" in fields else "needs `set`"
            raise error(f"`{key.value}` {fault}", read.span(key), "remove it")
    modifiers = syntax.Modifiers(
        read.expression(fields["copies"]) if "copies" in fields else None,
        fields["motion"].value if "motion" in fields else None,
        "mirrors" in fields and scalar_data(fields["mirrors"]) is True,
    )
    if "motion" in fields:
        check_motion(modifiers, read.span(fields["motion"]))
    if "set" not in fields:
        name, indices = read.indexed_name(fields["name"])
        return syntax.Piece(span, name, indices, read.shape(fields["shape"]), modifiers)
    exceptions: tuple[syntax.Expression, ...] = ()
    if "except" in fields:
        left_out = read.value(fields["except"])
        exceptions = (
            left_out.items if isinstance(left_out, syntax.List | syntax.Tuple) else (left_out,)
        )
    suffix = fields.get("suffix")
    ending = syntax.Text(read.span(suffix), suffix.value) if suffix else None
    return syntax.PieceSet(span, read.value(fields["set"]), exceptions, modifiers, ending)
