"""Simplifications of a Model. Each keeps the set of solutions, and none searches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from puzzlec.compiler.model import Model
from puzzlec.compiler.passes.blocked import drop_blocked
from puzzlec.compiler.passes.cliques import drop_subsumed, fill_pigeonholes, merge_conflicts
from puzzlec.compiler.passes.propagation import merge_equivalents, propagate
from puzzlec.compiler.passes.tidying import tidy

Pass = Callable[[Model], Model]

# Back ends need at least this.
PLAIN: Sequence[Pass] = (tidy, fill_pigeonholes)
# For a Model that has had its passes and was then given more rows.
AGAIN: Sequence[Pass] = (*PLAIN, merge_equivalents, propagate)
USUAL: Sequence[Pass] = (*AGAIN, merge_conflicts, drop_subsumed)
# The engines find blocked options themselves, and a DLX file keeps the textbook matrix.
SMALLEST: Sequence[Pass] = (*USUAL, drop_blocked, drop_subsumed)


def simplified(model: Model, passes: Sequence[Pass] = USUAL) -> Model:
    # Only `tidy` understands coloured items, which come from DLX files alone.
    for step in (tidy,) if len(model.colourings) else passes:
        model = step(model)
        if model.is_refuted:
            break
    return model
