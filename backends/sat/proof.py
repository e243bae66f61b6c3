"""A DRAT proof that a CNF has no model. The solver runs in a process that can be killed."""

from __future__ import annotations

import subprocess
import sys

from puzzlec.grammar.diagnostics import error


def refutation_proof(cnf: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", __name__]
    result = subprocess.run(command, input=cnf, capture_output=True, start_new_session=True)
    if result.returncode:
        last = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise error(f"no proof was made: {last or 'the solver died, perhaps out of memory'}")
    return result.stdout


def _prove() -> None:
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    with Cadical195(bootstrap_with=CNF(from_fp=sys.stdin).clauses, with_proof=True) as solver:
        if solver.solve():
            sys.exit("the CNF has a model")
        steps = solver.get_proof()
    print(*steps, *["0"] * (steps[-1:] != ["0"]), sep="\n")


if __name__ == "__main__":
    _prove()
