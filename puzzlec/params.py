"""Values given for a spec's params, and sweeps over them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from operator import index

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.evaluation.values import written
from puzzlec.grammar import syntax
from puzzlec.grammar.language.parser import parse_expression


def _default(spec: syntax.Spec, name: str) -> syntax.Expression | None:
    constants = (s for s in spec.statements if isinstance(s, syntax.Constant))
    return next((s.value for s in constants if s.name.name == name), None)


def override(spec: syntax.Spec, name: str, value: object) -> syntax.Expression:
    """A string is an expression, unless the param's own value is a string."""
    text = value if isinstance(value, str) else written(_plain(name, value))
    source = Source(f"-D {name}", text)
    if isinstance(_default(spec, name), syntax.Text) and text[:1] not in ("'", '"'):
        return syntax.Text(Span(source, 0, len(text)), text)
    return parse_expression(source)


def _plain(name: str, value: object) -> object:
    if isinstance(value, bool | str) or (isinstance(value, range) and value.step == 1):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple | range):
        items = [_plain(name, item) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    try:
        return index(value)  # type: ignore[arg-type]
    except TypeError:
        raise error(f"the param `{name}` cannot be a {type(value).__name__}") from None


def swept(spec: syntax.Spec, name: str, text: str) -> list[str] | None:
    """The values of `F,I,L` or `4..12`, or None for one value."""
    default = _default(spec, name)
    if isinstance(default, syntax.Text) and text[:1] not in ("'", '"'):
        return [part.strip() for part in text.split(",")] if "," in text else None
    value = parse_expression(Source(f"-D {name}", text))
    takes_range = isinstance(default, syntax.List) or (default and _ends(default) is not None)
    is_list = isinstance(value, syntax.Tuple) and value.span.start == value.items[0].span.start
    values: list[str] = []
    for item in value.items if is_list and isinstance(value, syntax.Tuple) else [value]:
        if not takes_range and (ends := _ends(item)):
            limits.SWEEP.check(len(ends), item.span)
            values += map(str, ends)
            is_list = True
        else:
            values.append(item.span.text)
    return values if is_list else None


def _ends(node: syntax.Expression) -> range | None:
    """The numbers of a range, or no numbers if its ends are not plain."""
    if not isinstance(node, syntax.Operation) or node.operators != ("..",):
        return None
    try:
        first, last = (int(end.span.text[:18]) for end in node.operands)
    except ValueError:
        return range(0)
    return range(first, last + 1)


def combinations(values: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    limits.SWEEP.check(prod(map(len, values.values())))
    return (dict(zip(values, chosen)) for chosen in product(*values.values()))
