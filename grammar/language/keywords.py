"""Which words are keywords. Few always are; the rest are names wherever a name makes sense."""

from __future__ import annotations

from puzzlec.grammar.language.tokens import Token

QUANTIFIERS = frozenset({"every", "some", "no"})
CONNECTIVES = frozenset({"and", "or", "implies", "in", "if", "else", "for"})
RESERVED = QUANTIFIERS | CONNECTIVES | {"not", "def", "minimize", "maximize"}

SETTINGS = frozenset({"grid", "cover", "crossings", "symmetries"})
DECLARATIONS = frozenset({"param", "let", "def", "var", "piece"})
STATEMENT_WORDS = (
    SETTINGS
    | DECLARATIONS
    | {"puzzle", "import", "region", "pieces", "for", "minimize", "maximize", "expect"}
)
RELATIONS = frozenset({"touches", "covers", "inside", "overlaps", "crosses", "adjacent", "near"})
MODIFIERS = frozenset({"copies", "free", "one-sided", "fixed", "with", "except"})
LIST_OPENERS = frozenset({"adjacent", "near", "except"})

_INFIX = RELATIONS | {"at", "matches"}


def is_keyword(tokens: list[Token], position: int) -> bool:
    """Decides for an unreserved word at a place where the grammar takes both it and a name."""
    word = tokens[position].text
    ahead = tokens[position + 1 : position + 3]
    if word == "solution":
        return bool(ahead) and ahead[0].text in ("symmetric", "under")
    if word == "hidden":
        return bool(ahead) and ahead[0].text == "var"
    if word == "interchangeable":
        return bool(ahead) and ahead[0].kind == "word" and _opens_statement(word, *ahead)
    if word == "outer" or (position and tokens[position - 1].text in QUANTIFIERS):
        return True
    if word == "only":
        return bool(ahead) and starts_value(ahead[0])
    if not ahead:
        return position == 0  # a lone `region` is far more often unfinished than a variable
    return _opens_statement(word, *ahead)


def starts_value(token: Token) -> bool:
    if token.kind == "symbol":
        return token.text in ("(", "[")
    return token.kind != "newline" and token.text not in CONNECTIVES


def _opens_statement(word: str, second: Token, third: Token | None = None) -> bool:
    if second.text in ("(", "["):
        return second.spaced  # `region [(0, 0)]`, but `region[cell] == 1`
    if second.kind != "word":
        return starts_value(second) or second.text in ("=", ":")
    if third is None:
        return True
    if second.text == "not":
        return third.text != "in" or word == "var"
    if second.text in CONNECTIVES:  # `cover or x`, but `let or = 1` is a bad declaration
        return third.text in ("=", "in") or (word == "var" and not third.spaced)
    if second.text in _INFIX:  # `grid matches "..."` and `piece near F`, but `let near = 1`
        if third.text in ("(", "[") and not third.spaced:
            return not (word == "piece" and third.text == "(")
        return not starts_value(third) or third.text in MODIFIERS
    return True
