"""Finds back ends by name, importing only the one that is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from pkgutil import resolve_name

from puzzlec.backends.protocol import Backend
from puzzlec.basics.diagnostics import PuzzleError, error, suggestion

ENTRY_POINT = "puzzlec.backends"
FORMATS = {
    "cnf": "puzzlec.backends.cnf.dimacs:Cnf",
    "wcnf": "puzzlec.backends.cnf.dimacs:Wcnf",
    "icnf": "puzzlec.backends.cover.icnf:Icnf",
    "opb": "puzzlec.backends.cnf.opb:Opb",
    "dlx": "puzzlec.backends.dlx.writer:Dlx",
}


def backend_named(name: str, others: Iterable[str] = ()) -> Backend:
    """`others` are names that the caller deals with, and that an error should offer too."""
    known = dict(FORMATS)
    if name not in known:
        from importlib.metadata import entry_points

        known |= {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT)}
    if name not in known:
        offered = [*others, *known]
        help = suggestion(name, offered) or f"there are: {', '.join(offered)}"
        raise error(f"there is no back end `{name}`", None, help)
    help = f"its entry point is `{known[name]}`; mend or reinstall the package that adds it"
    try:
        backend = resolve_name(known[name])()
    except PuzzleError:
        raise
    except Exception as cause:  # another package's code may raise anything
        reason = f"{type(cause).__name__}: {cause}"
        raise error(f"the back end `{name}` cannot be loaded: {reason}", None, help) from cause
    if not isinstance(backend, Backend):
        raise error(f"the back end `{name}` is not a subclass of `Backend`", None, help)
    return backend
