"""A DRAT proof that a CNF has no model. The solver runs in a process that can be killed."""

from __future__ import annotations

import ctypes
import sys
from contextlib import closing

from puzzlec.basics.child import Child, ChildFailed, result_of
from puzzlec.basics.diagnostics import error


def refutation_proof(cnf: bytes) -> bytes:
    with closing(Child(f"{__name__}:")) as solver:
        try:
            proof: bytes = result_of(solver.call("prove", cnf))
        except ChildFailed as fault:
            raise error(f"no proof was made: {fault}") from None
    return proof


def prove(cnf: bytes) -> bytes:
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    with Cadical195(bootstrap_with=CNF(from_string=cnf.decode()), with_proof=True) as solver:
        if solver.solve():
            raise ValueError("the CNF has a model")
        # PySAT 1.8 reads the proof's file while its end is still in C's buffer.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        steps = solver.get_proof()
    if steps[-1:] != ["0"]:
        steps.append("0")
    return "".join(f"{step}\n" for step in steps).encode()
