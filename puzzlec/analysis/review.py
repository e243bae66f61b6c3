"""Warnings of likely slips. Nothing here searches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum

import numpy as np

from puzzlec.analysis.size import is_quick_to_compile
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, warning
from puzzlec.basics.ragged import distinct
from puzzlec.basics.source import Span
from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.overlaps import Overlaps
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes import simplified
from puzzlec.compiler.flat.passes.tidying import tidy
from puzzlec.compiler.lowering.rules import source_label
from puzzlec.solving.problems import Problem, SpecProblem


class Stage(IntEnum):
    """How far a puzzle is compiled. Each stage shows more slips, and takes more time."""

    SPEC = 1
    PLACED = 2
    LOWERED = 3
    SIMPLIFIED = 4


def review(problem: Problem, stage: Stage = Stage.SIMPLIFIED) -> list[Diagnostic]:
    found = list(problem.warnings)
    if isinstance(problem, SpecProblem):
        statements: dict[Span, list[t.Operand]] = defaultdict(list)
        for rule in problem.definition.rules:
            statements[rule.span].append(rule.condition)
        if stage >= Stage.PLACED:
            found += _pieces(problem)
        found += _terms(problem.definition, statements)
        found += _idle_and_impossible(problem, statements, found, stage)
    return sorted(dict.fromkeys(found), key=lambda d: d.span.start if d.span else 0)


def review_in_passing(problem: Problem, stage: Stage) -> list[Diagnostic]:
    """For a command that needs one stage. Only a small puzzle is compiled any further."""
    if not isinstance(problem, SpecProblem):
        return review(problem)
    if stage is Stage.SIMPLIFIED:
        if problem.refutation:
            stage = Stage.PLACED  # a search stops there
        else:
            return review(problem, Stage.PLACED if problem.is_dear else stage)
    elif stage is Stage.LOWERED:
        problem.lowered  # noqa: B018  (its errors are the command's, so they are not suppressed)
    if is_quick_to_compile(problem.definition):
        with suppress(PuzzleError):
            return review(problem)
    return review(problem, stage)


def refutation_warning(problem: Problem) -> Diagnostic | None:
    if not isinstance(problem, SpecProblem) or not problem.refutation:
        return None
    region = problem.definition.spans.get("region")
    return warning(f"there is no solution: {problem.refutation}", region)


def _pieces(problem: SpecProblem) -> Iterator[Diagnostic]:
    puzzle = problem.definition
    if refuted := refutation_warning(problem):
        yield refuted
    for piece, table in zip(
        puzzle.pieces, problem.facts.placements.tables if puzzle.pieces else ()
    ):
        if not len(table) and piece.most != 0 and not piece.least:
            yield warning(f"{piece.name} fits nowhere in the region", piece.span)


def _terms(puzzle: Definition, statements: Mapping[Span, list[t.Operand]]) -> Iterator[Diagnostic]:
    seen: set[t.Term] = set()
    objective = {puzzle.objective.span: [puzzle.objective.value]} if puzzle.objective else {}
    for span, conditions in {**statements, **objective}.items():
        for term in t.terms_below(conditions, seen):
            match term:
                case Overlaps(_, _, cells) if len(cells) != 1 and puzzle.space:
                    if cells.isdisjoint(puzzle.space.region.cells):
                        yield warning("this rule's shape lies outside the region", span)
    mentioned = {term.array for term in seen if isinstance(term, t.Variable)}
    for array, is_hidden in {v.array: v.is_hidden for v in puzzle.variables}.items():
        if array not in mentioned:
            effect = "it has no effect" if is_hidden else "its values only multiply the solutions"
            yield warning(f"no rule mentions `{array}`, so {effect}", puzzle.spans.get(array))


def _idle_rules(lowered: FlatModel, labels: set[str]) -> set[str]:
    """Those of the labels whose rows forbid nothing."""
    if not labels:
        return set()
    counts, label = lowered.counts, lowered.labels.source
    origins = [origin for origin in distinct(counts.origins).tolist() if label(origin) in labels]
    rows = tidy(replace(lowered, counts=counts.where(np.isin(counts.origins, origins))))
    if rows.is_refuted:
        return set()
    kept = [constraint.origin for constraint in lowered.constraints]
    return labels - set(map(label, [*distinct(rows.counts.origins).tolist(), *kept]))


def _idle_and_impossible(
    problem: SpecProblem,
    statements: Mapping[Span, list[t.Operand]],
    earlier: list[Diagnostic],
    stage: Stage,
) -> list[Diagnostic]:
    flagged = {d.span for d in earlier}
    if stage >= Stage.LOWERED:
        idle = _idle_rules(problem.lowered, set(map(source_label, statements)))
    else:
        idle = set()
    broken = None
    if stage is Stage.SIMPLIFIED:
        model = simplified(problem.model) if problem.model.constraints else problem.model
        if model.is_refuted:
            broken = problem.lowered.labels.source(int(model.counts.origins[0]))
    found = []
    for span, conditions in statements.items():
        if any(inner and span.start <= inner.start < span.end for inner in flagged):
            continue
        is_plainly_true = stage < Stage.LOWERED and all(own is True for own in conditions)
        if False in conditions:
            found.append(warning("this rule can never hold, so there is no solution", span))
        elif source_label(span) == broken and not problem.refutation:
            found.append(warning("there is no solution: this rule cannot be met", span))
        elif is_plainly_true or source_label(span) in idle:
            found.append(warning("this rule always holds, so it has no effect", span))
    if broken and not found and not earlier:
        help = "`puzzlec explain` finds the rules that conflict"
        found.append(warning("there is no solution", problem.definition.spans.get("region"), help))
    return found
