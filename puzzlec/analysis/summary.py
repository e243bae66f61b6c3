"""What a puzzle is made of, in a few figures."""

from __future__ import annotations

from typing import Any

from puzzlec.compiler.lowering.rules import source_label
from puzzlec.solving.problems import FileProblem, Problem, SpecProblem


def summary(problem: Problem) -> dict[str, Any]:
    if isinstance(problem, FileProblem):
        cover = problem.cover
        items = {"primary": len(cover.bounds), "secondary": len(cover.secondary)}
        return {"items": items, "options": len(cover.options)}
    assert isinstance(problem, SpecProblem)
    puzzle = problem.definition
    facts: dict[str, Any] = {"title": puzzle.title, "params": dict(puzzle.params)}
    if puzzle.space:
        facts |= {"grid": puzzle.space.grid.name, "cells": len(puzzle.space.cells)}
        facts |= {"symmetry": problem.symmetry.name}
    if puzzle.pieces:
        facts |= {"pieces": [piece.name for piece in puzzle.pieces]}
        facts |= {"placements": problem.facts.placement_count}
        facts |= {"cover": "partial" if puzzle.partial else "exact"}
    facts |= {"variables": len(puzzle.variables), "rules": len(puzzle.rules)}
    facts |= {"objective": puzzle.objective and source_label(puzzle.objective.span)}
    return {what: value for what, value in facts.items() if value}
