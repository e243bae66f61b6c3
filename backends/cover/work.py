"""Counted work: a clock that reads the same on every run.

The search kernels count *operations*. Everything else is in *work*: nominal seconds of one core.
The prices were fitted to processor time, and only need to be right within a factor of about two.
"""

from __future__ import annotations

from puzzlec.backends.cover.matrix.matrix import Matrix

OPERATION = 2.5e-10
CALL = 6e-5  # the Python round one call of a search kernel
LISTED_OPTION = 1.5e-8  # copying an option of a cover, and mapping it by a symmetry

_SET_UP = 5e-4
_SET_UP_ENTRY = 1e-7

SHORTEST_STEP = 0.001
LONGEST_STEP = 0.025


def operations_in(work: float) -> int:
    return int(work / OPERATION)


def set_up_work(matrix: Matrix) -> float:
    """Of making a matrix's tables and a workspace."""
    return _SET_UP + _SET_UP_ENTRY * len(matrix.items.values)


def step_work(work_so_far: float) -> float:
    """Short steps keep a short run prompt, and long ones keep a long run's overhead low."""
    return min(max(work_so_far / 4, SHORTEST_STEP), LONGEST_STEP)
