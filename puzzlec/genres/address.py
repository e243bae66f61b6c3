"""A puzz.link address as a spec. It reads `HOST/p?GENRE/[v:VARIANT/][FLAGS/]COLUMNS/ROWS/CLUES`."""

from __future__ import annotations

import re
from urllib.parse import unquote

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.basics.words import printable, shortened
from puzzlec.genres.catalogue import BY_NAME, GENRES, Genre
from puzzlec.genres.cursor import Cursor
from puzzlec.genres.encodings import Size
from puzzlec.genres.statements import spec_text

_HOSTS = ("puzz.link", "pzv.jp", "pzplus.tck.mn", "pzprxs.vercel.app")
_SCHEME = re.compile(r"(https?://)?(www\.)?", re.IGNORECASE)
_PAGE = re.compile(r"p(\.html)?\?(\w+=\w+&)*")  # with settings such as `type=editor&`


def source_of_address(address: str) -> Source:
    """Nothing is fetched: the address holds the whole puzzle."""
    cursor = Cursor(unquote(address.strip().partition("#")[0]))
    _pass_site(cursor)
    genre = _genre(cursor)
    _pass_flags(cursor, genre)
    start = cursor.place
    columns, rows = cursor.count("the width"), cursor.count("the height")
    limits.CELLS.check(rows * columns, cursor.since(start), "check the size in the address")
    statements = genre.decode(cursor, Size(rows, columns))
    cursor.finish()
    # One spelling for all hosts and aliases, so that a checkpoint knows the puzzle by its text.
    origin = f"From https://puzz.link/p?{genre.names.split()[0]}/{cursor.source.text[start:]}"
    text = spec_text(genre.title, genre.library, statements, [origin])
    return Source(f"<{genre.title} address>", text)


def _pass_site(cursor: Cursor) -> None:
    _pass(cursor, _SCHEME)
    host = cursor.field()
    if host.text.lower() not in _HOSTS:
        help = (
            f"nothing is fetched, and the known sites are {', '.join(_HOSTS)}; "
            "if this one has the same format, put puzz.link in its place"
        )
        raise error(f"cannot read an address at `{_shown(host)}`", host, help)
    if not _pass(cursor, _PAGE):
        help = "a puzzle's address is like https://puzz.link/p?sudoku/4/4/1j2k3j; put it in quotes"
        raise error("this address is not a puzzle's", cursor.field(), help)


def _pass(cursor: Cursor, pattern: re.Pattern[str]) -> bool:
    found = pattern.match(cursor.source.text, cursor.place)
    return cursor.skip(found[0]) if found else False


def _genre(cursor: Cursor) -> Genre:
    if cursor.at_end:
        raise cursor.cut_short()
    field = cursor.field()
    if field.text.startswith("v:"):
        raise _marked_as_variant(field)
    if field.text.startswith("pzprv"):
        help = "open it on the site, and export it as a URL"
        raise error("this address holds a saved game, which cannot be read", field, help)
    if genre := BY_NAME.get(re.sub(r"_(edit|play)$", "", field.text)):
        return genre
    # No nearest name is suggested: it is more often another genre than a slip.
    known = ", ".join(genre.names.split()[0] for genre in GENRES)
    raise error(f"the genre `{_shown(field)}` is not supported", field, f"the genres are {known}")


def _pass_flags(cursor: Cursor, genre: Genre) -> None:
    if not cursor.peek().isalpha():
        return
    field = cursor.field()
    if field.text.startswith("v:"):
        raise _marked_as_variant(field)
    for flag in field.text:
        if flag in genre.variants:
            what = f"the flag `{flag}` of {genre.title} is not supported: {genre.variants[flag]}"
            raise _variant(what, field)
        if flag not in genre.idle_flags:
            help = "open the address on the site, and export it again as a URL"
            raise error(f"{genre.title} has no known flag `{printable(flag)}`", field, help)


def _marked_as_variant(field: Span) -> PuzzleError:
    return _variant(f"`{_shown(field)}` marks a variant, whose rules the address lacks", field)


def _variant(message: str, field: Span) -> PuzzleError:
    help = (
        f"for the usual rules, take `{_shown(field)}/` out of the address; "
        "`puzzlec convert` then gives a spec to add rules to"
    )
    return error(message, field, help)


def _shown(field: Span) -> str:
    return shortened(printable(field.text), 40)
