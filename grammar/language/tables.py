"""The LALR parser, built from puzzle.lark once and then read from the cache."""

from __future__ import annotations

import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark

from puzzlec.basics.cache import cache_folder
from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.files import replacing
from puzzlec.grammar.language.building import NodeBuilder

GRAMMAR = Path(__file__).with_name("puzzle.lark")


def build_parser(strict: bool = False) -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["statement", "value", "piece_set"],
        keep_all_tokens=True,
        transformer=NodeBuilder(),
        strict=strict,
    )


@cache
def cached_parser() -> lark.Lark:
    # Lark's own cache writes in place, so a second process could read half a file.
    folder = cache_folder()
    if folder is None:
        return build_parser()
    checksum = zlib.crc32(GRAMMAR.read_bytes() + Path(__file__).read_bytes())
    path = folder / f"parser-{checksum:08x}-{lark.__version__}-{sys.implementation.cache_tag}"
    with suppress(Exception), path.open("rb") as saved:  # a damaged pickle can raise anything
        return lark.Lark.load(saved)
    parser = build_parser()
    with suppress(PuzzleError), replacing(path) as draft:
        parser.save(draft)
    return parser


@cache
def terminal_names() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return {terminal.pattern.value: terminal.name for terminal in cached_parser().terminals}
