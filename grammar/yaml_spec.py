"""The YAML and JSON form: each key gives the statements that the language would."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from puzzlec.grammar import keywords, syntax
from puzzlec.grammar.building import check_motion
from puzzlec.grammar.diagnostics import error
from puzzlec.grammar.faults import Faults
from puzzlec.grammar.nesting import check_nesting
from puzzlec.grammar.source import Source, Span
from puzzlec.grammar.yaml_document import compose
from puzzlec.grammar.yaml_schema import scalar_data, validate
from puzzlec.grammar.yaml_values import ValueReader

_MAPPINGS = ("params", "let", "def", "variables", "expect")
_LISTS = ("import", "pieces", "constraints")


def parse_yaml(source: Source) -> syntax.Spec:
    root = compose(source)
    validate(root, source)
    read = ValueReader(source)
    statements: list[syntax.Statement] = []
    faults = Faults()
    for key, node in root.value:
        with faults.gathering():
            for label, value in _entries(read, key, node):
                with faults.gathering():
                    for statement in _statements(read, key.value, label, value):
                        check_nesting(statement)
                        statements.append(statement)
    faults.raise_any()
    return syntax.Spec(source, tuple(statements))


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
        case "variables":
            yield syntax.Variable(span, *read.indexed_name(label), read.domain(node))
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
        if key.value in (("name", "shape") if "set" in fields else ("except",)):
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
    return syntax.PieceSet(span, read.value(fields["set"]), exceptions, modifiers)
