"""Values and places as words."""

from __future__ import annotations

from puzzlec.compiler.facts import compact
from puzzlec.compiler.terms import Scalar


def written(value: Scalar) -> str:
    text = str(value).lower() if isinstance(value, bool) else compact(value)
    return text if text.isprintable() else ascii(text)
