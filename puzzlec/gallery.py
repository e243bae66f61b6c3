"""The bundled specs."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from puzzlec.basics.diagnostics import error, suggestion
from puzzlec.grammar.reading import YAML_SUFFIXES

SPEC_SUFFIXES = (".puzzle", *YAML_SUFFIXES)


def bundled() -> dict[str, Path]:
    """By name. A name keeps its extension only where two specs would share it."""
    folder = Path(str(files("puzzlec.specs")))
    found: dict[str, Path] = {}
    for suffix in SPEC_SUFFIXES:
        for path in sorted(folder.glob(f"*/*{suffix}")):
            if path.parent.name != "libraries":
                found[path.name if path.stem in found else path.stem] = path
    return found


def spec_path(name: str) -> Path:
    """A file if there is one, and otherwise a bundled spec."""
    path = Path(name)
    if len(path.parts) != 1 or (len(name) < 255 and path.exists() and not path.is_dir()):
        return path
    return bundled_path(
        name, (entry.name for entry in Path().glob("*") if entry.suffix in SPEC_SUFFIXES)
    )


def bundled_path(name: str, other_names: Iterable[str] = ()) -> Path:
    specs = bundled()
    if found := specs.get(name) or next((p for p in specs.values() if p.name == name), None):
        return found
    help = suggestion(name, [*other_names, *specs]) or "`puzzlec list` shows the bundled specs"
    raise error(f"there is no file or bundled spec `{name}`", None, help)
