"""A spec from a file, a string or Python data, in either form."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import read_source
from puzzlec.basics.source import Source, Span
from puzzlec.grammar.language.parser import parse
from puzzlec.grammar.syntax import Spec

YAML_SUFFIXES = (".yaml", ".yml", ".json")


def read_spec(path: Path, wanted_at: Span | None = None) -> Spec:
    return spec_of(read_source(path, wanted_at=wanted_at))


def is_yaml(source: Source) -> bool:
    return (source.path or Path(source.name)).suffix.lower() in YAML_SUFFIXES


def spec_of(source: Source) -> Spec:
    """The text need not be what the path holds: it may be an editor's, or an old one from git."""
    limits.SPEC_SIZE.check(len(source.text))
    return _parse_yaml(source) if is_yaml(source) else parse(source)


def spec_from_text(text: str, name: str = "<string>", yaml: bool = False) -> Spec:
    limits.SPEC_SIZE.check(len(text.encode(errors="replace")))
    source = Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    return _parse_yaml(source) if yaml else parse(source)


def spec_from_dict(data: Mapping[str, object]) -> Spec:
    """The YAML form as Python data. It is read as JSON text, so that errors have a line to show."""
    chunks: list[str] = []
    size, largest = 0, limits.SPEC_SIZE.value
    try:
        # Shared lists can stand for far more text than they hold, so stop at the limit.
        for chunk in json.JSONEncoder(ensure_ascii=False, indent=1).iterencode(data):
            chunks.append(chunk)
            size += len(chunk)
            if size > largest:
                break
    except (TypeError, ValueError, RecursionError) as fault:
        fix = "use dicts, lists, strings, whole numbers and Booleans"
        raise error(f"this data is not a spec: {fault}", help=fix) from None
    return spec_from_text("".join(chunks), "<dict>", yaml=True)


def _parse_yaml(source: Source) -> Spec:
    from puzzlec.grammar.yaml.spec import parse_yaml  # yaml and jsonschema take 0.1 s to import

    return parse_yaml(source)
