"""Which files a spec may `load` and `import`. A stranger's spec could print any file it reads."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import nodes_in


def folder_of(source: Source) -> Path:
    """What the file names in a text are relative to."""
    return source.path.parent if source.path else Path()


def _resolved(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it takes a loop of links


def _is_visible_under(root: Path, path: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    return not any(part.startswith(".") for part in path.relative_to(root).parts)


@dataclass(frozen=True)
class ReadAccess:
    project: Path  # resolved
    allowed: tuple[Path, ...] = ()  # files and folders, resolved
    named_files: frozenset[Path] = frozenset()  # as the user wrote them in params

    @staticmethod
    def in_folder(folder: Path, allow_read: Iterable[str | os.PathLike[str]] = ()) -> ReadAccess:
        """The project is the git work tree that holds the folder, or else the folder."""
        folder = _resolved(folder)
        work_trees = (own for own in (folder, *folder.parents) if os.path.exists(own / ".git"))
        return ReadAccess(next(work_trees, folder), tuple(map(_resolved, allow_read)))

    def with_files_named_in(self, values: Iterable[syntax.Expression]) -> ReadAccess:
        """Not what a named folder holds: a string such as `/` may be given for another purpose."""
        strings = (node.value for node in nodes_in(tuple(values)) if isinstance(node, syntax.Text))
        return replace(self, named_files=frozenset(map(Path, strings)))

    def permits(self, path: Path) -> bool:
        real = _resolved(path)
        roots = (self.project, *self.allowed)
        if not any(_is_visible_under(r, real) for r in roots):
            return False
        # Resolving gives up quietly on a chain of links that is too long, but opening does not.
        return not os.path.exists(path) or (os.path.exists(real) and os.path.samefile(path, real))

    def checked_path(self, name: str, wanted_at: Span) -> Path:
        """The file that a name in a spec stands for. A refusal never says if it exists."""
        if "\0" in name:
            raise error("a file name cannot hold a null character", wanted_at)
        folder = folder_of(wanted_at.source)
        path = folder / name
        if path in self.named_files:
            return path
        for visited in (path, *_detours(folder, name)):
            if not self.permits(visited):
                message = f"a spec may not read {name}: it is outside the project, or hidden"
                raise error(message, wanted_at, self.how_to_allow(visited))
        return path

    def how_to_allow(self, path: Path) -> str:
        return (
            f"the project is {self.project}, without its dot-files; "
            f"if you trust the spec, add `--allow-read {shlex.quote(str(path))}`"
        )


def _detours(folder: Path, name: str) -> list[Path]:
    """The folders that a name enters and leaves again. Reading would show whether they exist."""
    parts = Path(name).parts
    return [
        folder.joinpath(*parts[:place])
        for place, part in enumerate(parts)
        if part == ".." and place and parts[place - 1] != ".."
    ]
