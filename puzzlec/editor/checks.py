"""A buffer's diagnostics, in two steps because the warnings can take far longer."""

from __future__ import annotations

from collections.abc import Sequence

from puzzlec import api
from puzzlec.basics.diagnostics import Diagnostic
from puzzlec.basics.source import Source
from puzzlec.compiler.evaluation.program import Program
from puzzlec.editor import startup
from puzzlec.grammar.reading import spec_of
from puzzlec.spec_files import is_library


def reading_faults(source: Source) -> Sequence[Diagnostic]:
    return Program.of(spec_of(source), {}, startup.settings.allow_read).faults


def likely_slips(source: Source) -> Sequence[Diagnostic]:
    spec = spec_of(source)
    if is_library(spec, startup.settings):
        return ()
    return api.build(spec, {}, startup.settings).warnings
