"""Keeps a command's outputs apart from its inputs, and from each other."""

from __future__ import annotations

import os
import re
import stat
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from puzzlec.basics.diagnostics import error

_LONGEST_STEM = 200  # bytes; file systems allow 255, and the extension and a draft's name need some


def _identity(file: Path | int) -> tuple[int, int] | None:
    """The same through any link, and in any spelling. Writing to a pipe replaces nothing."""
    try:
        found = os.stat(file)
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


class Outputs:
    """The files that a command will write. Only those that exist can be inputs too."""

    def __init__(self, paths: Iterable[Path | None] = ()) -> None:
        self.existing = {found: path for path in paths if path and (found := _identity(path))}

    def keep_apart(self, inputs: Iterable[Path | None]) -> None:
        if not self.existing:
            return
        for path in filter(None, inputs):
            self._refuse(path, f"the input {path}")

    def keep_apart_from_named(self, name: str) -> None:
        """For a name on the command line, where `-` is standard input."""
        if name != "-":
            self.keep_apart([Path(name)])
            return
        try:
            descriptor = sys.stdin.fileno()
        except (OSError, ValueError):  # it is no file
            return
        self._refuse(descriptor, "the input on standard input")

    def _refuse(self, file: Path | int, words: str) -> None:
        if (identity := _identity(file)) and (output := self.existing.get(identity)):
            raise error(f"the output {output} would replace {words}", None, "name another output")


def are_distinct(paths: Sequence[Path]) -> bool:
    return len({_identity(path) or os.path.realpath(path) for path in paths}) == len(paths)


def sweep_stems(spec: str, runs: Iterable[Mapping[str, str]]) -> list[str]:
    """A file name for each run. Those that some file system would confuse get the run's number."""
    stems = []
    for values in runs:
        setting = "".join(f"-{param}={value}" for param, value in values.items())
        stem = re.sub(r"[^\w=.,'-]+", "_", Path(spec).stem + setting)
        stems.append(stem.encode()[:_LONGEST_STEM].decode(errors="ignore"))
    uses = Counter(map(_folded, stems))
    return [
        stem if uses[_folded(stem)] == 1 else f"{stem}~{number}"
        for number, stem in enumerate(stems, 1)
    ]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name).upper().casefold()
