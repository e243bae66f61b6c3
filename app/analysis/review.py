"""Warnings of likely slips. Nothing here searches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from puzzlec.compiler import terms as t
from puzzlec.compiler.evaluation.values import written
from puzzlec.compiler.lowering.rules import source_label
from puzzlec.compiler.passes.tidying import tidy
from puzzlec.compiler.puzzle import Puzzle
from puzzlec.compiler.ragged import distinct
from puzzlec.grammar.diagnostics import Diagnostic, suggestion, warning
from puzzlec.grammar.source import Span
from puzzlec.solving.problems import Problem, SpecProblem


def review(problem: Problem) -> list[Diagnostic]:
    found = list(problem.warnings)
    if isinstance(problem, SpecProblem):
        statements: dict[Span, list[t.Operand]] = defaultdict(list)
        for rule in problem.definition.rules:
            statements[rule.span].append(rule.condition)
        found += _pieces(problem)
        found += _terms(problem.definition, statements)
        found += _idle_and_impossible(problem, statements, found)
    return sorted(dict.fromkeys(found), key=lambda d: d.span.start if d.span else 0)


def _pieces(problem: SpecProblem) -> Iterator[Diagnostic]:
    puzzle = problem.definition
    if problem.refutation:
        yield warning(f"there is no solution: {problem.refutation}", puzzle.spans.get("region"))
    for piece, table in zip(
        puzzle.pieces, problem.facts.placements.tables if puzzle.pieces else ()
    ):
        if not len(table) and piece.most != 0 and not piece.least:
            yield warning(f"{piece.name} fits nowhere in the region", piece.span)


def _below(roots: Iterable[object], seen: set[t.Term]) -> Iterator[t.Term]:
    pending = list(roots)
    while pending:
        value = pending.pop()
        if isinstance(value, t.Term) and value not in seen:
            seen.add(value)
            yield value
            pending += () if isinstance(value, t.Variable) else vars(value).values()
        elif isinstance(value, tuple | dict):
            pending += value.values() if isinstance(value, dict) else value


def _terms(puzzle: Puzzle, statements: Mapping[Span, list[t.Operand]]) -> Iterator[Diagnostic]:
    seen: set[t.Term] = set()
    objective = {puzzle.objective.span: [puzzle.objective.value]} if puzzle.objective else {}
    for span, conditions in {**statements, **objective}.items():
        for term in _below(conditions, seen):
            match term:
                case t.Compare(_, t.Variable() as variable, str(value)) if (
                    value not in variable.domain
                ):
                    help = suggestion(value, map(str, variable.domain))
                    yield warning(f"`{variable.array}` is never {written(value)}", span, help)
                case t.Overlaps(_, _, cells) if len(cells) != 1 and puzzle.board:
                    if cells.isdisjoint(puzzle.board.region.cells):
                        yield warning("this rule's shape lies outside the region", span)
    mentioned = {term.array for term in seen if isinstance(term, t.Variable)}
    for array in dict.fromkeys(variable.array for variable in puzzle.variables):
        if array not in mentioned:
            message = f"no rule mentions `{array}`, so its values only multiply the solutions"
            yield warning(message, puzzle.spans.get(array))


def _idle_and_impossible(
    problem: SpecProblem, statements: Mapping[Span, list[t.Operand]], earlier: list[Diagnostic]
) -> list[Diagnostic]:
    flagged, label = {d.span for d in earlier}, problem.lowered.labels.source
    rows = tidy(problem.lowered)
    active = set(map(label, distinct(rows.counts.origins).tolist()))
    broken = label(int(problem.model.counts.origins[0])) if problem.model.is_refuted else None
    found = []
    for span, conditions in statements.items():
        if any(inner and span.start <= inner.start < span.end for inner in flagged):
            continue
        if False in conditions:
            found.append(warning("this rule can never hold, so there is no solution", span))
        elif source_label(span) == broken and not problem.refutation:
            found.append(warning("there is no solution: this rule cannot be met", span))
        elif source_label(span) not in active and not rows.is_refuted:
            found.append(warning("this rule always holds, so it has no effect", span))
    if broken and not found and not earlier:
        help = "`puzzlec explain` finds the rules that conflict"
        found.append(warning("there is no solution", problem.definition.spans.get("region"), help))
    return found
