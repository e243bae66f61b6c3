"""A compiler and fast solver for packing and logic puzzles."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlec.api import Puzzle, from_dict, from_dlx, load, loads
    from puzzlec.basics.diagnostics import Diagnostic, PuzzleError
    from puzzlec.basics.limits import Limits
    from puzzlec.export import Export
    from puzzlec.settings import Settings
    from puzzlec.solution import Count, Interrupted, Solution, Timeout

__all__ = [
    "Count",
    "Diagnostic",
    "Export",
    "Interrupted",
    "Limits",
    "Puzzle",
    "PuzzleError",
    "Settings",
    "Solution",
    "Timeout",
    "from_dict",
    "from_dlx",
    "load",
    "loads",
]

_HOMES = {
    "Limits": "basics.limits",
    "PuzzleError": "basics.diagnostics",
    "Interrupted": "solution",
    "Settings": "settings",
    "Timeout": "solution",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `--help` and `fmt` do not wait for NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'puzzlec' has no attribute {name!r}")
        return getattr(import_module(f"puzzlec.{_HOMES.get(name, 'api')}"), name)
