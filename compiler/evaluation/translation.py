"""Translates each expression, once, to a Python function of its scope.

A loop runs its body thousands of times, so whatever the syntax alone settles is settled here. No
error is raised until the function runs, and then it gets the place of the innermost expression.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from puzzlec.basics.source import Span
from puzzlec.compiler.constraints import registered
from puzzlec.compiler.constraints.logic import conjunction, junction, negation
from puzzlec.compiler.constraints.meeting import no_meeting
from puzzlec.compiler.constraints.select import select
from puzzlec.compiler.constraints.signatures import Reader
from puzzlec.compiler.constraints.sum import weighted_sum
from puzzlec.compiler.constraints.symmetric import symmetric
from puzzlec.compiler.evaluation import operators, piece_rules
from puzzlec.compiler.evaluation.cell_lists import absent_cells, possible_matrix
from puzzlec.compiler.evaluation.list_functions import sliced, stepped
from puzzlec.compiler.evaluation.loops import Nest
from puzzlec.compiler.evaluation.misspellings import check_strings
from puzzlec.compiler.evaluation.scopes import FAULTS, Code, Lazy, Scope, located, narrowed
from puzzlec.compiler.evaluation.values import (
    ALWAYS,
    NUMBER_BITS,
    Array,
    Guarded,
    Value,
    Written,
    as_items,
    as_number,
    as_rule,
    is_cell,
)
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.terms import Operand, Term
from puzzlec.grammar import syntax

if TYPE_CHECKING:
    from puzzlec.compiler.evaluation.evaluator import Evaluator


class Translator:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.world = evaluator, evaluator.world
        self._predicates = registered("PREDICATES")
        self._methods: dict[type, Callable[[Any], Code]] = {
            syntax.Name: self._name,
            syntax.Box: self._box,
            syntax.Tuple: self._tuple,
            syntax.List: self._list,
            syntax.Generator: self._generator,
            syntax.Call: self._call,
            syntax.Index: self._index,
            syntax.Slice: self._slice,
            syntax.Unary: self._unary,
            syntax.Operation: self._operation,
            syntax.Logical: lambda node: self.junction(node.operator == "and", node.operands),
            syntax.Comparison: self._comparison,
            syntax.Conditional: self._conditional,
            syntax.PieceRule: self._piece_rule,
            syntax.NoMeeting: self._no_meeting,
            syntax.Symmetric: self._symmetric,
        }

    def code(self, node: syntax.Expression) -> Code:
        if (value := _literal(node)) is not None:
            return lambda scope: value
        return self._methods[type(node)](node)

    def rule(self, node: syntax.Expression) -> Callable[[Scope], Operand]:
        code = self.code(node)
        return code if _is_always_a_rule(node) else narrowed(code, as_rule, node.span)

    def junction(self, is_and: bool, nodes: Sequence[syntax.Expression]) -> Code:
        """It stops at the first constant that decides it."""
        rules, deciding = list(map(self.rule, nodes)), not is_and
        if len(rules) == 1:
            return rules[0]

        def run(scope: Scope) -> Operand:
            undecided = []
            for rule in rules:
                value = rule(scope)
                if value is deciding:
                    return deciding
                if value is not is_and:
                    undecided.append(value)
            return junction(is_and, undecided) if undecided else is_and

        return run

    def _values(self, nodes: Sequence[syntax.Expression]) -> Callable[[Scope], list[Value]]:
        codes = list(map(self.code, nodes))
        match codes:
            case [only]:
                return lambda scope: [only(scope)]
            case [first, second]:
                return lambda scope: [first(scope), second(scope)]
        return lambda scope: [code(scope) for code in codes]

    def _name(self, node: syntax.Name) -> Code:
        name, evaluator = node.name, self.evaluator
        settled = None

        def run(scope: Scope) -> Value:
            nonlocal settled
            if name in scope:
                value = scope[name]
                return value.value() if type(value) is Lazy else value
            if settled is not None:
                return settled
            try:
                value = evaluator.meaning(node, scope)
            except FAULTS as fault:
                raise located(fault, node.span) from None
            if evaluator.all_is_declared:
                settled = value
            return value

        return run

    def _box(self, node: syntax.Box) -> Code:
        return _placed(lambda scope: self.world.figure("box", *node.sides), node.span)

    def _tuple(self, node: syntax.Tuple) -> Code:
        values, spend_on_nested = self._values(node.items), self.world.spend_on_nested

        def as_tuple(items: list[Value]) -> tuple[Value, ...]:
            spend_on_nested(items)
            return tuple(items)

        return narrowed(values, as_tuple, node.span)

    def _list(self, node: syntax.List) -> Code:
        world, may_be_matrix = self.world, all(map(_is_yaml_cell, node.items))

        def checked(items: list[Value]) -> list[Value]:
            world.spend_on_nested(items)
            if may_be_matrix:
                world.warnings += possible_matrix(items, node.span)
            return items

        literals = list(map(_literal, node.items))
        if None not in literals and not may_be_matrix:
            return lambda scope: literals
        return narrowed(self._values(node.items), checked, node.span)

    def _generator(self, node: syntax.Generator) -> Code:
        element, world = self.code(node.element), self.world
        turns = Nest(self.evaluator, node.loops).turns

        def run(scope: Scope) -> list[Value]:
            items = []
            for inner, guard in turns(scope, ALWAYS):
                item = element(inner)
                items.append(item if guard is ALWAYS else Guarded(guard, item))
            try:
                world.spend_on_nested(items)
            except FAULTS as fault:
                raise located(fault, node.span) from None
            return items

        return run

    def _call(self, node: syntax.Call) -> Code:
        function = self.code(node.function)
        match node:
            case syntax.Call(function=syntax.Name(name="ensure"), arguments=[first, second]):
                # Putting a message together takes far longer than testing its condition.
                condition, message = self.code(first), self.code(second)
                return self.evaluator.caller(
                    node, function, lambda scope: [condition(scope), Lazy(message, scope)]
                )
        return self.evaluator.caller(node, function, self._values(node.arguments))

    def _index(self, node: syntax.Index) -> Code:
        target_of, world, is_single = self.code(node.target), self.world, len(node.indices) == 1
        index_of: Code = self.code(node.indices[0]) if is_single else self._values(node.indices)

        def run(scope: Scope) -> Value:
            target, index = target_of(scope), index_of(scope)
            try:
                if type(target) is Array and not is_single:
                    return target.as_declared[tuple(index)]
                if type(target) is Array and type(index) not in (list, Shape):
                    return target.as_declared[index]
                if type(target) is tuple:
                    return target[index]
            except (LookupError, TypeError):  # it is not simply one element
                pass
            try:
                return operators.indexed(world, target, [index] if is_single else index)
            except FAULTS as fault:
                raise located(fault, node.span) from None

        return run

    def _number(self, node: syntax.Expression) -> Callable[[Scope], int]:
        return narrowed(self.code(node), as_number, node.span)

    def _slice(self, node: syntax.Slice) -> Code:
        target_of = self.code(node.target)
        bounds = [self._number(own) if own else None for own in (node.start, node.stop, node.step)]

        def run(scope: Scope) -> Value:
            target = target_of(scope)
            numbers = [bound(scope) if bound else None for bound in bounds]
            return sliced(self.world, target, slice(*numbers))

        return _placed(run, node.span)

    def _unary(self, node: syntax.Unary) -> Code:
        if node.operator == "not":
            rule = self.rule(node.operand)
            return lambda scope: negation(rule(scope))
        operand = self.code(node.operand)
        return narrowed(operand, lambda value: weighted_sum([(-1, value)]), node.span)

    def _operation(self, node: syntax.Operation) -> Code:
        world = self.world
        if node.operators[0] == "implies":
            return _implication(*map(self.rule, node.operands))
        if node.operators[-1] == "by":
            numbers = list(map(self._number, node.operands))
            return _placed(lambda scope: stepped(world, *(n(scope) for n in numbers)), node.span)
        first = self.code(node.operands[0])
        steps = [
            (sign, self.code(operand), operand.span)
            for sign, operand in zip(node.operators, node.operands[1:])
        ]

        def run(scope: Scope) -> Value:
            result = first(scope)
            try:
                for sign, operand, span in steps:
                    left, right = result, operand(scope)
                    result = operators.operate(world, sign, left, right)
                    # In the loops of rules, cells are often subtracted in case they are there.
                    if sign == "-" and (not scope or world.region is None):
                        self._check_subtraction(left, right, result, span)
            except FAULTS as fault:
                raise located(fault, node.span) from None
            return result

        return run

    def _check_subtraction(self, left: Value, right: Value, result: Value, span: Span) -> None:
        if isinstance(result, Shape):
            whole, taken = self.world.shape(left).cells, self.world.shape(right).cells
        elif isinstance(result, list) and all(map(is_cell, [*as_items(left), *as_items(right)])):
            whole, taken = frozenset(as_items(left)), frozenset(as_items(right))
        else:
            return
        self.world.warnings += absent_cells(whole, taken, isinstance(right, list), span)

    def _comparison(self, node: syntax.Comparison) -> Code:
        if len(node.operators) > 1:
            return self._chain(node)
        (sign,), (left_of, right_of) = node.operators, map(self.code, node.operands)
        test, world = operators.comparison(sign), self.world

        def run(scope: Scope) -> Operand:
            left, right = left_of(scope), right_of(scope)
            try:
                if world.string_values:
                    check_strings(world, sign, left, right, node.span)
                return test(left, right)
            except FAULTS as fault:
                raise located(fault, node.span) from None

        return run

    def _chain(self, node: syntax.Comparison) -> Code:
        tests = list(map(operators.comparison, node.operators))

        def compared(values: list[Value]) -> Operand:
            for sign, left, right in zip(node.operators, values, values[1:]):
                check_strings(self.world, sign, left, right, node.span)
            return conjunction(test(a, b) for test, a, b in zip(tests, values, values[1:]))

        return narrowed(self._values(node.operands), compared, node.span)

    def _conditional(self, node: syntax.Conditional) -> Code:
        condition_of = self.rule(node.condition)
        then, otherwise = self.code(node.then), self.code(node.otherwise)

        def run(scope: Scope) -> Value:
            condition = condition_of(scope)
            if not isinstance(condition, Term):
                return then(scope) if condition else otherwise(scope)
            return select(condition, {True: then(scope), False: otherwise(scope)})

        return _placed(run, node.span)

    def _reader(self, scope: Scope) -> Reader:
        return lambda node, narrow: self.evaluator.read(node, scope, narrow)

    def _piece_rule(self, node: syntax.PieceRule) -> Code:
        def run(scope: Scope) -> Operand:
            return piece_rules.piece_rule(self.world, node, self._predicates, self._reader(scope))

        return _placed(run, node.span)

    def _no_meeting(self, node: syntax.NoMeeting) -> Code:
        return _placed(lambda scope: no_meeting(self.world, node, self._reader(scope)), node.span)

    def _symmetric(self, node: syntax.Symmetric) -> Code:
        return _placed(lambda scope: symmetric(self.world, node), node.span)


def _placed(code: Code, span: Span) -> Code:
    """Gives a place to its errors. The commonest expressions do that themselves, to save a call."""

    def run(scope: Scope) -> Value:
        try:
            return code(scope)
        except FAULTS as fault:
            raise located(fault, span) from None

    return run


def _implication(premise_of: Code, conclusion_of: Code) -> Code:
    def run(scope: Scope) -> Operand:
        premise = premise_of(scope)
        return premise is False or junction(False, [negation(premise), conclusion_of(scope)])

    return run


def _literal(node: syntax.Expression) -> Value | None:
    """The value of a number, a string or a cell that is written out."""
    match node:
        case syntax.Number():
            return node.value
        case syntax.Text():
            return Written.at(node.span, node.value)
        case syntax.Unary(operator="-", operand=syntax.Number(value=size)):
            return -size if size.bit_length() <= NUMBER_BITS else None
        case syntax.Tuple():
            cell = tuple(map(_literal, node.items))
            return cell if is_cell(cell) else None
    return None


def _is_always_a_rule(node: syntax.Expression) -> bool:
    match node:
        case syntax.Logical() | syntax.Comparison() | syntax.Unary(operator="not"):
            return True
    return isinstance(node, syntax.Operation) and node.operators[0] == "implies"


def _is_yaml_cell(node: syntax.Expression) -> bool:
    """As in `[0, 1]`, where the language has round brackets."""
    return isinstance(node, syntax.Tuple) and node.span.text.startswith(("[", "-"))
