"""A DRAT proof that a CNF has no model. The solver runs in a process that can be killed."""

from __future__ import annotations

import ctypes
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryFile

from puzzlec.basics.diagnostics import error


def refutation_proof(cnf: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", __name__]
    with TemporaryFile() as formula, TemporaryFile() as proof, TemporaryFile() as log:
        formula.write(cnf)
        formula.seek(0)
        with subprocess.Popen(
            command, stdin=formula, stdout=proof, stderr=log, start_new_session=True
        ) as solver:
            try:
                # Short waits, because on Windows nothing interrupts a long one.
                while solver.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        solver.wait(0.1)
            finally:
                solver.kill()
        if solver.returncode:
            log.seek(0)
            last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise error(f"no proof was made: {last or 'the solver died, perhaps out of memory'}")
        proof.seek(0)
        return proof.read()


def _prove() -> None:
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    with Cadical195(bootstrap_with=CNF(from_fp=sys.stdin).clauses, with_proof=True) as solver:
        if solver.solve():
            sys.exit("the CNF has a model")
        # PySAT 1.8 reads the proof's file while its end is still in C's buffer.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        steps = solver.get_proof()
    print(*steps, *["0"] * (steps[-1:] != ["0"]), sep="\n")


if __name__ == "__main__":
    _prove()
