"""`piece`, `pieces`, `var` and `interchangeable`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error, suggestion
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.evaluator import Evaluator
from puzzlec.compiler.evaluation.interchangeable import check_interchangeable
from puzzlec.compiler.evaluation.operators import spread
from puzzlec.compiler.evaluation.program import declared_twice
from puzzlec.compiler.evaluation.scopes import Lazy, Scope
from puzzlec.compiler.evaluation.values import (
    Array,
    Fault,
    PieceName,
    PieceSet,
    Value,
    as_constant,
    as_list,
    as_scalar,
    expected,
    is_cell,
    is_collection,
    written,
)
from puzzlec.compiler.facts import fact_count
from puzzlec.compiler.space.pieces import Piece, default_freedom, mirrored, orientations
from puzzlec.compiler.space.shapes import Shape
from puzzlec.grammar import syntax
from puzzlec.grammar.language.recovery import ANY_NAME

Key = tuple[t.Scalar, ...]  # indices, with every cell spread out


def element_name(array: str, key: Key) -> str:
    return f"{array}[{','.join(map(str, key))}]"


def _keys_of(index: t.Constant) -> list[Key]:
    """Its own key, and for a pair of cells or points that of the other order too."""
    if isinstance(index, tuple) and len(index) == 2 and is_cell(index[0]) and is_cell(index[1]):
        return [index[0] + index[1], index[1] + index[0]]
    return [spread([index])]


def _keys_across(axes: Sequence[Sequence[t.Constant]]) -> list[list[Key]]:
    """For each element of an array, its own key and then any in other orders."""
    keys = list(map(_keys_of, axes[0]))
    for axis in axes[1:]:
        tails = list(map(_keys_of, axis))
        keys = [[a + b for a in head for b in tail] for head in keys for tail in tails]
    return keys


class Declarations:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.world = evaluator.world
        self.spans = {name: d.name.span for name, d in evaluator.program.definitions.items()}
        self.interchangeables: dict[str, Span] = {}
        self._values = 0
        self._is_hidden: dict[str, bool] = {}  # for each array of variables
        self._generated: list[tuple[Sequence[PieceName], syntax.PieceSet, Scope]] = []

    def _claim(self, name: str, span: Span) -> None:
        if name in self.spans:
            raise declared_twice(name, span, self.spans[name])
        self.spans[name] = span

    def _array(self, name: str, span: Span) -> Array:
        """Several statements may add to one array."""
        array = self.world.declared.get(name)
        if not isinstance(array, Array):
            self._claim(name, span)
            array = self.world.declared[name] = Array(name, {})
        return array

    def _add_element(self, array: Array, keys: Sequence[Key], value: Value, span: Span) -> None:
        self._claim(value.name, span)
        array.elements[keys[0]] = value
        for turned in keys[1:]:
            array.other_orders[turned] = value

    def _add_single(self, value: Value, span: Span) -> None:
        self._claim(value.name, span)
        self.world.declared[value.name] = value

    def _name(self, name: syntax.Name, scope: Scope) -> str:
        """A loop variable or a parameter that holds a string gives that string as the name."""
        value = scope.get(name.name)
        value = value.value() if isinstance(value, Lazy) else value
        if not isinstance(value, str | PieceName):
            return name.name
        text = str(as_scalar(value))
        if not text.isprintable() or not text.strip():
            raise error(f"{text!r} cannot be a name", name.span)
        return text

    def piece(self, node: syntax.Piece, scope: Scope) -> None:
        read = self.evaluator.read
        index = [read(part, scope, as_constant) for part in node.indices]
        shape = read(node.shape, scope, self.world.shape)
        if not shape.cells:
            raise error("this piece has no cells", node.shape.span, "draw a cell as `#`")
        self._add(self._name(node.name, scope), index, [shape], shape, node, scope)

    def piece_set(self, node: syntax.PieceSet, scope: Scope) -> None:
        self.evaluator.guessing_pieces = True
        try:
            spared = [(n, self.evaluator.read(n, scope, _names)) for n in node.exceptions]
        finally:
            self.evaluator.guessing_pieces = False
        chosen = self.evaluator.read(node.pieces, scope, _as_set)
        members = {member.name: member for member in chosen.members}
        if len(members) < len(chosen.members):
            raise error("two of these pieces have the same name", node.pieces.span)
        for exception, names in spared:
            for name in names:
                if name not in members:
                    help = suggestion(name, members) or f"it has: {' '.join(members)}"
                    raise error(f"this set has no piece `{name}`", exception.span, help)
        left = [m for m in chosen.members if not any(m.name in names for _, names in spared)]
        suffix = self.evaluator.read(node.suffix, scope, _as_suffix) if node.suffix else ""
        self._note_names(chosen.members, left, suffix)
        if chosen.generated and not suffix:
            self._generated.append((left, node, scope))
        else:
            self._add_all(left, suffix, node, scope)

    def _note_names(
        self, members: Sequence[PieceName], left: Sequence[PieceName], suffix: str
    ) -> None:
        """So that in a rule `tetrominoes` means `I4`, and not the pentomino `I`."""
        kept = set(left)
        for member in members:
            if member is not self.world.declared.get(member.name):
                is_absent = bool(suffix) and member not in kept
                member.added_as.append(frozenset([] if is_absent else [member.name + suffix]))

    def add_generated_sets(self) -> None:
        """Last, so that their names can give way to all others."""
        for members, node, scope in self._generated:
            suffix = ""
            while any(
                f"{m.name}{suffix}{tick}" in self.spans for m in members for tick in ("", "'")
            ):
                suffix += "b"
            self._add_all(members, suffix, node, scope)

    def _add_all(
        self, members: Sequence[PieceName], suffix: str, node: syntax.PieceSet, scope: Scope
    ) -> None:
        shapes = [self.world.shape(member) for member in members]
        for member, shape in zip(members, shapes):
            self._add(member.name + suffix, [], shapes, shape, node, scope)

    def _add(
        self,
        array: str,
        index: Sequence[t.Scalar],
        siblings: Sequence[Shape],
        shape: Shape,
        node: syntax.Piece | syntax.PieceSet,
        scope: Scope,
    ) -> None:
        grid, modifiers = self.world.grid, node.modifiers
        span = node.name.span if isinstance(node, syntax.Piece) else node.pieces.span
        freedom = modifiers.motion or ("one-sided" if modifiers.mirrors else default_freedom(grid))
        least, most = self._copies(modifiers.copies, scope)
        hands = {array: (shape, orientations(grid, shape, freedom))}
        if modifiers.mirrors:
            twin = mirrored(grid, shape)
            poses = orientations(grid, twin, freedom)
            if not any(grid.normalised(map(grid.site, other)) in poses for other in siblings):
                hands[f"{array}'"] = (twin, poses)
        for hand, (own, poses) in hands.items():
            name = element_name(hand, spread(index)) if index else hand
            if index:
                (keys,) = _keys_across([[part] for part in index])
                self._add_element(self._array(hand, span), keys, PieceName(name, own), span)
            else:
                self._add_single(PieceName(name, own), span)
            self.world.pieces[name] = Piece(name, own, freedom, poses, least, most, node.span)

    def _copies(self, node: syntax.Expression | None, scope: Scope) -> tuple[int, int | None]:
        if node is None:
            return 1, 1
        if node == syntax.Name(node.span, "any"):
            return 0, None
        return self.evaluator.read(node, scope, _as_copies)

    def variable(self, node: syntax.Variable, scope: Scope) -> None:
        read, array = self.evaluator.read, self._name(node.name, scope)
        shapes: set[Shape] = set()
        axes = [read(axis, scope, partial(self._as_axis, shapes)) for axis in node.indices]
        domain, kind = read(node.domain, scope, _as_domain)
        self.world.spend(prod(map(len, axes)))
        self._values += prod(map(len, axes)) * fact_count(domain)
        limits.PLACEMENTS.check(self._values, node.span)
        if axes and self._is_hidden.setdefault(array, node.is_hidden) != node.is_hidden:
            help = f"it is first declared at {self.spans[array]}"
            raise error(f"`{array}` must be hidden whole or not at all", node.name.span, help)
        if kind == "text":
            self.world.string_values.setdefault(array, {}).update(dict.fromkeys(map(str, domain)))
        span, variables = node.name.span, self.world.variables
        if not axes:
            variable = t.Variable(array, (), array, domain, kind, node.is_hidden)
            self._add_single(variable, span)
            variables.append(variable)
            return
        family = self._array(array, span)
        family.shape_indices.update(shapes)
        for index, keys in zip(product(*axes), _keys_across(axes) if all(axes) else ()):
            name = element_name(array, keys[0])
            variable = t.Variable(array, index, name, domain, kind, node.is_hidden)
            self._add_element(family, keys, variable, span)
            family.as_declared[index if len(index) > 1 else index[0]] = variable
            variables.append(variable)

    def interchangeable(self, node: syntax.Interchangeable, scope: Scope) -> None:
        array, span = self._name(node.array, scope), node.array.span
        if not self.world.failed.isdisjoint([array, ANY_NAME]):
            return  # the fault in its declaration is reported
        if array in self.interchangeables:
            help = f"it is first given at {self.interchangeables[array]}"
            raise error(f"`interchangeable {array}` is given twice", span, help)
        check_interchangeable(self.world, array, span)
        self.interchangeables[array] = span

    def _as_axis(self, shapes: set[Shape], value: Value) -> Sequence[t.Constant]:
        """Also notes which of its indices are shapes."""
        items = as_list(value) if is_collection(value) else [value]
        self.world.spend(len(items))
        shapes.update(item for item in items if isinstance(item, Shape))
        return [as_constant(item) for item in items]


def _names(value: Value) -> list[str]:
    if isinstance(value, PieceName | str):
        return [str(as_scalar(value))]
    if isinstance(value, list | tuple):
        return [name for item in value for name in _names(item)]
    raise expected("a piece's name", value)


def _as_suffix(value: Value) -> str:
    if not isinstance(value, str):
        raise expected("a string", value, 'for example: `suffix "4"`')
    if not re.fullmatch(r"\w*", value):
        raise Fault(f"{written(value)} cannot end a name", "use letters, digits and `_`")
    return str(value)


def _as_set(value: Value) -> PieceSet:
    if isinstance(value, PieceSet):
        return value
    if isinstance(value, list) and all(isinstance(v, PieceName) and v.shape for v in value):
        return PieceSet(tuple(value), generated=False)
    raise expected("a set of pieces", value, "declare one piece as in `piece D = 1x2`")


def _as_copies(value: Value) -> tuple[int, int]:
    if isinstance(value, bool) or not isinstance(value, int | range):
        raise expected("a number of copies, a range or `any`", value)
    least, most = (value.start, value.stop - 1) if isinstance(value, range) else (value, value)
    if not 0 <= least <= most:
        message = "the number of copies cannot be negative" if least < 0 else "this range is empty"
        raise Fault(message, "for example: `copies 2`, `copies 0..3` or `copies any`")
    return least, most


def _as_domain(value: Value) -> tuple[Sequence[t.Scalar], t.Kind]:
    if not is_collection(value):
        raise expected("a range, a list of values or `bool`", value, "for example: `1..9`")
    items = value if isinstance(value, range) else as_list(value)
    domain = items if isinstance(items, range) else tuple(dict.fromkeys(map(as_scalar, items)))
    if not domain:
        raise Fault("this domain is empty", "a range runs upwards, as in `1..9`")
    kinds = {t.kind_of(item) for item in (domain[:1] if isinstance(domain, range) else domain)}
    if len(kinds) > 1:
        raise Fault("a domain holds values of one kind: numbers, strings or cells")
    return domain, kinds.pop()
