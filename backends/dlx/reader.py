"""Reads exact-cover files, in Knuth's form or in the dialect with `//`, `\\` and `C[2:3]`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from puzzlec.compiler.model import Cost, Counts, Labels, Model
from puzzlec.compiler.ragged import Ragged, ints
from puzzlec.grammar import limits
from puzzlec.grammar.diagnostics import Diagnostic, PuzzleError, error, suggestion, warning
from puzzlec.grammar.source import Source, Span

SUFFIXES = (".dlx", ".xc", ".xcc", ".mcc")

_SLICE = 1 << 16
_BOUNDS = r"(?:(?P<low>[0-9]{1,9}):)?(?P<high>[0-9]{1,9})"
_NAME = r"(?P<name>[^:|]+)"
_ITEM_FORMS = [re.compile(f) for f in (rf"{_BOUNDS}\|{_NAME}", rf"{_NAME}\[{_BOUNDS}\]", _NAME)]
# A `\` that ends a comment continues nothing, and a `|` after a continuation starts no comment.
_COMMENT_OR_BREAK = re.compile(r"(?m)^[^\S\n]*+\|.*|(\\[^\S\n]*+\n[^\S\n]*+)(\|?)")
_COST = re.compile(r"\|([0-9]{1,12})")


@dataclass(frozen=True)
class _Line:
    source: Source
    start: int
    text: str

    def span(self, place: int) -> Span:
        word = list(re.finditer(r"\S+", self.text))[place]
        return Span(self.source, self.start + word.start(), self.start + word.end())

    def fault(self, place: int, message: str, help: str | None = None) -> PuzzleError:
        return error(message, self.span(place), help)


@dataclass
class CoverProblem:
    name: str
    bounds: dict[str, tuple[int, int]] = field(default_factory=dict)  # of the primary items
    secondary: dict[str, None] = field(default_factory=dict)
    options: list[list[str]] = field(default_factory=list)  # the words of each
    costs: dict[int, int] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)

    def fault(self, chosen: Iterable[int]) -> str | None:
        """Judges a cover directly."""
        uses = Counter(word for option in chosen for word in self.options[option])
        for item, (low, high) in self.bounds.items():
            if not low <= uses[item] <= high:
                return f"item {item} is covered {uses[item]} times"
        claims = Counter[str]()
        for word, times in uses.items():
            claims[word.partition(":")[0]] += 1 if ":" in word else times
        clashes = (item for item in self.secondary if claims[item] > 1)
        return next((f"options clash on item {item}" for item in clashes), None)

    def model(self) -> Model:
        names = [*self.bounds, *self.secondary]
        codes = {name: (number, 0) for number, name in enumerate(names)}
        palettes: dict[str, int] = defaultdict(int)
        for word in dict.fromkeys(word for words in self.options for word in words):
            if word not in codes:
                item = word.partition(":")[0]
                palettes[item] += 1
                codes[word] = (codes[item][0], palettes[item])
        pairs = [codes[word] for words in self.options for word in words]
        items, colours = np.array(pairs, np.int64).reshape(-1, 2).T
        literals = 2 * np.arange(len(self.options)) + 2
        holders = np.repeat(literals, ints(map(len, self.options)))
        rows, colouring = (Ragged.grouped(items, x, len(names)) for x in (holders, colours))
        bounds = [*self.bounds.values(), *[(0, 1)] * len(self.secondary)]
        low, high = np.array(bounds, np.int64).T
        coloured = rows.sums(colouring.values) > 0
        origins = np.arange(len(names))
        labels = Labels(
            [f"title: {self.name}"],
            lambda option: " ".join(self.options[option]),
            lambda origin: names[origin] if origin >= 0 else None,
            lambda origin: "primary items" if origin < len(self.bounds) else "secondary items",
        )
        cost = Cost(literals[list(self.costs)], ints(self.costs.values()), 0, 1)
        return Model(
            variable_count=len(literals),
            counts=Counts.plain(rows, low, high, origins).where(~coloured),
            facts=literals,
            labels=labels,
            cost=cost if self.costs else None,
            colourings=Counts(rows, colouring.values, low, high, origins).where(coloured),
        )


def read_cover_problem(source: Source) -> CoverProblem:
    _check_size(source.text)
    problem, lines = CoverProblem(source.name), _lines(source)
    if (header := next(lines, None)) is None:
        help = (
            "the first line that is not a comment lists the items; a line that starts with | is one"
        )
        raise error("this file has no items", Span(source, 0, 0), help)
    _read_items(header, problem)
    plain = {*problem.bounds, *problem.secondary}
    for line in lines:
        words = line.text.split()
        cost = None
        if len(plain.intersection(words)) < len(words):
            words, cost = _read_option(line, words, problem)
        if problem.bounds.keys().isdisjoint(words):
            if len(problem.warnings) < 5:
                message = "this option has no primary item, so it is left out"
                problem.warnings.append(warning(message, line.span(0)))
            continue
        if cost is not None:
            problem.costs[len(problem.options)] = cost
        problem.options.append(words)
    return problem


def _check_size(text: str) -> None:
    """Counts the words a slice at a time, since holding them all is what takes the memory."""
    if len(text) > 2 * limits.CLAUSES.value:
        slices = (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))
        limits.CLAUSES.check(sum(len(part.split()) for part in slices))


def _lines(source: Source) -> Iterator[_Line]:
    """Comments and continuations become spaces, so that every word keeps its place."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    def joined(found: re.Match[str]) -> str:
        return " " * len(found[1]) + found[2] if found[1] else found[0]

    text = re.sub(r"(?<!\S)//.*", blank, source.text) if "//" in source.text else source.text
    if "\\" in text:
        text = _COMMENT_OR_BREAK.sub(joined, text)
    for line in re.finditer(r"(?m)^[^\S\n]*+[^|\s].*", text):
        yield _Line(source, line.start(), line[0])


def _read_items(line: _Line, problem: CoverProblem) -> None:
    is_primary = True
    for place, word in enumerate(line.text.split()):
        if word == "|" and is_primary:
            is_primary = False
            continue
        forms = _ITEM_FORMS if is_primary else _ITEM_FORMS[-1:]
        found = next(filter(None, (form.fullmatch(word) for form in forms)), None)
        if found is None:
            help = "write one bar, with spaces round it, and a primary item's bounds as in `2:3|A`"
            raise line.fault(place, f"`{word}` is not an item", help)
        name, parts = found["name"], found.groupdict()
        if name in problem.bounds or name in problem.secondary:
            raise line.fault(place, f"the item `{name}` is listed twice")
        high = int(parts.get("high") or 1)
        low = int(parts.get("low") or high)
        if not low <= high > 0:
            raise line.fault(
                place, "the upper bound must be at least 1, and at least the lower one"
            )
        if is_primary:
            problem.bounds[name] = (low, high)
        else:
            problem.secondary[name] = None


def _read_option(
    line: _Line, words: Sequence[str], problem: CoverProblem
) -> tuple[list[str], int | None]:
    kept: dict[str, str] = {}
    cost = None
    for place, word in enumerate(words):
        if found := _COST.fullmatch(word):
            cost = (cost or 0) + int(found[1])
            continue
        item, colon, colour = word.partition(":")
        if item not in problem.bounds and item not in problem.secondary:
            help = suggestion(item, [*problem.bounds, *problem.secondary][:2000])
            raise line.fault(place, f"unknown item `{item}`", help)
        if item in kept:
            raise line.fault(place, f"this option has the item `{item}` twice")
        if colon and (item in problem.bounds or not colour):
            raise line.fault(place, "a colour goes after a secondary item, as in `X:a`")
        kept[item] = word
    return list(kept.values()), cost
