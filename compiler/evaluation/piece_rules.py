"""Rules about pieces, as terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from puzzlec.basics.diagnostics import error, suggestion, warning
from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation import logic
from puzzlec.compiler.evaluation.values import Fault, Guard, Value, as_number, as_rule, is_cell
from puzzlec.compiler.evaluation.world import World
from puzzlec.grammar import syntax

# Evaluates an expression, then narrows its value; a Fault in either points at the expression.
Reader = Callable[[syntax.Expression, Callable[[Value], Value]], Value]


def piece_rule(world: World, node: syntax.PieceRule, read: Reader) -> t.Operand:
    def subject_of(value: Value) -> t.Copy | frozenset[str]:
        return value if isinstance(value, t.Copy) else world.piece_names(value)

    if not world.pieces and not world.failed:
        raise Fault("this puzzle has no pieces", "add some, as in `pieces pentominoes`")
    world.need_grid()
    subject = read(node.subject, subject_of) if node.subject else frozenset(world.pieces)
    spared = frozenset[str]().union(*(read(name, world.piece_names) for name in node.exceptions))
    if isinstance(subject, t.Copy):
        copy = subject
        guard = Guard((), logic.negation(t.Named(copy, spared)) if spared else True)
    else:
        copy = t.Copy()
        guard = Guard(((copy, subject - spared),))
    predicate = _predicate(world, node, copy, read)
    if node.quantifier in (None, "every"):
        return logic.for_every(guard, predicate)
    none = logic.for_every(guard, logic.negation(predicate))
    return none if node.quantifier == "no" else logic.negation(none)


def _predicate(world: World, node: syntax.PieceRule, copy: t.Copy, read: Reader) -> t.Operand:
    first = node.objects[0]
    match node.relation:
        case "touches":
            assert isinstance(first, syntax.Name)
            return t.Touches(copy, _edge(world, first))
        case "covers":
            rule: t.Operand = read(first, lambda cell: _covers(world, copy, cell, first))
            return rule
        case "inside" | "overlaps" | "crosses":
            return t.Overlaps(copy, node.relation, read(first, world.shape).cells)
    others: list[t.Copy | frozenset[str]] = []
    for other in node.objects:
        if other == syntax.Name(other.span, "another"):
            others.append(frozenset(world.pieces))
        else:
            others += read(other, lambda v: [v] if type(v) is t.Copy else world.piece_groups(v))
    by_point = node.relation.startswith("near")
    if "only" in node.relation:
        return _only(world, copy, others, by_point)
    return logic.conjunction(t.Contact(copy, other, by_point) for other in others)


def _edge(world: World, name: syntax.Name) -> str:
    axes = world.grid.axes
    edges = [edge for edge in t.EDGES if edge not in t.EXTREMES or t.EXTREMES[edge][0] in axes]
    if name.name not in edges:
        help = suggestion(name.name, edges) or f"a piece can touch: {', '.join(edges)}"
        raise error(f"a piece cannot touch `{name.name}`", name.span, help)
    return name.name


def _covers(world: World, copy: t.Copy, value: Value, node: syntax.Expression) -> Value:
    def covers(cell: Value) -> t.Operand:
        return t.Overlaps(copy, "overlaps", frozenset([world.cell(cell)]))

    if logic.is_open_cell(value):
        cases = {cell: covers(cell) for cell in logic.possible_values(value)}
        return as_rule(logic.select(value, cases))
    cells = [value] if is_cell(value) else list(world.shape(value))
    for cell in cells:
        if world.cell(cell) not in world.space.region.cells:
            world.warnings.append(warning(f"{cell} is outside the region", node.span))
    return logic.conjunction(map(covers, cells))


def _only(
    world: World, copy: t.Copy, others: Sequence[t.Copy | frozenset[str]], by_point: bool
) -> t.Operand:
    unlisted = frozenset(world.pieces).difference(*(o for o in others if isinstance(o, frozenset)))
    listed_copies = [other for other in others if isinstance(other, t.Copy)]
    if not listed_copies:
        return logic.negation(t.Contact(copy, unlisted, by_point))
    rival = t.Copy()
    is_listed = logic.disjunction(t.SameCopy(rival, other) for other in listed_copies)
    return logic.for_every(Guard(((rival, unlisted),), t.Contact(copy, rival, by_point)), is_listed)


def no_meeting(world: World, node: syntax.NoMeeting, read: Reader) -> t.Operand:
    count = read(node.count, as_number)
    if count < 2:
        raise error(f"it takes at least 2 {node.what} to meet", node.count.span)
    if node.what == "corners" and not world.space.grid.corner_cells:
        raise Fault(f"{world.grid.name} have no corners", "`no 4 pieces meet` has a meaning here")
    return t.NoMeeting(count, node.what == "corners") if world.space and world.pieces else True


def symmetric(world: World, node: syntax.Symmetric) -> t.Operand:
    world.need_grid()
    turns, name = world.grid.named_turns, node.motion.name
    if name not in turns:
        help = suggestion(name, turns) or f"it has: {', '.join(turns)}"
        raise error(f"the {world.grid.name} grid has no motion `{name}`", node.motion.span, help)
    if world.space.motion(turns[name]) is None:
        message = f"the region itself is not symmetric under {name}, so no solution is"
        world.warnings.append(warning(message, node.span))
        return False
    return t.Symmetric(turns[name])
