"""Reads exact-cover files, in Knuth's form or in the dialect with `//`, `\\` and `C[2:3]`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from puzzlec.backends.dlx.dialects import Line, Reading, knuths_reading, second_reading
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, error, suggestion, warning
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.flat.model import Cost, Counts, FlatModel, Labels
from puzzlec.compiler.lowering.builder import LARGEST_TOTAL

SUFFIXES = (".dlx", ".xc", ".xcc", ".mcc")

_SLICE = 1 << 16
_BOUNDS = r"(?:(?P<low>[0-9]{1,9}):)?(?P<high>[0-9]{1,9})"
_NAME = r"(?P<name>[^:|]+)"
_PLAIN_ITEM = re.compile(_NAME)
_BAR_BOUNDED_ITEM = re.compile(rf"{_BOUNDS}\|{_NAME}")
_BRACKET_BOUNDED_ITEM = re.compile(rf"{_NAME}\[{_BOUNDS}\]")
_COST = re.compile(r"\|0*([0-9]+)")
_COSTS_TOO_LARGE = "the costs are too large: together they must stay within 2**60"
_SMALLER_COSTS = "divide them all by a common factor"


@dataclass
class CoverFile:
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

    def model(self) -> FlatModel:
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
        return FlatModel(
            variable_count=len(literals),
            counts=Counts.plain(rows, low, high, origins).where(~coloured),
            facts=literals,
            labels=labels,
            cost=cost if self.costs else None,
            colourings=Counts(rows, colouring.values, low, high, origins).where(coloured),
        )


def read_cover_file(source: Source) -> CoverFile:
    """Knuth's form comes first: `//`, `\\` and `x[1]` are names wherever that makes sense."""
    _check_size(source.text)
    knuths, second = knuths_reading(source), second_reading(source)
    try:
        problem = _read(knuths)
    except PuzzleError as first_fault:
        try:
            return _read(second)
        except PuzzleError as second_fault:
            # The dialect that got further is likely to be the one that was meant.
            raise max(second_fault, first_fault, key=_place) from None
    if second.text != knuths.text:
        _warn_if_ambiguous(problem, knuths, second)
    return problem


def _place(fault: PuzzleError) -> int:
    span = fault.diagnostics[0].span
    return span.start if span else 0


def _warn_if_ambiguous(problem: CoverFile, knuths: Reading, second: Reading) -> None:
    try:
        other = _read(second)
    except PuzzleError:
        return
    if (other.bounds, other.secondary) == (problem.bounds, problem.secondary):
        return
    start = next(n for n, (a, b) in enumerate(zip(knuths.text, second.text)) if a != b)
    message = "this is read as part of an item's name, as Knuth's programs read it"
    help = "if it is meant as a comment, a continuation or a space, take it out"
    problem.warnings.append(warning(message, Span(knuths.source, start, start + 1), help))


def _read(reading: Reading) -> CoverFile:
    problem, lines = CoverFile(reading.source.name), reading.lines()
    if (header := next(lines, None)) is None:
        help = (
            "the first line that is not a comment lists the items; a line that starts with | is one"
        )
        raise error("this file has no items", Span(reading.source, 0, 0), help)
    _read_items(header, problem, reading.has_bracket_bounds)
    plain = {*problem.bounds, *problem.secondary}
    total_cost = 0
    for line in lines:
        words = line.words()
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
            total_cost += cost
            if total_cost > LARGEST_TOTAL:
                raise line.fault(-1, _COSTS_TOO_LARGE, _SMALLER_COSTS)
        problem.options.append(words)
    return problem


def _check_size(text: str) -> None:
    """Counts the words a slice at a time, since holding them all is what takes the memory."""
    if len(text) > 2 * limits.CLAUSES.value:
        slices = (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))
        limits.CLAUSES.check(sum(len(part.split()) for part in slices))


def _read_items(line: Line, problem: CoverFile, has_bracket_bounds: bool) -> None:
    forms = [_BAR_BOUNDED_ITEM, _PLAIN_ITEM]
    if has_bracket_bounds:
        forms.insert(1, _BRACKET_BOUNDED_ITEM)
    is_primary = True
    for place, word in enumerate(line.words()):
        if word.startswith("|") and is_primary:  # the bar needs no space after it
            is_primary, forms, word = False, [_PLAIN_ITEM], word[1:]
            if not word:
                continue
        found = next(filter(None, (form.fullmatch(word) for form in forms)), None)
        if found is None:
            help = "write one bar, after a space, and a primary item's bounds as in `2:3|A`"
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
    line: Line, words: Sequence[str], problem: CoverFile
) -> tuple[list[str], int | None]:
    kept: dict[str, str] = {}
    cost = None
    for place, word in enumerate(words):
        if word.startswith("|"):
            cost = (cost or 0) + _read_cost(line, place, word)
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


def _read_cost(line: Line, place: int, word: str) -> int:
    if not (found := _COST.fullmatch(word)):
        help = "a cost is a bar and a whole number, as in `|7`; a comment needs a line of its own"
        raise line.fault(place, f"`{word}` is not a cost", help)
    if len(found[1]) > len(str(LARGEST_TOTAL)):  # Python refuses to convert very long numbers
        raise line.fault(place, _COSTS_TOO_LARGE, _SMALLER_COSTS)
    return int(found[1])
