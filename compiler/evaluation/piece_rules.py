"""The subject and the quantifier of a rule about pieces. Its predicate is a constraint's."""

from __future__ import annotations

from collections.abc import Mapping

from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.identity import Named
from puzzlec.compiler.constraints.logic import negation
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.constraints.signatures import Predicate, Reader
from puzzlec.compiler.evaluation.values import Fault, Guard, Value
from puzzlec.compiler.evaluation.world import World
from puzzlec.grammar import syntax


def piece_rule(
    world: World, node: syntax.PieceRule, predicates: Mapping[str, Predicate], read: Reader
) -> t.Operand:
    def subject_of(value: Value) -> t.Copy | frozenset[str]:
        return value if isinstance(value, t.Copy) else world.piece_names(value)

    if not world.pieces and not world.failed:
        raise Fault("this puzzle has no pieces", "add some, as in `pieces pentominoes`")
    world.need_grid()
    subject = read(node.subject, subject_of) if node.subject else frozenset(world.pieces)
    spared = frozenset[str]().union(*(read(name, world.piece_names) for name in node.exceptions))
    if isinstance(subject, t.Copy):
        copy = subject
        guard = Guard((), negation(Named(copy, spared)) if spared else True)
    else:
        copy = t.Copy()
        guard = Guard(((copy, subject - spared),))
    predicate = predicates[node.relation.split()[0]](world, node, copy, read)
    if node.quantifier in (None, "every"):
        return for_every(guard, predicate)
    none = for_every(guard, negation(predicate))
    return none if node.quantifier == "no" else negation(none)
