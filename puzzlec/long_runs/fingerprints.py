"""Digests by which a checkpoint knows its puzzle. Any one that matches proves it the same."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence

from puzzlec.compiler.definition import Definition
from puzzlec.long_runs.readings import may_have_changed_meaning
from puzzlec.solving.problems import FileProblem, Problem, SpecProblem

# Raise it when a release reads some text differently, and say in `readings` how to tell one.
_READING = 2


def fingerprints(problem: Problem) -> list[str]:
    return [_of_text(problem), _of_model(problem)]


def belongs_to(problem: Problem, saved: Sequence[str]) -> bool:
    return any(digest in saved for digest in _acceptable(problem))


def _acceptable(problem: Problem) -> Iterator[str]:
    """The cheap ones first."""
    yield _of_text(problem)
    if isinstance(problem, SpecProblem) and _first_reading_is_sure(problem.definition):
        definition = problem.definition
        texts = list(dict.fromkeys(source.text for source in definition.sources))
        yield _digest(texts, sorted(definition.params.items()))
    yield _of_model(problem)


def _digest(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(hashlib.sha256(data).digest())
    return digest.hexdigest()


def _of_text(problem: Problem) -> str:
    """It survives upgrades."""
    if isinstance(problem, FileProblem):
        cover = problem.cover
        return _digest(cover.bounds, list(cover.secondary), cover.options, cover.costs)
    assert isinstance(problem, SpecProblem)
    definition = problem.definition
    return _digest(
        _READING, _files(definition), sorted(definition.params.items()), *definition.givens
    )


def _files(definition: Definition) -> list[tuple[str, str]]:
    """Each file's text under its name as the spec sees it. The spec's own name does not matter."""
    main, *others = definition.sources
    folder = os.path.dirname(main.path or "") or os.curdir
    named = {(os.path.relpath(source.name, folder), source.text) for source in others}
    return [("", main.text), *sorted(named)]


def _first_reading_is_sure(definition: Definition) -> bool:
    """Release 0.1 kept only the set of texts, and read a few of them differently."""
    texts = [text for _, text in _files(definition)]
    is_identified = not definition.givens and len(set(texts)) == len(texts)
    return is_identified and not may_have_changed_meaning(definition)


def _of_model(problem: Problem) -> str:
    """It survives edits to comments and layout."""
    model, symmetry = problem.decomposed, problem.symmetry
    arrays = [model.facts, symmetry.merging, symmetry.lopsided]
    for rows in (model.counts, model.colourings):
        arrays += [rows.literals.starts, rows.literals.values, rows.weights, rows.low, rows.high]
    cost = None
    if own := model.cost:
        cost = (own.literals.tolist(), own.weights.tolist(), own.offset, own.sign)
    labels = [model.labels.fact(fact) for fact in range(len(model.facts))]
    renamed = [array.name for array in problem.renamables]
    return _digest(cost, labels, *(array.tobytes() for array in arrays), *renamed)
