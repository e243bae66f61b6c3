"""Lowers a Puzzle: each rule becomes rows of the model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from puzzlec.basics.diagnostics import placed_at
from puzzlec.basics.ragged import Ints, Ragged, ints
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.definition import Objective, Rule
from puzzlec.compiler.facts import Facts, is_wide
from puzzlec.compiler.flat.model import FALSE, TRUE, Cost, FlatModel, Labels
from puzzlec.compiler.lowering.builder import Builder, checked_reach
from puzzlec.compiler.lowering.nonlinear import Nonlinear
from puzzlec.compiler.lowering.numbers import Number, Numbers, Part
from puzzlec.compiler.lowering.packing import Packing, used
from puzzlec.compiler.lowering.piece_terms import PieceTerms
from puzzlec.compiler.lowering.relations import Relations
from puzzlec.compiler.space.placements import NO_IMAGE

_OPPOSITES = {"==": "!=", "!=": "==", "<": "<=", "<=": "<"}  # with the sides swapped


def lower(facts: Facts, rules: Sequence[Rule] | None = None) -> FlatModel:
    """The model of a puzzle, or of the puzzle with other rules. It still needs its passes."""
    return _Lowering(facts).model(facts.puzzle.rules if rules is None else rules)


def source_label(span: Span) -> str:
    return " ".join(span.text.split())


class _Lowering:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.puzzle = facts, facts.puzzle
        self.builder = Builder()
        self.numbers = Numbers(self.builder)
        self.nonlinear = Nonlinear(self.numbers)
        self.relations = Relations(self.numbers)
        self.known: dict[t.Term, Number | int] = {}
        self._variables: dict[t.Term, Number] = {}
        self._symbols: dict[t.Scalar, int] = {}
        self._required: set[tuple[t.Term, bool]] = set()
        self._orders: list[Ints] = []
        self.pieces: PieceTerms | None = None
        self.fact_literals = self._declare()

    def _declare(self) -> Ints:
        puzzle, builder = self.puzzle, self.builder
        if puzzle.pieces:
            packing = Packing(puzzle, self.facts.placements, builder)
            self.pieces = PieceTerms(self, packing)
            builder.begin("copies of each piece")
            packing.require_stock()
            builder.begin("one piece a cell")
            self._orders = packing.require_cover()
            if packing.space.grid.is_edges and not puzzle.crossings:
                builder.begin("no crossings")
                packing.forbid_crossings()
        builder.begin("one value a variable")
        literals = [x for variable in puzzle.variables for x in self._declare_variable(variable)]
        return np.concatenate([used(np.arange(self.facts.placement_count)), ints(literals)])

    def _declare_variable(self, variable: t.Variable) -> Sequence[int]:
        literals: Sequence[int]
        if is_wide(variable):
            literals = self.builder.fresh(len(self.facts.of_variable[variable]))
            low, high = self._code(variable.domain[0]), self._code(variable.domain[-1])
            number = Number.of_flags(((bit, 1 << n) for n, bit in enumerate(literals)), low)
            self.numbers.require_between(number, low, high)
        else:
            literals = self.builder.one_of(len(variable.domain), variable.name)
            part = Part(tuple(literals), tuple(map(self._code, variable.domain)), True)
            number = self.numbers.total([(1, Number((part,)))])
        self._variables[variable] = number
        return literals

    def model(self, rules: Sequence[Rule]) -> FlatModel:
        builder, puzzle, facts = self.builder, self.puzzle, self.facts
        span = None
        for rule in rules:
            if rule.span != span:
                span = rule.span
                builder.begin(source_label(span))
            with placed_at(rule.span):
                self.require(rule.condition)
        cost = None
        if puzzle.objective:
            builder.begin("the objective")
            with placed_at(puzzle.objective.span):
                cost = self._cost(puzzle.objective)
        heading = [f"title: {puzzle.title}"] * bool(puzzle.title)
        heading += [f"param: {name} = {value}" for name, value in sorted(puzzle.params.items())]
        labels = Labels(heading, lambda fact: facts.labels[fact], builder.name, builder.source)
        counts = builder.finish()
        return FlatModel(
            builder.variable_count, counts, self.fact_literals, labels, cost, self._orders
        )

    def _cost(self, objective: Objective) -> Cost:
        number, sign = self.number(objective.value), -1 if objective.maximize else 1
        self.builder.clause([number.defined])
        literals, weights, offset = number.linear()
        checked_reach(weights)
        return Cost(ints(literals), sign * ints(weights), sign * offset, sign)

    def _code(self, value: t.Scalar) -> int:
        """Strings and cells are only ever tested for equality, so any numbering will do."""
        if isinstance(value, int):
            return int(value)
        return self._symbols.setdefault(value, len(self._symbols))

    def _rows(self, table: t.Table) -> set[tuple[int, ...]]:
        return {tuple(map(self._code, row)) for row in sorted(table.rows)}

    def _defined(self, operands: Sequence[t.Operand]) -> tuple[list[Number], int]:
        numbers = [self.number(operand) for operand in operands]
        return numbers, self.builder.all(number.defined for number in numbers)

    def require(self, term: t.Operand, holds: bool = True) -> None:
        if isinstance(term, t.Term):
            if (term, holds) in self._required:
                return
            self._required.add((term, holds))
        clause = self.builder.clause
        match term:
            case t.Not(operand):
                return self.require(operand, not holds)
            case t.Junction(is_and, operands) if is_and == holds:
                for operand in operands:
                    self.require(operand, holds)
                return None
            case t.Junction(_, operands):
                return clause([self.literal(operand) ^ (not holds) for operand in operands])
            case t.Compare("==" | "<=" | "<" as sign, t.Covered(cells), int(bound)) if (
                holds and self.pieces
            ):
                # The commonest rule on large boards, so it skips the general arithmetic.
                low, high = bound * (sign == "=="), bound - (sign == "<")
                return self.builder.count(self.pieces.packing.filled(cells), low, high)
            case t.Compare(sign, left, right):
                (a, b), defined = self._defined([left, right])
                if holds:
                    clause([defined])
                    return self.relations.require_comparison(sign, a, b)
                if defined == TRUE:
                    return self.relations.require_comparison(_OPPOSITES[sign], b, a)
            case t.Table(operands) | t.AllDifferent(operands) if holds:
                numbers, defined = self._defined(operands)
                clause([defined])
                if isinstance(term, t.Table):
                    return self.relations.require_table(numbers, self._rows(term))
                return self.relations.require_all_different(numbers)
            case t.OverPieces(copy, names, body) if holds and self.pieces:
                return self.pieces.require_of_each(copy, self.pieces.placements.named(names), body)
            case t.NoMeeting(count, corners) if holds and self.pieces:
                self.builder.counts(*self.pieces.packing.meetings(count, corners))
                return None
            case t.Symmetric() if holds:
                self.builder.counts(Ragged.of_table(self._mirrored(term) ^ [0, 1]), 1, 1)
                return None
        return clause([self.literal(term) ^ (not holds)])

    def _mirrored(self, term: t.Symmetric) -> Ints:
        """Pairs of literals that are equal in a symmetric solution."""
        assert self.puzzle.space
        motion = next(motion for motion in self.puzzle.space.motions if motion.turn == term.turn)
        images = self.facts.images(motion)
        if images is None:
            return np.array([[TRUE, FALSE]])
        twins = np.where(images == NO_IMAGE, FALSE, self.fact_literals[images])
        return np.column_stack([self.fact_literals, twins])

    def literal(self, term: t.Operand) -> int:
        if not isinstance(term, t.Term):
            return int(bool(term))
        if term not in self.known:
            self.known[term] = self._new_literal(term)
        literal = self.known[term]
        assert isinstance(literal, int)
        return literal

    def _new_literal(self, term: t.Term) -> int:
        builder = self.builder
        if self.pieces and (static := self.pieces.bound_static(term)):
            return self.numbers.at_least(static, 1)
        match term:
            case t.Variable():
                return self.numbers.at_least(self._variables[term], 1)
            case t.Not(operand):
                return self.literal(operand) ^ 1
            case t.Junction(is_and, operands):
                return (builder.all if is_and else builder.any)(list(map(self.literal, operands)))
            case t.Compare(sign, left, right):
                numbers, defined = self._defined([left, right])
                return builder.all([defined, self.relations.comparison(sign, *numbers)])
            case t.Table(operands):
                numbers, defined = self._defined(operands)
                return builder.all([defined, self.relations.table(numbers, self._rows(term))])
            case t.AllDifferent(operands):
                numbers, defined = self._defined(operands)
                return builder.all([defined, self.relations.all_different(numbers)])
            case t.Select():
                options = self._options(term)
                return builder.any_exclusive(
                    [builder.all([x, self.literal(y)]) for x, y in options]
                )
            case t.Symmetric():
                pairs = self._mirrored(term).tolist()
                return builder.any([builder.all([a, b ^ 1]) for a, b in pairs]) ^ 1
        assert self.pieces
        return self.pieces.literal(term)

    def _options(self, term: t.Select) -> list[tuple[int, t.Operand]]:
        """Each case, with the literal that picks it."""
        index = self.number(term.index)
        cases = self.numbers.cases(index)
        options = []
        for key, case in term.cases.items():
            if isinstance(key, int) != (term.index.kind in ("bool", "number")):
                continue
            code = self._code(key)
            picked = cases.get(code, FALSE) if cases else self.numbers.equals(index, code)
            options.append((self.builder.all([index.defined, picked]), case))
        return options

    def number(self, term: t.Operand) -> Number:
        if not isinstance(term, t.Term):
            return Number((), self._code(term))
        if isinstance(term, t.Variable):
            return self._variables[term]
        if term.kind == "bool":
            return Number.of_flags([(self.literal(term), 1)])
        if term not in self.known:
            self.known[term] = self._new_number(term)
        number = self.known[term]
        assert isinstance(number, Number)
        return number

    def _new_number(self, term: t.Term) -> Number:
        if self.pieces and (static := self.pieces.bound_static(term)):
            return static
        match term:
            case t.Sum(addends, constant):
                return self.numbers.total([(k, self.number(x)) for k, x in addends], constant)
            case t.Arithmetic(function, operands):
                return self.nonlinear.applied(function, list(map(self.number, operands)))
            case t.Covered(cells) if self.pieces:
                flags = (Number.of_flags([(x, 1)]) for x in self.pieces.packing.filled(cells))
                return self.numbers.total((1, flag) for flag in flags)
            case t.Select():
                options = [(when, self.number(case)) for when, case in self._options(term)]
                whens = {when for when, _ in options} - {FALSE}
                index = self.number(term.index)
                every = set((self.numbers.cases(index) or {0: FALSE}).values())
                if not every <= whens:
                    filler = Number((), options[0][1].low if options else 0, defined=FALSE)
                    options.append((self.builder.any_exclusive(whens) ^ 1, filler))
                return self.nonlinear.chosen(tuple(options))
        assert self.pieces and isinstance(term, t.OverPieces)
        return self.pieces.total(term)
