"""Files for Knuth's DLX programs, and the way back from what they print."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from puzzlec.backends.cnf.numbered import objective_text, refuse_hidden
from puzzlec.backends.cover.matrix.covering import covering
from puzzlec.backends.dlx.layout import COLOURS, layout_of
from puzzlec.backends.dlx.listings import read_listing
from puzzlec.backends.protocol import Answer, Backend, Encoding, Options, comment_text, heading
from puzzlec.basics.ragged import Ragged, ints
from puzzlec.basics.source import Source
from puzzlec.compiler.flat.model import TRUE, FlatModel
from puzzlec.compiler.symmetry.breaking import with_one_item_restricted

_NAME_LENGTH = 8


class _Program(NamedTuple):
    """With the limits that are compiled into it."""

    name: str
    needs: str
    items: int
    line: int
    nodes: int
    levels: int


_DLX1 = _Program("DLX1", "plain exact cover", 100_000, 900_000, 25_000_000, 10_000)
_DLX2 = _Program("DLX2", "colours", 100_000, 900_000, 10_000_000, 5_000)
_DLX3 = _Program("DLX3", "multiplicities", 10_000, 90_000, 100_000_000, 500)
_DLX5 = _Program("DLX5", "costs", 100_000, 900_000, 10_000_000, 5_000)


class DlxFile(Encoding):
    def __init__(self, model: FlatModel, options: Options) -> None:
        refuse_hidden(model, "DLX")
        self.model = with_one_item_restricted(model) if options.break_symmetry else model
        self.options = options
        self.covering = covering(self.model)
        self.layout = layout_of(self.covering, with_multiplicities=model.cost is None)
        self.items = items = self.layout.items
        self.names = self._names()
        self.program = (
            _DLX5
            if model.cost
            else _DLX3
            if (items.high > 1).any()
            else _DLX2
            if items.weights.any()
            else _DLX1
        )
        self.warnings = list(self._limits_passed())
        if options.break_symmetry and self.model is model:
            self.warnings += ["no item could be restricted, so no symmetry is broken"]

    def _names(self) -> list[str]:
        """Short enough for Knuth, and clear of the words that other readers reserve."""
        names, taken = [], {"null"}
        for number, origin in enumerate(self.items.origins.tolist()):
            label = self.model.labels.item(origin) or ""
            name = label.replace("-", "m").replace("[", "").replace("]", "")
            if len(name) > _NAME_LENGTH:
                name = label[0] + name[label.find("[") :] if "[" in label else name[:_NAME_LENGTH]
            name = re.sub(r"[^A-Za-z0-9]", "_", name)
            if not 0 < len(name) <= _NAME_LENGTH or name in taken or (name, number) == ("p", 0):
                name = ""
            names.append(name)
            taken.add(name)
        spare = (name for n in range(2 * len(names) + 2) if (name := f"i{n}") not in taken)
        return [name or next(spare) for name in names]

    @cached_property
    def _header(self) -> str:
        primary, secondary = list[str](), list[str]()
        for name, low, high in zip(self.names, self.items.low.tolist(), self.items.high.tolist()):
            if high > 1:
                primary.append(f"{low}|{name}" if low == high else f"{low}:{high}|{name}")
            else:
                (primary if low else secondary).append(name)
        return " ".join(primary + ["|"] * bool(secondary) + secondary)

    @cached_property
    def _option_words(self) -> list[list[str]]:
        rows, colours = self.items.literals, self.items.weights
        words = np.array(self.names, object)[rows.owners]
        coloured = np.flatnonzero(colours)
        words[coloured] += np.array([f":{c}" for c in COLOURS], object)[colours[coloured] - 1]
        entries = Ragged.grouped(rows.values, np.arange(len(words)), self.layout.option_count)
        flat, starts = words[entries.values].tolist(), entries.starts.tolist()
        return [flat[start:end] for start, end in pairwise(starts)]

    def _limits_passed(self) -> Iterator[str]:
        program, items = self.program, self.items
        primary = ~self.layout.secondary
        # A solution has at most as many options as it takes to cover the exact items thinly.
        exact = items.where(primary & (items.high == 1)).literals
        thinnest = exact.reduced(np.minimum, np.bincount(exact.values)[exact.values], 1)
        levels = round(float((1 / thinnest).sum()))
        nodes = len(items.literals.values) + self.layout.option_count + len(items)
        for amount, limit, what in (
            (len(items), program.items, "items"),
            (len(self._header), program.line, "bytes in its first line"),
            (nodes, program.nodes, "nodes"),
            (levels, program.levels, "options in a solution, at worst"),
        ):
            if amount >= limit:
                capacity = f"{program.name} is compiled for under {limit:,}"
                yield f"this file has {amount:,} {what}; {capacity}"

    def chunks(self) -> Iterator[bytes]:
        model, lines = self.model, heading(self.model, self.options, has_costs=True)
        lines.append(f"program: {self.program.name} ({self.program.needs})")
        if model.cost:
            lines.append(f"objective: {objective_text(model.cost.sign, self.covering.cost_offset)}")
            lines.append("every feasible solution is a cover")
        given = np.flatnonzero(model.shown_facts == TRUE).tolist()
        lines += [f"given: {comment_text(model.labels.fact(fact))}" for fact in given]
        yield "".join([*(f"| puzzlec {line}\n" for line in lines), self._header, "\n"]).encode()
        rows = [" ".join(words) for words in self._option_words]
        for option in np.flatnonzero(self.covering.costs).tolist():
            rows[option] += f" |{self.covering.costs[option]}"
        yield "".join(row + "\n" for row in rows).encode()

    def read(self, answer: Source) -> Answer:
        covers, unsolvable = read_listing(answer)
        known = {frozenset(words): option for option, words in enumerate(self._option_words)}
        literals, solutions, costs = self.covering.literals, [], []
        for cover in covers:
            for words in cover:
                if frozenset(words) not in known:
                    return Answer(
                        misfit=f"the file has no option `{comment_text(' '.join(words))}`"
                    )
            options = ints(known[frozenset(words)] for words in cover)
            options = options[options < len(literals)]
            chosen = literals[options]
            costs.append(int(self.covering.costs[options].sum()))
            solutions.append(
                self.model.facts_of(Ragged.of_table(chosen[None, chosen > TRUE])).values
            )
        dearest_first = sorted(range(len(costs)), key=costs.__getitem__, reverse=True)
        return Answer([solutions[number] for number in dearest_first], unsolvable)

    def sizes(self) -> dict[str, dict[str, int]]:
        sizes: dict[str, dict[str, int]] = {}
        for origin, length in zip(
            self.items.origins.tolist(), self.items.literals.lengths.tolist()
        ):
            size = sizes.setdefault(self.model.labels.source(origin), {"items": 0, "entries": 0})
            size["items"] += 1
            size["entries"] += length
        return sizes


class Dlx(Backend):
    def encode(self, model: FlatModel, options: Options) -> Encoding:
        return DlxFile(model, options)
