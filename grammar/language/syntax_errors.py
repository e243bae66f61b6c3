"""Says in plain words why the parser stopped at a token."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.source import Span
from puzzlec.grammar.language import keywords
from puzzlec.grammar.language.tokens import Token, quoted

_EXAMPLES = {
    "puzzle": 'puzzle "Title"',
    "param": "param n = 8",
    "let": "let n = 8",
    "def": "def double(n) = 2 * n",
    "import": 'import "shapes.puzzle"',
    "grid": "grid square",
    "cover": "cover partial",
    "crossings": "crossings allowed",
    "symmetries": "symmetries rotations",
    "region": "region 6x10",
    "pieces": "pieces pentominoes except X copies 2",
    "piece": "piece D = 1x2 copies any",
    "var": "var digit[cells] in 1..9",
    "hidden": "hidden var hue[cells] in 1..3",
    "interchangeable": "interchangeable hue",
    "for": "for line in rows: covered(line) == 1",
    "minimize": "minimize placed(X)",
    "maximize": "maximize placed(X)",
    "expect": "expect 92 solutions",
    "touches": "X touches boundary",
    "adjacent": "X adjacent to F, N",
    "near": "X near F, N",
    "every": "every piece touches boundary",
    "some": "some X covers (0, 0)",
    "no": "no piece near another",
    "meet": "no 4 pieces meet",
    "solution": "solution symmetric under half_turn",
}
_OPERATORS = keywords.CONNECTIVES | {"+", "-", "*", "&", "==", "!=", "<", "<=", ">", ">="}
_BOX_FIX = "write `box(rows, columns)` unless the sides are plain numbers"
_CONTINUE_FIX = "to continue on another line, put the whole expression in brackets"


@dataclass(frozen=True)
class Stop:
    """Where the parser stopped."""

    before: list[Token]  # the statement so far
    found: Token | None  # None at the end of the line
    accepted: set[str]  # keywords and symbols as written; NAME, NUMBER and TEXT
    previous_is_name: bool

    @property
    def text(self) -> str:
        return self.found.text if self.found else ""

    @property
    def previous(self) -> str:
        return self.before[-1].text if self.before else ""

    @property
    def span(self) -> Span:
        if self.found:
            return self.found.span
        last = self.before[-1].span
        return Span(last.source, last.end, last.end)


def explain(stop: Stop) -> Diagnostic:
    return next(_explanations(stop))


def keyword_as_name(word: str, span: Span) -> Diagnostic:
    return Diagnostic(
        f"`{word}` is a keyword, so it cannot be a name", span, f"choose another, such as `{word}_`"
    )


def _explanations(stop: Stop) -> Iterator[Diagnostic]:
    """The likeliest cause comes first."""
    text, span, accepted = stop.text, stop.span, stop.accepted
    wants_name = "NAME" in accepted and "NUMBER" not in accepted
    if text in keywords.RESERVED and wants_name and stop.previous not in ("touches", "outer"):
        yield keyword_as_name(text, span)
    if text == "=" and "==" in accepted:
        declares = len(stop.before) == 1 and stop.previous_is_name
        also = f", or `let {stop.previous} = ...` to name a value" if declares else ""
        yield Diagnostic("`=` does not compare", span, f"write `==`{also}")
    if text in ("=", ":") and len(stop.before) == 1 and (example := _EXAMPLES.get(stop.previous)):
        yield Diagnostic(f"`{stop.previous}` takes no `{text}`", span, f"for example: {example}")
    if stop.previous == "not" and text in keywords.RELATIONS:
        fix = f"write `not X {text} ...` or `no X {text} ...`"
        yield Diagnostic("`not` goes before the whole rule", stop.before[-1].span, fix)
    if text == "xor" and "!=" in accepted:
        yield Diagnostic("there is no `xor`", span, "write `a != b`, with each rule in brackets")
    if _is_hidden_without_var(stop):
        yield Diagnostic("`hidden` goes before `var`", span, f"for example: {_EXAMPLES['hidden']}")
    yield from _misspellings(stop)
    if ":" in accepted and "]" not in accepted:
        yield _missing_colon(stop)
    if re.fullmatch("[xX][0-9]*", text) and "at" in accepted:
        yield Diagnostic("`x` joins only plain numbers", span, _BOX_FIX)
    if not text and stop.previous in (":", "=") and "{" in accepted:
        yield Diagnostic(
            f"expected a statement after `{stop.previous}`",
            span,
            "put it on the same line, or open `{` here for several lines and end with `}`",
        )
    yield Diagnostic(_plain_cause(stop), span, _fix(stop))


def _is_hidden_without_var(stop: Stop) -> bool:
    earlier = stop.before[-2].text if len(stop.before) > 1 else "\n"
    is_word = stop.found is not None and stop.found.kind == "word"
    return stop.previous == "hidden" and earlier in ("\n", ":", "{", "=") and is_word


def _has_argument_after_generator(stop: Stop) -> bool:
    """In an open call, a comma follows a whole `for ... in ...` and starts no other loop."""
    # For each open bracket: "other", or how far a call has got through `for`, `in` and `,`.
    states, previous = ["other"], None
    moves = {"call": ["for"], "for": ["in"], "in": ["for", ","], ",": ["in"]}
    for token in [*stop.before, *([stop.found] if stop.found and stop.text == "," else [])]:
        if token.text in ("(", "["):
            is_call = token.text == "(" and previous is not None and previous.kind == "word"
            states.append("call" if is_call else "other")
        elif token.text in (")", "]") and len(states) > 1:
            states.pop()
        elif token.text in moves.get(states[-1], []):
            states[-1] = token.text
        previous = token
    return "," in states


def _missing_colon(stop: Stop) -> Diagnostic:
    head = ""  # the word that opens the innermost statement
    for previous, token in pairwise(["\n", *(token.text for token in stop.before)]):
        if previous in ("\n", ":", "{", "=") and token in ("for", "if"):
            head = token
    if head == "if":
        fix = "write `if n > 3: RULE`, or `a implies b` if the condition depends on the solution"
        return Diagnostic("a `:` is missing after the condition", stop.span, fix)
    fix = f"for example: {_EXAMPLES['for']}"
    return Diagnostic("a `:` is missing after the `for` part", stop.span, fix)


def _misspellings(stop: Stop) -> Iterator[Diagnostic]:
    from difflib import SequenceMatcher

    suspects: list[tuple[Token, set[str]]] = []
    if stop.found and stop.found.kind == "word" and stop.text not in keywords.RESERVED:
        words = {word for word in stop.accepted if word.islower()}
        suspects.append(
            (stop.found, words | ({"symmetric"} if stop.previous == "solution" else set()))
        )
    if stop.previous_is_name and stop.found and keywords.starts_value(stop.found):
        suspects.append((stop.before[-1], _keywords_for_previous(stop)))
    guesses = [
        (SequenceMatcher(None, token.text.lower(), word).ratio(), word, token)
        for token, words in suspects
        if token.text not in words and 1 < len(token.text) < 20
        for word in sorted(words)
    ]
    if not guesses:
        return
    likeness, word, token = max(guesses, key=lambda guess: guess[0])
    if likeness > 0.65:
        what = (
            "statement" if word in keywords.STATEMENT_WORDS and token is not stop.found else "word"
        )
        yield Diagnostic(f"unknown {what} `{token.text}`", token.span, f"did you mean `{word}`?")


def _keywords_for_previous(stop: Stop) -> set[str]:
    """The keywords that the name before the stop may have been meant as."""
    earlier = stop.before[-2].text if len(stop.before) > 1 else "\n"
    words = {"not", "solution", *keywords.QUANTIFIERS}
    if earlier in ("\n", ":", "{") or (earlier == "=" and stop.before[0].text == "def"):
        return words | keywords.STATEMENT_WORDS | {"interchangeable"}
    return {"touches": {"outer"}, "near": {"only"}}.get(earlier, words)


def _plain_cause(stop: Stop) -> str:
    found = "a string" if stop.found and stop.found.kind == "text" else quoted(stop.text)
    if not stop.before:
        return f"a {'statement' if 'let' in stop.accepted else 'value'} cannot start with {found}"
    wanted = _wanted(stop.accepted)
    if not stop.found:
        return f"expected {wanted} before the end of the line" if wanted else "this is unfinished"
    return f"expected {wanted}, not {found}" if wanted else f"did not expect {found} here"


def _wanted(accepted: set[str]) -> str | None:
    if {"NAME", "NUMBER"} <= accepted:
        return "a value"
    if "$END" in accepted:
        return "the end of the line" if len(accepted) == 1 else None
    if "else" in accepted:
        return "`else`"
    if "touches" in accepted and "+" not in accepted:
        return "a relation such as `touches`, `covers` or `adjacent to`"
    if "and" in accepted:  # an operator could follow, but listing them all helps nobody
        accepted = accepted & {",", ")", "]", "}"}
    kinds = {"NAME": "a name", "NUMBER": "a number", "TEXT": "a string in quotes"}
    choices = sorted(
        kinds.get(item, f"`{item}`") for item in accepted if item in kinds or not item.isupper()
    )
    if not 0 < len(choices) <= 4:
        return None
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _fix(stop: Stop) -> str | None:
    text, accepted = stop.text, stop.accepted
    if _has_argument_after_generator(stop):
        return "beside other arguments, a generator needs brackets: `f((x for x in xs), y)`"
    if text == "{":
        return "a list is written `[1, 2]`; braces go straight after `for ...:` or `def ... =`"
    if text == ":" and stop.previous.isdecimal():
        return "a range is written `1..9`"
    if text == "one" and "one-sided" in accepted:
        return "did you mean `one-sided`?"
    if text in keywords.STATEMENT_WORDS - {"for"} and "$END" in accepted:
        return "put each statement on a line of its own"
    if text == "," and stop.before[-2:-1] and stop.before[-2].text == "interchangeable":
        return "give each array a statement of its own; they are renamed independently"
    if text == "," and "$END" in accepted:
        return "put a list in square brackets: `[F, N]`"
    if text == "for" and stop.before:
        return "a generator needs brackets of its own: `all(x > 0 for x in xs)`"
    if text == "else" and not stop.before:
        return "an `if` statement has no `else`: add `if not ...:`, or write `a if c else b`"
    if text == "//" and not stop.before:
        return "a comment starts with `#`"
    if not stop.before and text in _OPERATORS and "let" in accepted:
        return _CONTINUE_FIX
    if not text and "NUMBER" in accepted and stop.previous in _OPERATORS:
        return _CONTINUE_FIX
    # The nearest keyword that still shapes this place shows the form that was meant.
    for position in reversed(range(len(stop.before))):
        token = stop.before[position]
        if token.text in ("\n", "{", ":"):
            break
        if position and stop.before[position - 1].text in keywords.QUANTIFIERS:
            continue
        if token.type != "NAME" and token.text in _EXAMPLES:
            return f"for example: {_EXAMPLES[token.text]}"
    return None
