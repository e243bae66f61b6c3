"""Text to tokens. What cannot be a token becomes one that carries its fault."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, cast

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.source import Span

Kind = Literal["word", "number", "box", "text", "symbol", "newline", "fault"]

# Turns offsets in the scanned text into a place in the file, which differ for a YAML string.
Locate = Callable[[int, int], Span]

LONGEST_NUMBER = 600  # digits; Python can always convert this many


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    span: Span
    spaced: bool = True  # whether white space comes before it
    fault: Diagnostic | None = None
    type: str = ""  # its terminal in the grammar, which for a word depends on where it stands


_SPACE = r"(?:[^\S\n]|[\ufeff\u200b])"
_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""(?P<space>{_SPACE}*+(?:\#[^\n]*)?)(?:
        (?P<symbol>\.\.(?!\.)|\*\*|//|[=!<>]=(?!=)|[()\[\]{{}},:+*%]|-(?!>)|&(?!&)|[<=](?![<=>])|>(?![<>]))
      | (?P<box>[0-9]++(?:{_SPACE}*+[xX×]{_SPACE}*+[0-9]++)+(?!\w|\.[0-9]))
      | (?P<number>[0-9]++(?!\w|\.[0-9]))
      | (?P<word>one-sided\b|[^\W\d]{_LETTER}*+'*)
      | (?P<newline>\n)
      | (?P<text>\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''
          | "(?!"")(?:[^"\\\n]|\\.)*+" | '(?!'')(?:[^'\\\n]|\\.)*+')
      | (?P<fault>(?:\"\"\"|''')[\s\S]*|["'].*|[0-9]+\.[0-9]+|[0-9]\w+|\.+|[=!<>-][<=>]+|&&|\|\||.)
      | \Z
    )""",
    re.VERBOSE,
)

_INSTEAD = {
    "/": "write `//` to divide whole numbers",
    "^": "write `**` for a power",
    "!": "write `not`",
    "~": "write `not`",
    "&&": "write `and`",
    "||": "write `or`",
    "|": "write `or` between rules, or `+` to unite shapes",
    "=>": "write `implies`, or `>=` to compare",
    "->": "write `implies`",
    "==>": "write `implies`",
    "=<": "write `<=`",
    "<>": "write `!=`",
    "≠": "write `!=`",
    "!==": "write `!=`",
    "===": "write `==`",
    "≤": "write `<=`",
    "≥": "write `>=`",
    ";": "put each statement on a line of its own",
    "\\": "to continue a line, put the expression in brackets",
    "×": "write `box(rows, columns)` unless the sides are plain numbers, or `*` to multiply",
    ".": 'a range is written `1..9`; a file name goes in quotes, and a picture in `"""`',
    "...": 'a range is written `1..9`; a picture goes in `"""`',
    **dict.fromkeys("–—−", "write a plain `-`"),
}


def scan(text: str, locate: Locate) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind = cast("Kind | Literal['space']", match.lastgroup)
        if kind == "space":
            break
        start, end = match.span(kind)
        token = Token(kind, match[kind], locate(start, end), start > match.start())
        if kind == "word" and not token.text.isascii():
            token.text = unicodedata.normalize("NFC", token.text)
        elif kind == "number" or kind == "box":
            token.fault = _digits_fault(token)
        elif kind == "fault":
            if token.text.startswith(('"""', "'''")):
                return _end_at_unclosed_picture([*tokens, token])
            token.fault = _stray_fault(token)
        tokens.append(token)
    return tokens


def _digits_fault(token: Token) -> Diagnostic | None:
    for digits in re.findall("[0-9]+", token.text):
        if len(digits) > LONGEST_NUMBER:
            return Diagnostic(f"this number has more than {LONGEST_NUMBER} digits", token.span)
        if digits[0] == "0" and len(digits) > 1:
            return Diagnostic(
                "a number cannot start with 0",
                token.span,
                f"write `{int(digits)}`; if each digit matters, put them in a picture",
            )
    return None


def _stray_fault(token: Token) -> Diagnostic:
    text, span = token.text, token.span
    if text[0] in "\"'":
        opener = Span(span.source, span.start, span.start + 1)
        return Diagnostic("this string is never closed", opener, f"end it with {text[0]}")
    if text in "“”„‘’«»′":
        return Diagnostic(f"{text} is a curly quote", span, "write a straight one: \" or '")
    if re.fullmatch(r"[0-9]+\.[0-9]+", text):
        return Diagnostic("numbers must be whole", span, "a range is written `1..9`")
    if text[0] in "0123456789":
        fix = (
            "write `box(rows, columns)` unless the sides are plain numbers"
            if re.match("[0-9]+[xX]", text)
            else "a name starts with a letter, and a product needs `*`"
        )
        return Diagnostic(f"{quoted(text)} is neither a number nor a name", span, fix)
    shown = quoted(text) if text.isprintable() else f"the character U+{ord(text[0]):04X}"
    return Diagnostic(f"{shown} has no meaning here", span, _INSTEAD.get(text))


def _end_at_unclosed_picture(tokens: list[Token]) -> list[Token]:
    """An unclosed picture takes the next one's opening quotes, so the last is seldom to blame."""
    last = next(
        (
            position
            for position, token in enumerate(tokens)
            if token.kind == "text"
            and re.search(r"\n[^\n]*(=|[a-z]{4})\s*...\Z", token.text[-200:])
        ),
        len(tokens) - 1,
    )
    quotes, span = tokens[last].text[:3], tokens[last].span
    opener = Span(span.source, span.start, span.start + 3)
    fault = Diagnostic("this picture is never closed", opener, f"end it with {quotes}")
    return [*tokens[:last], Token("fault", quotes, opener, fault=fault)]


def quoted(text: str) -> str:
    """A user's text for a message, kept short."""
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}...`"
