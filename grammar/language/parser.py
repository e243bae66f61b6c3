"""The language's text to a syntax tree."""

from __future__ import annotations

from collections.abc import Container
from functools import partial
from typing import Any, cast

from lark import UnexpectedToken

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.faults import Faults
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords
from puzzlec.grammar.language.lines import CLOSER_OF, OPENER_OF, lines_of_blocks, statements_in
from puzzlec.grammar.language.recovery import PartlyRead, provided_by
from puzzlec.grammar.language.syntax_errors import Stop, explain
from puzzlec.grammar.language.tables import cached_parser, terminal_names
from puzzlec.grammar.language.tokens import Locate, Token, scan
from puzzlec.grammar.nesting import check_nesting

# A level of nesting leaves fewer entries than this on the parser's stack.
_STACK_PER_LEVEL = 20


def parse(source: Source) -> syntax.Spec:
    statements, faults, lost = _sound_statements(source.text, partial(Span, source))
    spec = syntax.Spec(source, statements)
    if faults:
        raise PartlyRead(faults.in_order(), spec, lost)
    return spec


def parse_expression(source: Source) -> syntax.Expression:
    """One value. A list such as `F,I,L` needs no brackets, and gives a Tuple."""
    return expression_from(source.text, partial(Span, source))


def statements_from(text: str, locate: Locate) -> tuple[syntax.Statement, ...]:
    statements, faults, _ = _sound_statements(text, locate)
    faults.raise_any()
    return statements


def _sound_statements(
    text: str, locate: Locate
) -> tuple[tuple[syntax.Statement, ...], Faults, set[str]]:
    statements = []
    faults = Faults()
    lost: set[str] = set()
    for tokens in statements_in(scan(text, locate)):
        try:
            statements.append(cast(syntax.Statement, _parse_tokens(tokens, "statement")))
        except PuzzleError as first:
            faults.add(*(_faults_by_line(tokens) or first).diagnostics)
            lost |= provided_by(" ".join(token.text for token in tokens))
    return tuple(statements), faults, lost


def expression_from(text: str, locate: Locate) -> syntax.Expression:
    return cast(syntax.Expression, _parse_fragment(text, locate, "value"))


def piece_set_from(text: str, locate: Locate) -> syntax.PieceSet:
    """What follows the keyword `pieces`."""
    return cast(syntax.PieceSet, _parse_fragment(text, locate, "piece_set"))


def _parse_fragment(text: str, locate: Locate, start: str) -> syntax.Node:
    lines = list(statements_in(scan(text, locate)))
    if not lines:
        raise error("expected a value, but there is nothing here", locate(0, len(text)))
    return _parse_tokens([token for line in lines for token in line], start)


def _faults_by_line(statement: list[Token]) -> PuzzleError | None:
    """The parser stops at a block's first bad line; this finds the others too."""
    if not any(token.text == "{" for token in statement):
        return None
    faults = Faults()
    try:
        for line in lines_of_blocks(statement):
            with faults.gathering():
                _parse_tokens(line, "statement")
        faults.raise_any()
    except PuzzleError as found:
        return found
    return None


def _parse_tokens(tokens: list[Token], start: str) -> syntax.Node:
    _raise_token_fault(tokens)
    # Lark reads only `type` from a token, so ours go in as they are and keep their spans.
    parser: Any = cached_parser().parse_interactive(start=start)
    state = parser.parser_state
    names = terminal_names()
    deepest = limits.NESTING.value
    in_bare_list = False
    brackets = 0
    position = 0
    try:
        for position, token in enumerate(tokens):
            text = token.text
            if token.kind == "word":
                token.type = _word_type(tokens, position, parser.choices())
                if not brackets and token.type != "NAME" and text in keywords.LIST_OPENERS:
                    in_bare_list = True
            elif token.kind != "symbol":
                token.type = token.kind.upper()
            elif text == "," and in_bare_list and not brackets:
                token.type = "LIST_COMMA"
            else:
                token.type = names[text]
                if text not in "{}":
                    brackets += (text in CLOSER_OF) - (text in OPENER_OF)
            if brackets > deepest or len(state.state_stack) > _STACK_PER_LEVEL * deepest:
                limits.NESTING.check(deepest + 1, token.span)
            state.feed_token(token)
        position = len(tokens)
        node: syntax.Node = state.feed_token(Token("newline", "", token.span, type="$END"), True)
    except UnexpectedToken:
        raise PuzzleError(explain(_stop(tokens, position, parser.accepts()))) from None
    if 2 * len(tokens) > deepest:  # a token adds at most two levels
        check_nesting(node)
    return node


def _raise_token_fault(tokens: list[Token]) -> None:
    if faulty := [token for token in tokens if token.fault]:
        # An unclosed string swallows closing brackets, so it is the cause and they are not.
        cause = min(faulty, key=lambda token: token.kind == "symbol")
        assert cause.fault
        raise PuzzleError(cause.fault)


def _word_type(tokens: list[Token], position: int, acceptable: Container[str]) -> str:
    word = tokens[position].text
    keyword = terminal_names().get(word)
    if keyword is None:
        return "NAME"
    if word in keywords.RESERVED or word == "one-sided":
        previous = tokens[position - 1]
        is_setting = position and previous.text in keywords.SETTINGS and previous.type != "NAME"
        return "NAME" if is_setting else keyword
    if keyword in acceptable and (
        "NAME" not in acceptable or keywords.is_keyword(tokens, position)
    ):
        return keyword
    return "NAME"


def _stop(tokens: list[Token], position: int, accepted: set[str]) -> Stop:
    written = {name: text for text, name in terminal_names().items()}
    at_end = position == len(tokens) or tokens[position].kind == "newline"
    return Stop(
        before=tokens[:position],
        found=None if at_end else tokens[position],
        accepted={written.get(name, name) for name in accepted},
        previous_is_name=position > 0 and tokens[position - 1].type == "NAME",
    )
