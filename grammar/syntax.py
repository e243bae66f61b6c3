"""The syntax tree. The language and YAML both give these nodes; spans do not affect equality."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from puzzlec.basics.source import Source, Span


@dataclass(frozen=True)
class Node:
    span: Span = field(compare=False, repr=False)


class Expression(Node):
    pass


class Statement(Node):
    pass


@dataclass(frozen=True)
class Number(Expression):
    value: int


@dataclass(frozen=True)
class Text(Expression):
    """A quoted string, or a picture in triple quotes exactly as written."""

    value: str


@dataclass(frozen=True)
class Name(Expression):
    name: str


@dataclass(frozen=True)
class Box(Expression):
    """`6x10` or `3x4x5`."""

    sides: tuple[int, ...]


@dataclass(frozen=True)
class Tuple(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class List(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Loop(Node):
    """`for target in values if condition`. The target is a Name or a Tuple of targets."""

    target: Expression
    values: Expression
    conditions: tuple[Expression, ...]


@dataclass(frozen=True)
class Generator(Expression):
    """In round or square brackets, which mean the same."""

    element: Expression
    loops: tuple[Loop, ...]


@dataclass(frozen=True)
class Call(Expression):
    function: Name
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Index(Expression):
    target: Expression
    indices: tuple[Expression, ...]


@dataclass(frozen=True)
class Slice(Expression):
    target: Expression
    start: Expression | None
    stop: Expression | None
    step: Expression | None


@dataclass(frozen=True)
class Unary(Expression):
    operator: Literal["-", "not"]
    operand: Expression


@dataclass(frozen=True)
class Operation(Expression):
    """Operands joined left to right by operators of one precedence, kept flat however many.

    The operators are `+ - * // % ** & at .. implies matches`. `implies` and `**` nest to the right,
    so they, `..` and `matches` have just two operands. `a..b by n` has three.
    """

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Logical(Expression):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Comparison(Expression):
    """A chain as in Python, with `== != < <= > >=`, `in` and `not in`."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class PieceRule(Expression):
    """`every piece except V adjacent only to F, N`.

    The relation is one of `touches`, `covers`, `inside`, `overlaps`, `crosses`, `adjacent to`,
    `adjacent only to`, `near` and `near only`. For `touches` the one object is a Name that holds
    the words after it, such as `outer boundary`. The object `another` is a Name too.
    """

    quantifier: Literal["every", "some", "no"] | None
    subject: Expression | None  # None for the word `piece`
    exceptions: tuple[Expression, ...]
    relation: str
    objects: tuple[Expression, ...]


@dataclass(frozen=True)
class NoMeeting(Expression):
    """`no 4 pieces meet`."""

    count: Expression
    what: Literal["pieces", "corners"]


@dataclass(frozen=True)
class Symmetric(Expression):
    """`solution symmetric under half_turn`."""

    motion: Name


@dataclass(frozen=True)
class Title(Statement):
    text: str


@dataclass(frozen=True)
class Constant(Statement):
    keyword: Literal["param", "let"]
    name: Name
    value: Expression


@dataclass(frozen=True)
class Macro(Statement):
    """`def`. A macro that stands for a value has a Rule as its body."""

    name: Name
    parameters: tuple[Name, ...]
    body: Statement


@dataclass(frozen=True)
class Import(Statement):
    target: Name | Text


@dataclass(frozen=True)
class Setting(Statement):
    """The value is any word; the compiler knows which ones are right."""

    keyword: Literal["grid", "cover", "crossings", "symmetries"]
    value: Name


@dataclass(frozen=True)
class Region(Statement):
    shape: Expression


@dataclass(frozen=True)
class Modifiers:
    copies: Expression | None = None  # `any` is a Name
    motion: Literal["free", "one-sided", "fixed"] | None = None
    mirrors: bool = False


@dataclass(frozen=True)
class PieceSet(Statement):
    pieces: Expression
    exceptions: tuple[Expression, ...]
    modifiers: Modifiers
    suffix: Expression | None = None


@dataclass(frozen=True)
class Piece(Statement):
    """`piece Name = SHAPE`, or `piece Name[i] = SHAPE` for one of a family."""

    name: Name
    indices: tuple[Expression, ...]
    shape: Expression
    modifiers: Modifiers


@dataclass(frozen=True)
class Variable(Statement):
    name: Name
    indices: tuple[Expression, ...]
    domain: Expression
    is_hidden: bool = False


@dataclass(frozen=True)
class Interchangeable(Statement):
    array: Name


@dataclass(frozen=True)
class Rule(Statement):
    condition: Expression


@dataclass(frozen=True)
class For(Statement):
    loops: tuple[Loop, ...]
    body: Statement


@dataclass(frozen=True)
class If(Statement):
    condition: Expression
    body: Statement


@dataclass(frozen=True)
class Block(Statement):
    """Statements in braces, one a line, as the body of `for`, `if` or `def`."""

    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class Objective(Statement):
    sense: Literal["minimize", "maximize"]
    value: Expression


@dataclass(frozen=True)
class Expect(Statement):
    what: Literal["solutions", "distinct", "solvable", "optimum"]
    value: int | None


@dataclass(frozen=True)
class Spec:
    source: Source = field(compare=False, repr=False)
    statements: tuple[Statement, ...]
