"""One module for each constraint: how a spec writes it, what it means, and how it is encoded.

A module may offer `FUNCTIONS`, the built-ins that give its term, and `PREDICATES`, by the word that
follows a piece. Each is a dictionary.
"""

from importlib import import_module
from typing import Any

MODULES = [
    "all_different",
    "arithmetic",
    "comparison",
    "component",
    "connected",
    "contact",
    "filled",
    "identity",
    "logic",
    "meeting",
    "over_pieces",
    "overlaps",
    "regular",
    "route",
    "runs",
    "select",
    "sum",
    "symmetric",
    "table",
    "touches",
]


def registered(table: str) -> dict[str, Any]:
    """The `FUNCTIONS` or the `PREDICATES` of all the modules."""
    found: dict[str, Any] = {}
    for name in MODULES:
        found |= vars(import_module(f"{__name__}.{name}")).get(table, {})
    return found
