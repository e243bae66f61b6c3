"""Simplifications of a model. Each keeps the set of solutions, and none searches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from puzzlec.compiler.flat.model import FlatModel
from puzzlec.compiler.flat.passes.blocked import drop_blocked
from puzzlec.compiler.flat.passes.cliques import drop_subsumed, fill_pigeonholes, merge_conflicts
from puzzlec.compiler.flat.passes.propagation import merge_equivalents, propagate
from puzzlec.compiler.flat.passes.tidying import tidy

Pass = Callable[[FlatModel], FlatModel]

# Back ends need at least this.
ESSENTIAL: Sequence[Pass] = (tidy, fill_pigeonholes)
# For a model that has had its passes and was then given more rows.
AFTER_ADDING: Sequence[Pass] = (*ESSENTIAL, merge_equivalents, propagate)
FOR_ENGINES: Sequence[Pass] = (*AFTER_ADDING, merge_conflicts, drop_subsumed)
# The engines find blocked options themselves, and a DLX file keeps the textbook matrix.
FOR_FILES: Sequence[Pass] = (*FOR_ENGINES, drop_blocked, drop_subsumed)


def passes_for(model: FlatModel) -> Sequence[Pass]:
    """Where there are cuts and no pieces, SAT goes first, and is quicker to simplify for itself."""
    return (tidy,) if model.constraints and not model.orders else FOR_ENGINES


def simplified(model: FlatModel, passes: Sequence[Pass] = FOR_ENGINES) -> FlatModel:
    if len(model.colourings):
        return tidy(model)  # no other pass understands coloured items, which only DLX files have
    for step in passes:
        model = step(model)
        if model.is_refuted:
            break
    return model
