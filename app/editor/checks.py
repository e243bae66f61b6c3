"""A buffer's diagnostics, in two steps because the warnings can take far longer."""

from __future__ import annotations

from collections.abc import Sequence

from puzzlec import api
from puzzlec.analysis.review import review
from puzzlec.compiler.evaluation.program import Program
from puzzlec.grammar.diagnostics import Diagnostic
from puzzlec.grammar.reading import spec_of
from puzzlec.grammar.source import Source
from puzzlec.grammar.traversal import only_defines


def reading_faults(source: Source) -> Sequence[Diagnostic]:
    return Program.of(spec_of(source), {}).faults


def likely_slips(source: Source) -> Sequence[Diagnostic]:
    spec = spec_of(source)
    return () if only_defines(spec) else review(api.build(spec, {}).problem)
