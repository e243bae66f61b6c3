"""Strings that are compared with a variable which can never equal them."""

from __future__ import annotations

from collections.abc import Iterator

from puzzlec.basics.diagnostics import error, suggestion, warning
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.select import Select
from puzzlec.compiler.evaluation.values import (
    Array,
    Choices,
    Value,
    Written,
    as_items,
    unguarded,
    written,
)
from puzzlec.compiler.evaluation.world import World

_MOST_LISTED = 12


def check_strings(world: World, sign: str, left: Value, right: Value, comparison: Span) -> None:
    """A string from elsewhere may serve several arrays, so it need only be some array's value."""
    if not world.string_values or not _has_text(left):
        return
    others = [right] if sign in ("==", "!=") else _members(right)
    met: dict[int, tuple[str, list[t.Term]]] = {}
    for other in others:
        for string, term in _facing(left, other):
            met.setdefault(id(string), (string, []))[1].append(term)
    for string, terms in met.values():
        leaves = [leaf for term in terms for leaf in _leaves(term)]
        arrays = [leaf.array for leaf in leaves if isinstance(leaf, t.Variable)]
        if len(arrays) < len(leaves):  # a table of constants need not have every string
            continue
        owners = arrays if _is_written_in(string, comparison) else list(world.string_values)
        if not any(string in world.string_values[array] for array in owners):
            _report(world, string, arrays[0], comparison)


def _report(world: World, string: str, array: str, comparison: Span) -> None:
    values = list(world.string_values[array])
    message = f"`{array}` is never {written(string)}"
    help = suggestion(string, values) or f"its values are {written(values, _MOST_LISTED)}"
    if isinstance(string, Written):
        raise error(message, string.span, help)
    world.warnings.append(warning(message, comparison, help))


def _is_written_in(string: str, span: Span) -> bool:
    if not isinstance(string, Written) or string.span.source is not span.source:
        return False
    return span.start <= string.span.start < span.end


def _is_open_text(value: Value) -> bool:
    return isinstance(value, t.Term) and value.kind == "text"


def _has_text(value: Value) -> bool:
    if isinstance(value, list | tuple | Array):
        return any(map(_has_text, as_items(value)))
    return isinstance(value, str) or _is_open_text(value)


def _members(collection: Value) -> list[Value]:
    if not isinstance(collection, list | tuple | str | Array | Choices):
        return []
    return [unguarded(item)[1] for item in as_items(collection)]


def _facing(left: Value, right: Value) -> Iterator[tuple[str, t.Term]]:
    """Each string with the term that an equality would compare it with."""
    if isinstance(left, str) and _is_open_text(right):
        yield left, right
    elif isinstance(right, str) and _is_open_text(left):
        yield right, left
    elif isinstance(left, list | tuple | Array) and isinstance(right, list | tuple | Array):
        for pair in zip(as_items(left), as_items(right)):
            yield from _facing(*pair)


def _leaves(term: t.Term) -> list[t.Operand]:
    """The variables and constants that a term chooses among."""
    found: list[t.Operand] = [term]
    seen = set(found)
    for operand in found:
        if isinstance(operand, Select):
            new = [case for case in operand.cases.values() if case not in seen]
            seen.update(new)
            found += new
    return [operand for operand in found if not isinstance(operand, Select)]
