"""Makes a syntax node as each rule of puzzle.lark is reduced."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Span
from puzzlec.grammar import syntax
from puzzlec.grammar.language.tokens import Token

# What a rule matched, in order: tokens, punctuation included, and the results of inner rules.
Parts = list[Any]
Wanted = TypeVar("Wanted")


@dataclass(frozen=True)
class Phrase:
    """Keywords and the values after them: a modifier, a relation or a list of exceptions."""

    span: Span
    words: str
    values: tuple[syntax.Expression, ...]


class NodeBuilder:
    """Has no state, since it is pickled with the parser tables."""

    def title(self, parts: Parts) -> syntax.Title:
        return syntax.Title(_span(parts), self.text(parts[1:]).value)

    def constant(self, parts: Parts) -> syntax.Constant:
        keyword, name, _, value = parts
        return syntax.Constant(_span(parts), keyword.text, name, value)

    def macro(self, parts: Parts) -> syntax.Macro:
        return syntax.Macro(_span(parts), parts[1], _only(syntax.Name, parts[2:]), parts[-1])

    def import_(self, parts: Parts) -> syntax.Import:
        return syntax.Import(_span(parts), parts[1])

    def setting(self, parts: Parts) -> syntax.Setting:
        return syntax.Setting(_span(parts), parts[0].text, parts[1])

    def region(self, parts: Parts) -> syntax.Region:
        return syntax.Region(_span(parts), parts[1])

    def pieces(self, parts: Parts) -> syntax.PieceSet:
        piece_set: syntax.PieceSet = parts[1]
        return replace(piece_set, span=_span(parts))

    def piece_set(self, parts: Parts) -> syntax.PieceSet:
        phrases = _by_topic(parts[1:])
        exceptions = phrases["except"].values if "except" in phrases else ()
        suffix = phrases["suffix"].values[0] if "suffix" in phrases else None
        return syntax.PieceSet(_span(parts), parts[0], exceptions, _modifiers(phrases), suffix)

    def piece(self, parts: Parts) -> syntax.Piece:
        *indices, shape = _values(parts[2:])
        modifiers = _modifiers(_by_topic(_only(Phrase, parts)))
        return syntax.Piece(_span(parts), parts[1], tuple(indices), shape, modifiers)

    def variable(self, parts: Parts) -> syntax.Variable:
        is_hidden = parts[0].text == "hidden"
        _, name, *rest, domain = parts[1:] if is_hidden else parts
        return syntax.Variable(_span(parts), name, _values(rest), domain, is_hidden)

    def interchangeable(self, parts: Parts) -> syntax.Interchangeable:
        return syntax.Interchangeable(_span(parts), parts[1])

    def for_(self, parts: Parts) -> syntax.For:
        return syntax.For(_span(parts), tuple(parts[:-2]), parts[-1])

    def if_(self, parts: Parts) -> syntax.If:
        return syntax.If(_span(parts), parts[1], parts[-1])

    def objective(self, parts: Parts) -> syntax.Objective:
        return syntax.Objective(_span(parts), parts[0].text, parts[1])

    def expect_count(self, parts: Parts) -> syntax.Expect:
        _, number, word = parts
        if word.text == "distinct":
            return syntax.Expect(_span(parts), "distinct", number.value)
        return syntax.Expect(_span(parts), "solutions", number.value)

    def expect_solvable(self, parts: Parts) -> syntax.Expect:
        return syntax.Expect(_span(parts), "solvable", None)

    def expect_optimum(self, parts: Parts) -> syntax.Expect:
        sign = -1 if isinstance(parts[2], Token) else 1
        return syntax.Expect(_span(parts), "optimum", sign * parts[-1].value)

    def rule(self, parts: Parts) -> syntax.Rule:
        return syntax.Rule(parts[0].span, parts[0])

    def block(self, parts: Parts) -> syntax.Block:
        return syntax.Block(_span(parts), _only(syntax.Statement, parts))

    def loop(self, parts: Parts) -> syntax.Loop:
        return syntax.Loop(_span(parts), parts[1], parts[3], tuple(parts[5::2]))

    def modifier(self, parts: Parts) -> Phrase:
        words = " ".join(token.text for token in _only(Token, parts) if token.kind == "word")
        return Phrase(_span(parts), words, _values(parts))

    exceptions = suffix = relation = modifier

    def touches(self, parts: Parts) -> Phrase:
        place = syntax.Name(_span(parts[1:]), " ".join(word.text for word in parts[1:]))
        return Phrase(_span(parts), "touches", (place,))

    def piece_rule(self, parts: Parts) -> syntax.PieceRule:
        subject, relation = parts
        return syntax.PieceRule(_span(parts), None, subject, (), relation.words, relation.values)

    def quantified_rule(self, parts: Parts) -> syntax.PieceRule:
        quantifier, subject, *exceptions, relation = parts
        return syntax.PieceRule(
            _span(parts),
            quantifier.text,
            None if isinstance(subject, Token) else subject,
            exceptions[0].values if exceptions else (),
            relation.words,
            relation.values,
        )

    def no_meeting(self, parts: Parts) -> syntax.NoMeeting:
        quantifier, count, what, _ = parts
        if quantifier.text != "no":
            fix = f"write `no 4 {what.text} meet`, with `not` before it for the opposite"
            raise error("a rule with `meet` starts with `no`", quantifier.span, fix)
        return syntax.NoMeeting(_span(parts), count, what.text)

    def symmetric(self, parts: Parts) -> syntax.Symmetric:
        return syntax.Symmetric(_span(parts), parts[-1])

    def conditional(self, parts: Parts) -> syntax.Conditional:
        then, condition, otherwise = parts[::2]
        return syntax.Conditional(_span(parts), condition, then, otherwise)

    def logical(self, parts: Parts) -> syntax.Logical:
        return syntax.Logical(_span(parts), parts[1].text, tuple(parts[::2]))

    def comparison(self, parts: Parts) -> syntax.Comparison:
        return syntax.Comparison(_span(parts), tuple(parts[::2]), _operators(parts))

    def not_in(self, parts: Parts) -> Token:
        return Token("symbol", "not in", _span(parts))

    def operation(self, parts: Parts) -> syntax.Operation:
        return syntax.Operation(_span(parts), tuple(parts[::2]), _operators(parts))

    def unary(self, parts: Parts) -> syntax.Unary:
        return syntax.Unary(_span(parts), parts[0].text, parts[1])

    def index(self, parts: Parts) -> syntax.Index:
        return syntax.Index(_span(parts), parts[0], _values(parts[1:]))

    def slice(self, parts: Parts) -> syntax.Slice:
        bounds: list[syntax.Expression | None] = [None, None, None]
        colons = 0
        for part in parts[2:-1]:
            if isinstance(part, Token):
                colons += 1
            else:
                bounds[colons] = part
        return syntax.Slice(_span(parts), parts[0], *bounds)

    def call(self, parts: Parts) -> syntax.Call:
        return syntax.Call(_span(parts), self.name(parts), _values(parts))

    def group(self, parts: Parts) -> syntax.Expression:
        # The span takes in the brackets, or that of `(a + b) * c` would start inside them.
        inner: syntax.Expression = parts[1]
        return replace(inner, span=_span(parts))

    def tuple_(self, parts: Parts) -> syntax.Tuple:
        return syntax.Tuple(_span(parts), _values(parts))

    def list_(self, parts: Parts) -> syntax.List:
        return syntax.List(_span(parts), _values(parts))

    def bare_generator(self, parts: Parts) -> syntax.Generator:
        return syntax.Generator(_span(parts), parts[0], tuple(parts[1:]))

    def name(self, parts: Parts) -> syntax.Name:
        return syntax.Name(parts[0].span, parts[0].text)

    def number(self, parts: Parts) -> syntax.Number:
        return syntax.Number(parts[0].span, int(parts[0].text))

    def box(self, parts: Parts) -> syntax.Box:
        return syntax.Box(parts[0].span, tuple(map(int, re.findall("[0-9]+", parts[0].text))))

    def text(self, parts: Parts) -> syntax.Text:
        written = parts[0].text
        if written.startswith(('"""', "'''")):
            return syntax.Text(parts[0].span, written[3:-3])
        # Other backslashes stay, so that a Windows path reads as written.
        return syntax.Text(parts[0].span, re.sub(r"""\\(["'\\])""", r"\1", written[1:-1]))


def _span(parts: Parts) -> Span:
    first = parts[0].span
    return Span(first.source, first.start, parts[-1].span.end)


def _only(kind: type[Wanted], parts: Parts) -> tuple[Wanted, ...]:
    return tuple([part for part in parts if isinstance(part, kind)])


def _values(parts: Parts) -> tuple[syntax.Expression, ...]:
    return _only(syntax.Expression, parts)


def _operators(parts: Parts) -> tuple[str, ...]:
    return tuple([token.text for token in parts[1::2]])


def _by_topic(phrases: Iterable[Phrase]) -> dict[str, Phrase]:
    found: dict[str, Phrase] = {}
    for phrase in phrases:
        topic = "motion" if phrase.words in ("free", "one-sided", "fixed") else phrase.words
        if earlier := found.get(topic):
            clash = f"contradicts `{earlier.words}`"
            fault = "is given twice" if earlier.words == phrase.words else clash
            raise error(f"`{phrase.words}` {fault}", phrase.span, "keep one of them")
        found[topic] = phrase
    return found


def _modifiers(phrases: dict[str, Phrase]) -> syntax.Modifiers:
    copies = phrases["copies"].values[0] if "copies" in phrases else None
    motion: Any = phrases["motion"].words if "motion" in phrases else None
    modifiers = syntax.Modifiers(copies, motion, "with mirrors" in phrases)
    if motion:
        check_motion(modifiers, phrases["motion"].span)
    return modifiers


def check_motion(modifiers: syntax.Modifiers, motion_span: Span) -> None:
    if modifiers.mirrors and modifiers.motion in ("free", "fixed"):
        raise error(
            f"`{modifiers.motion}` contradicts `with mirrors`, which makes pieces one-sided",
            motion_span,
            "keep one of them",
        )
