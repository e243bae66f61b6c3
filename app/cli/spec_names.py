"""Expands the files and folders that a command is given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from puzzlec.gallery import SPEC_SUFFIXES
from puzzlec.grammar.diagnostics import error


def spec_names(paths: Sequence[str]) -> Iterator[str]:
    """Files as they are named, and the specs under folders, hidden ones apart."""
    for name in paths:
        if not (folder := Path(name)).is_dir():
            yield name
            continue
        inside = (path for path in sorted(folder.rglob("*")) if path.suffix in SPEC_SUFFIXES)
        found = [p for p in inside if not any(x[0] == "." for x in p.relative_to(folder).parts)]
        if not found:
            raise error(f"there is no spec in {name}")
        yield from map(str, found)
