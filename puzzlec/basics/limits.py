"""Size limits, set well above real use. Each is raised by its own environment variable."""

from __future__ import annotations

import os
from dataclasses import dataclass

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Span


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    what: str

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable, str(self.default))
        if not setting.strip().isdecimal():
            raise error(f"{self.variable} must be a whole number, not {setting!r}")
        return int(setting)

    def check(self, amount: int, span: Span | None = None, advice: str | None = None) -> None:
        if amount > self.value:
            fix = f"set the environment variable {self.variable} to raise it"
            message = f"past the limit of {self.value:,} {self.what}"
            raise error(message, span, f"{advice}; or {fix}" if advice else fix)


SPEC_SIZE = Limit("PUZZLEC_MAX_SPEC_SIZE", 2_000_000, "bytes in a spec")
DATA_SIZE = Limit("PUZZLEC_MAX_DATA_SIZE", 200_000_000, "bytes in a data file")
NESTING = Limit("PUZZLEC_MAX_NESTING", 100, "levels of nesting")
YAML_NODES = Limit("PUZZLEC_MAX_YAML_NODES", 200_000, "YAML values, with aliases expanded")
MACRO_DEPTH = Limit("PUZZLEC_MAX_MACRO_DEPTH", 200, "macro calls inside one another")
IMPORT_DEPTH = Limit("PUZZLEC_MAX_IMPORT_DEPTH", 30, "imports inside one another")
STEPS = Limit("PUZZLEC_MAX_STEPS", 1_000_000, "loop turns, list items and macro calls")
CELLS = Limit("PUZZLEC_MAX_CELLS", 1_000_000, "cells in a shape")
SHAPES = Limit("PUZZLEC_MAX_SHAPES", 5_000, "shapes in a set")
PLACEMENTS = Limit("PUZZLEC_MAX_PLACEMENTS", 5_000_000, "placements and variable values")
CLAUSES = Limit("PUZZLEC_MAX_CLAUSES", 30_000_000, "clauses or constraint entries")
MEMORY = Limit("PUZZLEC_MAX_MEMORY", 1024, "MB of remembered states while counting")
SWEEP = Limit("PUZZLEC_MAX_SWEEP", 100_000, "runs in a sweep")
