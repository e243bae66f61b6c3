"""What a picture can read straight off the rules: givens, runs, blocks, cages and regions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.all_different import AllDifferent
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.filled import Filled
from puzzlec.compiler.constraints.graph import Graph
from puzzlec.compiler.constraints.logic import Junction, Not
from puzzlec.compiler.constraints.runs import HasRuns
from puzzlec.compiler.constraints.sum import Sum
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.space.grids import Cell
from puzzlec.compiler.space.shapes import connected_parts
from puzzlec.pictures.panels import Panel

Group = frozenset[Cell]


def _demands(definition: Definition) -> Iterator[t.Operand]:
    for rule in definition.rules:
        whole = rule.condition
        if isinstance(whole, Junction) and whole.is_and:
            yield from whole.operands
        else:
            yield whole


class Givens:
    def __init__(self, definition: Definition) -> None:
        self.values: dict[str, t.Scalar] = {}
        self.filled: dict[Cell, bool] = {}
        self.runs: dict[tuple[t.Operand, ...], tuple[int, ...]] = {}
        self._houses: list[Sequence[t.Operand]] = []
        self._sums: list[tuple[Sequence[t.Operand], int]] = []
        for demand in _demands(definition):
            match demand:
                case Compare("==", t.Variable() as own, value) if not isinstance(value, t.Term):
                    self.values[own.name] = bool(value) if own.kind == "bool" else value
                case (t.Variable() as own) | Not(t.Variable() as own):
                    self.values[own.name] = own is demand
                case Filled(cell) | Not(Filled(cell)):
                    if definition.space and cell in definition.space.numbers:
                        self.filled[cell] = isinstance(demand, Filled)
                case HasRuns(operands, lengths):
                    self.runs[operands] = lengths
                case AllDifferent(operands):
                    self._houses.append(operands)
                case Compare("==", Sum(addends, 0), int(total)):
                    if all(factor == 1 for factor, _ in addends):
                        self._sums.append(([term for _, term in addends], total))

    def blocks(self, panel: Panel) -> Sequence[Group]:
        """Patches that hold every value once and that tile the panel, as a Sudoku's boxes do."""
        if not panel.variables:
            return ()
        places = _places(panel)
        size = len(next(iter(panel.variables.values())).domain)
        found: list[Group] = []
        left = set(panel.variables)
        for house in self._houses:
            group = _group(places, house)
            if len(group) == size and group <= left and _is_patch(panel, group):
                found.append(group)
                left -= group
        return () if left else found

    def cages(self, panel: Panel) -> Mapping[Group, int]:
        """Connected cells with a given total, unless some overlap, as a Kakuro's runs do."""
        places = _places(panel)
        totals = ((_group(places, terms), total) for terms, total in self._sums)
        found = {group: total for group, total in totals if _is_connected(panel, group)}
        return found if sum(map(len, found)) == len(frozenset().union(*found)) else {}


@lru_cache(4)
def arrays_of_regions(definition: Definition) -> frozenset[str]:
    """Those in which a rule of connection joins equal values."""
    graphs = (
        term
        for term in t.terms_below([rule.condition for rule in definition.rules], set())
        if isinstance(term, Graph)
    )
    arrays = set()
    for graph in graphs:
        for condition in graph.operands[graph.wiring.node_count :]:
            match condition:
                case Compare("==", t.Variable() as a, t.Variable() as b) if a.array == b.array:
                    arrays.add(a.array)
    return frozenset(arrays)


def has_regions(definition: Definition, panel: Panel) -> bool:
    """Whether cells with equal values belong in one outline."""
    arrays = [part.array for part in panel.parts if part.kind == "values"]
    return bool(arrays) and not panel.clues.rooms and arrays[0] in arrays_of_regions(definition)


@lru_cache(4)
def givens_of(definition: Definition) -> Givens:
    return Givens(definition)


def _places(panel: Panel) -> dict[t.Operand, Cell]:
    return {variable: cell for cell, variable in panel.variables.items()}


def _group(places: Mapping[t.Operand, Cell], operands: Sequence[t.Operand]) -> Group:
    """Empty unless every operand is in the panel."""
    if not all(operand in places for operand in operands):
        return frozenset()
    return frozenset(places[operand] for operand in operands)


def _is_connected(panel: Panel, group: Group) -> bool:
    return len(list(connected_parts(group, panel.space.neighbours))) == 1


def _is_patch(panel: Panel, group: Group) -> bool:
    """Connected, and not a row or a column."""
    axes = list(zip(*group))[: panel.space.grid.dimension]
    return sum(len(set(axis)) > 1 for axis in axes) > 1 and _is_connected(panel, group)
