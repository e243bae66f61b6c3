"""Tokens to statements: a line ends one, unless a bracket is open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.grammar.language.tokens import Token

CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
OPENER_OF = {closer: opener for opener, closer in CLOSER_OF.items()}


def statements_in(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each statement's tokens. The only newlines left are those between statements in braces."""
    _mark_unpaired_brackets(tokens)
    statement: list[Token] = []
    opened: list[str] = []
    unclosed = False
    for position, token in enumerate(tokens):
        if token.kind != "newline":
            if token.text in CLOSER_OF:
                if token.fault:
                    unclosed = True
                else:
                    opened.append(token.text)
            elif token.text in OPENER_OF and not token.fault:
                opened.pop()
                if statement[-1].kind == "newline":
                    statement.pop()
            statement.append(token)
        elif opened:
            if opened[-1] == "{" and statement[-1].text not in ("{", "\n"):
                statement.append(token)
        elif statement and not (unclosed and _looks_continued(tokens[position + 1 : position + 2])):
            yield statement
            statement, unclosed = [], False
    if statement:
        yield statement


def lines_of_blocks(statement: list[Token]) -> Iterator[list[Token]]:
    """A statement with its blocks emptied, then those inside them, so each can fail by itself."""
    unfinished: list[list[Token]] = [[]]
    for token in statement:
        is_brace = token.text in ("{", "}") and not token.fault
        ends_line = token.kind == "newline" or (is_brace and token.text == "}")
        if ends_line and (line := unfinished.pop()):
            yield line
        if token.kind != "newline":
            unfinished[-1].append(token)
        if token.kind == "newline" or (is_brace and token.text == "{"):
            unfinished.append([])
    yield from unfinished


def _looks_continued(following: list[Token]) -> bool:
    """Indented lines after an unclosed bracket are taken as part of the same fault."""
    return any(token.spaced or token.kind != "word" for token in following)


def _mark_unpaired_brackets(tokens: list[Token]) -> None:
    opened: list[Token] = []
    waiting: Counter[str] = Counter()
    for token in tokens:
        if token.text in CLOSER_OF:
            opened.append(token)
            waiting[token.text] += 1
        elif token.text in OPENER_OF:
            wanted = OPENER_OF[token.text]
            if not waiting[wanted]:
                token.fault = Diagnostic(
                    f"this `{token.text}` closes nothing",
                    token.span,
                    f"add `{wanted}` or remove it",
                )
                continue
            while (opener := opened.pop()).text != wanted:
                waiting[opener.text] -= 1
                _mark_unclosed(opener)
            waiting[wanted] -= 1
    for opener in opened:
        _mark_unclosed(opener)


def _mark_unclosed(opener: Token) -> None:
    opener.fault = Diagnostic(
        f"this `{opener.text}` is never closed",
        opener.span,
        f"end it with `{CLOSER_OF[opener.text]}`",
    )
