"""Tells which names stand for a pencil puzzle. Every command asks, so this imports little."""

from __future__ import annotations

import re

_ADDRESS = re.compile(
    r"\s*(https?(://|%3A%2F%2F)|([\w-]+\.)+\w+(/|%2F)p(\.html)?(\?|%3F))", re.IGNORECASE
)


def is_address(name: str) -> bool:
    """Of any site, so that an unknown one is refused as such, and not as a missing file."""
    return bool(_ADDRESS.match(name))


def is_non_file(name: str) -> bool:
    return name.lower().endswith(".non")
