"""Reads the file or the address that a user names, as a spec or as a DLX file."""

from __future__ import annotations

import os

from puzzlec.backends.dlx import reader
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import PuzzleError, error, warning
from puzzlec.basics.files import read_source
from puzzlec.basics.source import Source, Span
from puzzlec.basics.stats import stage
from puzzlec.compiler.evaluation.elaboration import with_later_faults
from puzzlec.compiler.evaluation.program import Program
from puzzlec.gallery import SPEC_SUFFIXES, spec_path
from puzzlec.genres.recognition import is_address, is_non_file
from puzzlec.grammar import syntax
from puzzlec.grammar.language.recovery import PartlyRead
from puzzlec.grammar.reading import spec_of
from puzzlec.grammar.traversal import only_defines
from puzzlec.settings import DEFAULT_SETTINGS, Settings


@stage("reading")
def read(
    name: str | os.PathLike[str], settings: Settings = DEFAULT_SETTINGS
) -> syntax.Spec | reader.CoverFile:
    name = os.fspath(name)
    if is_address(name):
        from puzzlec.genres.address import source_of_address  # most runs need no decoder

        return _spec(source_of_address(name), settings)
    path = spec_path(name)
    if is_non_file(name):
        from puzzlec.genres.non_files import source_of_non_file

        return _spec(source_of_non_file(read_source(path)), settings)
    if path.suffix.lower() in reader.SUFFIXES:
        return reader.read_cover_file(read_source(path, limits.DATA_SIZE))
    if path.suffix.lower() in SPEC_SUFFIXES:
        return _spec(read_source(path), settings)
    limit = limits.DATA_SIZE if os.path.isfile(path) else limits.SPEC_SIZE
    return _spec_of_unknown_kind(read_source(path, limit), settings)


def require_spec_text(name: str, verb: str) -> None:
    """For a command that works on a spec's own text, which these inputs lack."""
    if is_address(name) or is_non_file(name):
        what = "an address" if is_address(name) else name
        help = "make it a spec first, with `puzzlec convert ... -o NAME.puzzle`"
        raise error(f"cannot {verb} {what}", None, help)


def is_library(spec: syntax.Spec, settings: Settings) -> bool:
    """Whether it has only definitions, with all that it imports, and so no puzzle to check."""
    if not only_defines(spec):
        return False
    program = Program.of(spec, {}, settings.allow_read)
    if program.faults:
        raise PuzzleError(*program.faults)
    return not program.statements


def _spec(source: Source, settings: Settings) -> syntax.Spec:
    try:
        return spec_of(source)
    except PartlyRead as partly:
        raise with_later_faults(partly, settings.allow_read) from None


def _spec_of_unknown_kind(source: Source, settings: Settings) -> syntax.Spec:
    """DLX is never read on a guess, since a faulty spec can be a sound DLX file."""
    how = f"end its name in .dlx, or give it on standard input: `puzzlec count - < {source.name}`"
    looks_like_dlx = error("this looks like a DLX file, not a spec", Span(source, 0, 0), how)
    try:
        spec = _spec(source, settings)
    except PuzzleError as fault:
        if _is_dlx(source):
            raise looks_like_dlx from None
        note = warning(f"{source.name} was read as a spec", None, f"if it is a DLX file, {how}")
        raise PuzzleError(*fault.diagnostics, note) from None
    # With one word a line, a DLX file parses as a list of rules.
    if all(isinstance(statement, syntax.Rule) for statement in spec.statements) and _is_dlx(source):
        raise looks_like_dlx
    return spec


def _is_dlx(source: Source) -> bool:
    try:
        return bool(reader.read_cover_file(source).options)
    except PuzzleError:
        return False
