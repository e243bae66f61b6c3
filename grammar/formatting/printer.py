"""A syntax tree to the language's text, with only the brackets that it needs."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from puzzlec.basics.diagnostics import error
from puzzlec.grammar import syntax

# The levels of puzzle.lark, loosest first.
_level = count()
_ANY, _CONDITIONAL, _OR, _AND, _NOT, _COMPARISON, _RANGE = (next(_level) for _ in range(7))
_INTERSECTION, _SUM, _PRODUCT, _PLACED, _SIGNED, _POSTFIX = (next(_level) for _ in range(6))

# For each operator: its level, and the loosest level that its first and its later operands may be.
_OPERATORS = {
    "implies": (_ANY, _CONDITIONAL, _ANY),
    "matches": (_COMPARISON, _RANGE, _RANGE),
    "..": (_RANGE, _INTERSECTION, _INTERSECTION),
    "&": (_INTERSECTION, _SUM, _SUM),
    **dict.fromkeys(("+", "-"), (_SUM, _PRODUCT, _PRODUCT)),
    **dict.fromkeys(("*", "//", "%"), (_PRODUCT, _PLACED, _PLACED)),
    "at": (_PLACED, _SIGNED, _SIGNED),
    "**": (_SIGNED, _POSTFIX, _SIGNED),
}


def statement_text(node: syntax.Statement) -> str:
    """Blocks come out unindented, since layout is the formatter's job."""
    match node:
        case syntax.Title():
            return f"puzzle {expression_text(syntax.Text(node.span, node.text))}"
        case syntax.Constant():
            return f"{node.keyword} {node.name.name} = {expression_text(node.value)}"
        case syntax.Macro():
            return f"def {declared_text(node)} = {statement_text(node.body)}"
        case syntax.Import():
            return f"import {expression_text(node.target)}"
        case syntax.Setting():
            return f"{node.keyword} {node.value.name}"
        case syntax.Region():
            return f"region {_after_keyword(node.shape)}"
        case syntax.PieceSet():
            words = [_after_keyword(node.pieces), *_exceptions(node.exceptions)]
            if node.suffix:
                words += ["suffix", expression_text(node.suffix)]
            return " ".join(["pieces", *words, *_modifiers(node.modifiers)])
        case syntax.Piece():
            words = [declared_text(node), "=", expression_text(node.shape)]
            return " ".join(["piece", *words, *_modifiers(node.modifiers)])
        case syntax.Variable():
            keyword = "hidden var" if node.is_hidden else "var"
            return f"{keyword} {declared_text(node)} in {expression_text(node.domain)}"
        case syntax.Interchangeable():
            return f"interchangeable {node.array.name}"
        case syntax.Rule():
            return expression_text(node.condition)
        case syntax.For():
            return f"{_loops(node.loops)}: {statement_text(node.body)}"
        case syntax.If():
            return f"if {expression_text(node.condition)}: {statement_text(node.body)}"
        case syntax.Block():
            return "\n".join(["{", *map(statement_text, node.statements), "}"])
        case syntax.Objective():
            return f"{node.sense} {expression_text(node.value)}"
        case syntax.Expect(what="solvable"):
            return "expect solvable"
        case syntax.Expect(what="optimum"):
            return f"expect optimum {node.value}"
        case syntax.Expect(what="solutions", value=1):
            return "expect 1 solution"
        case syntax.Expect():
            return f"expect {node.value} {node.what}"
    raise TypeError(node)


def declared_text(node: syntax.Macro | syntax.Piece | syntax.Variable) -> str:
    """The name with its parameters or indices."""
    if isinstance(node, syntax.Macro):
        return f"{node.name.name}({_listed(node.parameters)})"
    return f"{node.name.name}[{_listed(node.indices)}]" if node.indices else node.name.name


def expression_text(node: syntax.Expression, loosest: int = _ANY) -> str:
    level, text = _expression(node)
    return text if level >= loosest else f"({text})"


def _after_keyword(node: syntax.Expression) -> str:
    """`region -a` would be a subtraction from a variable called `region`."""
    text = expression_text(node)
    return f"({text})" if text.startswith("-") else text


def _expression(node: syntax.Expression) -> tuple[int, str]:
    match node:
        case syntax.Operation():
            level, first, later = _OPERATORS[node.operators[0]]
            return level, _chain(node, first, later)
        case syntax.Comparison():
            return _COMPARISON, _chain(node, _RANGE, _RANGE)
        case syntax.Logical():
            level = _OR if node.operator == "or" else _AND
            return level, _listed(node.operands, level + 1, f" {node.operator} ")
        case syntax.Unary(operator="not"):
            return _NOT, f"not {expression_text(node.operand, _NOT)}"
        case syntax.Unary():
            return _SIGNED, f"-{expression_text(node.operand, _SIGNED)}"
        case syntax.Conditional():
            choice = _listed([node.then, node.condition], _OR, " if ")
            return _CONDITIONAL, f"{choice} else {expression_text(node.otherwise, _CONDITIONAL)}"
        case syntax.PieceRule():
            return _COMPARISON, _piece_rule(node)
        case syntax.NoMeeting():
            return _COMPARISON, f"no {expression_text(node.count, _POSTFIX)} {node.what} meet"
        case syntax.Symmetric():
            return _COMPARISON, f"solution symmetric under {node.motion.name}"
    return _POSTFIX, _atom(node)


def _atom(node: syntax.Expression) -> str:
    match node:
        case syntax.Number():
            return str(node.value)
        case syntax.Name():
            return node.name
        case syntax.Text():
            return _quoted(node)
        case syntax.Box():
            return "x".join(map(str, node.sides))
        case syntax.Tuple():
            return f"({_listed(node.items)}{',' * (len(node.items) == 1)})"
        case syntax.List():
            return f"[{_listed(node.items)}]"
        case syntax.Generator():
            return f"[{_generator(node)}]"
        case syntax.Call(arguments=(syntax.Generator() as only,)):
            return f"{node.function.name}({_generator(only)})"
        case syntax.Call():
            return f"{node.function.name}({_listed(node.arguments)})"
        case syntax.Index():
            return f"{expression_text(node.target, _POSTFIX)}[{_listed(node.indices)}]"
        case syntax.Slice():
            bounds = [node.start, node.stop, node.step] if node.step else [node.start, node.stop]
            inside = ":".join(expression_text(bound) if bound else "" for bound in bounds)
            return f"{expression_text(node.target, _POSTFIX)}[{inside}]"
    raise TypeError(node)


def _quoted(node: syntax.Text) -> str:
    if "\n" not in node.value:
        return '"' + node.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    for quotes in ('"""', "'''"):
        if quotes not in node.value + quotes[:2]:
            return quotes + node.value + quotes
    raise error("the language cannot write this text", node.span, "remove its triple quotes")


def _listed(nodes: Iterable[syntax.Expression], loosest: int = _ANY, between: str = ", ") -> str:
    return between.join(expression_text(node, loosest) for node in nodes)


def _chain(node: syntax.Operation | syntax.Comparison, first: int, later: int) -> str:
    text = expression_text(node.operands[0], first)
    for operator, operand in zip(node.operators, node.operands[1:]):
        text += operator if operator == ".." else f" {operator} "
        text += expression_text(operand, later)
    return text


def _generator(node: syntax.Generator) -> str:
    return f"{expression_text(node.element)} {_loops(node.loops)}"


def _loops(loops: Iterable[syntax.Loop]) -> str:
    words = []
    for loop in loops:
        target = expression_text(loop.target)
        bare = target[1:-1] if isinstance(loop.target, syntax.Tuple) else target
        words += ["for", bare, "in", expression_text(loop.values, _OR)]
        words += [f"if {expression_text(condition, _OR)}" for condition in loop.conditions]
    return " ".join(words)


def _piece_rule(node: syntax.PieceRule) -> str:
    loosest = _POSTFIX if node.quantifier else _RANGE
    subject = expression_text(node.subject, loosest) if node.subject else "piece"
    takes_names = node.relation.startswith(("adjacent", "near"))
    objects = _listed(node.objects, _POSTFIX if takes_names else _RANGE)
    words = [node.quantifier, subject, *_exceptions(node.exceptions), node.relation, objects]
    return " ".join(filter(None, words))


def _exceptions(names: tuple[syntax.Expression, ...]) -> list[str]:
    return ["except", _listed(names, _POSTFIX)] if names else []


def _modifiers(modifiers: syntax.Modifiers) -> list[str]:
    copies = f"copies {expression_text(modifiers.copies)}" if modifiers.copies else None
    return list(filter(None, [copies, modifiers.motion, "with mirrors" * modifiers.mirrors]))
