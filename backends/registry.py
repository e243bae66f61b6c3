"""Finds back ends by name, importing only the one that is asked for."""

from __future__ import annotations

from pkgutil import resolve_name

from puzzlec.backends.protocol import Backend
from puzzlec.basics.diagnostics import error, suggestion

ENTRY_POINT = "puzzlec.backends"
ENGINES = {
    "auto": "puzzlec.backends.auto:Auto",
    "cover": "puzzlec.backends.cover.engine:CoverEngine",
    "sat": "puzzlec.backends.sat.engine:SatEngine",
}
FORMATS = {
    "cnf": "puzzlec.backends.cnf.dimacs:Cnf",
    "wcnf": "puzzlec.backends.cnf.dimacs:Wcnf",
    "icnf": "puzzlec.backends.cover.icnf:Icnf",
    "opb": "puzzlec.backends.cnf.opb:Opb",
    "dlx": "puzzlec.backends.dlx.writer:Dlx",
}


def backend_named(name: str) -> Backend:
    known = ENGINES | FORMATS
    if name not in known:
        from importlib.metadata import entry_points

        known |= {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT)}
    if name not in known:
        help = suggestion(name, known) or f"there are: {', '.join(known)}"
        raise error(f"there is no back end `{name}`", None, help)
    backend: Backend = resolve_name(known[name])()
    return backend
