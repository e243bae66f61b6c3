"""How a spec is loaded, apart from its params."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from puzzlec.basics.diagnostics import error
from puzzlec.basics.limits import Limits


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`allow_read` lists files and folders that a spec may read, besides those of its project."""

    allow_read: Sequence[str | os.PathLike[str]] = ()
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        # As a sequence, one string would allow its every character, and so the folder `/`.
        if isinstance(self.allow_read, str | os.PathLike):
            raise error("`allow_read` takes a list of paths", help="put the path in [ ]")
        if not isinstance(self.limits, Limits):
            raise error("`limits` takes a `puzzlec.Limits`")
        object.__setattr__(self, "allow_read", tuple(self.allow_read))


DEFAULT_SETTINGS = Settings()
