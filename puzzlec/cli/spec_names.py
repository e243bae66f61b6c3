"""Expands the files and folders that a command is given."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from puzzlec.basics.diagnostics import error
from puzzlec.cli.options import given_settings
from puzzlec.compiler.evaluation.read_access import ReadAccess
from puzzlec.gallery import SPEC_SUFFIXES


def spec_names(paths: Sequence[str]) -> Iterator[str]:
    """Files as they are named, and the specs under folders, hidden ones apart."""
    for name in paths:
        folder = Path(name)
        if not os.path.isdir(name):  # unlike Path.is_dir, it takes a name as long as an address
            yield name
            continue
        inside = (path for path in sorted(folder.rglob("*")) if path.suffix in SPEC_SUFFIXES)
        found = [p for p in inside if not any(x[0] == "." for x in p.relative_to(folder).parts)]
        if not found:
            raise error(f"there is no spec in {name}")
        access = ReadAccess.in_folder(folder, given_settings().allow_read)
        for path in found:
            # Syntax errors would quote whatever file the link leads to.
            if path.is_symlink() and not access.permits(path):
                message = f"{path} is a link to a file that is outside the project, or hidden"
                raise error(message, None, access.how_to_allow(path))
        yield from map(str, found)
