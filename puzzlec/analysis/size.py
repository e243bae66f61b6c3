"""Judges, without compiling a puzzle, whether that would take noticeable time."""

from __future__ import annotations

from itertools import islice

from puzzlec.compiler import terms as t
from puzzlec.compiler.constraints.arithmetic import Arithmetic
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.facts import LARGEST_DIRECT_DOMAIN

# Each of these takes about a tenth of a second.
_MOST_TERMS = 5_000
_MOST_PLACED_CELLS = 300_000
_MOST_VALUES = 50_000
_MOST_PLACEMENT_VISITS = 10_000_000


def is_quick_to_compile(puzzle: Definition) -> bool:
    roots = [rule.condition for rule in puzzle.rules]
    if puzzle.objective:
        roots.append(puzzle.objective.value)
    terms = list(islice(t.terms_below(roots, set()), _MOST_TERMS + 1))
    cells = len(puzzle.space.cells) if puzzle.space else 0
    placed_cells = cells * sum(len(p.orientations) * len(p.shape) for p in puzzle.pieces)
    domains = [min(len(v.domain), LARGEST_DIRECT_DOMAIN) for v in puzzle.variables]
    # A term goes through its operands' values, and a product through every pair of them.
    widest = max(domains, default=0)
    products = sum(isinstance(term, Arithmetic) for term in terms)
    values = sum(domains) + len(terms) * widest + products * widest**2
    return (
        len(terms) <= _MOST_TERMS
        and placed_cells <= _MOST_PLACED_CELLS
        and values <= _MOST_VALUES
        and placed_cells * len(terms) <= _MOST_PLACEMENT_VISITS
    )
