"""`regular`: a finite automaton reads a list."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from puzzlec.compiler.checker import Judge
from puzzlec.compiler.constraints.equality import equality
from puzzlec.compiler.constraints.signatures import Function
from puzzlec.compiler.evaluation.values import (
    Fault,
    Value,
    as_constant,
    as_list,
    expected,
    is_constant,
    written,
)
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.flat.model import FALSE, TRUE, negated
from puzzlec.compiler.lowering.builder import Builder
from puzzlec.compiler.lowering.walk import Lowering
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Constant, Operand, Term

Word = Sequence[Sequence[int]]  # for each item, the literal that says that it is each symbol

START = 0


class Move(NamedTuple):
    state: int
    symbol: int
    target: int


@dataclass(frozen=True)
class Automaton:
    """States and symbols are numbered from 0, and it begins in START."""

    moves: tuple[Move, ...]
    finals: frozenset[int]

    @cached_property
    def is_deterministic(self) -> bool:
        return len({(move.state, move.symbol) for move in self.moves}) == len(self.moves)

    def _useful_moves(self, word: Word) -> list[list[Move]]:
        """For each item, the moves that lie on some way from the start to a final state."""
        layers, states = [], {START}
        for symbols in word:
            layers.append(
                [m for m in self.moves if m.state in states and symbols[m.symbol] != FALSE]
            )
            states = {move.target for move in layers[-1]}
        states = set(self.finals)
        for layer in reversed(layers):
            layer[:] = [move for move in layer if move.target in states]
            states = {move.state for move in layer}
        return layers

    def accepts(self, builder: Builder, word: Word) -> int:
        """Gates say which states can be reached, so they are determined though the way is not."""
        reached = {START: TRUE}
        for symbols, layer in zip(word, self._useful_moves(word)):
            ways = _by_key(
                (move.target, builder.all([reached[move.state], symbols[move.symbol]]))
                for move in layer
            )
            reached = {state: builder.any(literals) for state, literals in ways.items()}
        return builder.any([reached.get(state, FALSE) for state in self.finals])

    def require_one_way(self, builder: Builder, word: Word) -> None:
        """If it is deterministic. Propagation then removes each symbol that no way can read."""
        reached = {START: TRUE}
        for symbols, layer in zip(word, self._useful_moves(word)):
            taken = list(zip(layer, builder.one_of(len(layer))))
            leaving = _by_key((move.state, literal) for move, literal in taken)
            reading = _by_key((move.symbol, literal) for move, literal in taken)
            arriving = _by_key((move.target, literal) for move, literal in taken)
            for state, literal in reached.items():
                builder.count([negated(literal), *leaving[state]], 1, 1)
            for symbol, literal in enumerate(symbols):
                builder.count([negated(literal), *reading[symbol]], 1, 1)
            reached = {state: builder.any_exclusive(ways) for state, ways in arriving.items()}


def _by_key(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    groups = defaultdict(list)
    for key, literal in pairs:
        groups[key].append(literal)
    return groups


@dataclass(eq=False)
class Regular(Term):
    operands: tuple[Operand, ...]  # for each item in turn, whether it is each symbol
    symbol_count: int
    automaton: Automaton

    def value(self, judge: Judge) -> bool:
        holds, states = judge.values(self.operands), {START}
        for first in range(0, len(holds), self.symbol_count):
            moves = self.automaton.moves
            states = {m.target for m in moves if m.state in states and holds[first + m.symbol]}
        return not states.isdisjoint(self.automaton.finals)

    def key(self, keys: TermKeys) -> Hashable:
        return tuple(map(keys.key, self.operands)), self.symbol_count, self.automaton

    def _word(self, lowering: Lowering) -> Word:
        literals, width = list(map(lowering.literal, self.operands)), self.symbol_count
        return [literals[first : first + width] for first in range(0, len(literals), width)]

    def literal(self, lowering: Lowering) -> int:
        return self.automaton.accepts(lowering.builder, self._word(lowering))

    def require(self, lowering: Lowering, holds: bool) -> bool:
        if not holds or not self.automaton.is_deterministic:
            return False
        self.automaton.require_one_way(lowering.builder, self._word(lowering))
        return True


def _as_move(value: Value) -> tuple[Constant, ...]:
    move = as_constant(value)
    if not isinstance(move, tuple) or len(move) != 3:
        raise Fault(f"{written(move)} is not a move", "write each as (state, value, next state)")
    return move


def _as_finals(value: Value) -> list[Constant]:
    if isinstance(value, int | str):
        raise expected("a list of final states", value, f"write `[{written(value)}]`")
    return list(map(as_constant, as_list(value)))


def _regular(world: World, word: Value, table: Value, start: Value, ends: Value) -> Operand:
    items = [as_constant(item) if is_constant(item) else item for item in as_list(word)]
    rows, finals = list(dict.fromkeys(map(_as_move, as_list(table)))), _as_finals(ends)
    states = {as_constant(start): START}
    symbols: dict[Constant, int] = {}
    moves = tuple(
        Move(
            states.setdefault(state, len(states)),
            symbols.setdefault(symbol, len(symbols)),
            states.setdefault(target, len(states)),
        )
        for state, symbol, target in rows
    )
    automaton = Automaton(moves, frozenset(states[final] for final in finals if final in states))
    if not items or not moves:
        return not items and START in automaton.finals
    world.spend(len(moves) + len(items) * (len(symbols) + len(moves) // 10))
    rules = tuple(equality(item, symbol) for item in items for symbol in symbols)
    return Regular(rules, len(symbols), automaton)


FUNCTIONS = {"regular": Function(4, 4, _regular)}
