"""The Language Server Protocol, on pygls. All that can be slow runs in a worker."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from puzzlec.basics.diagnostics import Diagnostic, PuzzleError
from puzzlec.basics.source import Source, Span
from puzzlec.editor.checks import likely_slips, reading_faults
from puzzlec.editor.completion import completions
from puzzlec.editor.definitions import definition
from puzzlec.editor.documents import offset_of, place_of, source_of, with_line_ends_of
from puzzlec.editor.hover import hover
from puzzlec.editor.worker import Worker
from puzzlec.grammar.formatting.formatter import formatted

T = TypeVar("T")

_PAUSE = 0.15  # seconds without a keystroke before a check starts
_REQUEST_TIME, _CHECK_TIME = 10, 60  # seconds
_MOST_DIAGNOSTICS = 200


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, as pygls applies edits by Python's idea of a line and not the protocol's.
        super().__init__("puzzlec", version("puzzlec"), lsp.TextDocumentSyncKind.Full)
        # Two, so that a long check does not hold up hover and completion.
        self.checker, self.answerer = Worker(), Worker()
        self.checks: dict[str, asyncio.Task[None]] = {}
        self.is_shut_down = False
        self.exit_code = 0

    @property
    def encoding(self) -> str:
        return lsp.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value

    def source(self, uri: str) -> Source:
        document = self.workspace.get_text_document(uri)
        is_data = document.language_id in ("yaml", "json")
        unsaved = "untitled.yaml" if is_data else "untitled.puzzle"
        return source_of(document.source, Path(to_fs_path(uri) or unsaved))

    def range(self, span: Span) -> lsp.Range:
        start, end = (place_of(span.source, at, self.encoding) for at in (span.start, span.end))
        return lsp.Range(lsp.Position(*start), lsp.Position(*end))

    def location(self, span: Span, uri: str) -> lsp.Location:
        path = span.source.path
        if path and path != self.source(uri).path:
            uri = path.resolve().as_uri()
        return lsp.Location(uri, self.range(span))

    def cursor(self, uri: str, position: lsp.Position) -> tuple[Source, int]:
        source = self.source(uri)
        return source, offset_of(source, (position.line, position.character), self.encoding)

    async def answer(self, job: Callable[..., T], *arguments: object) -> T | None:
        try:
            return await asyncio.wait_for(self.answerer.run(job, *arguments), _REQUEST_TIME)
        except (PuzzleError, TimeoutError):  # the diagnostics say what is wrong
            return None

    def check_soon(self, uri: str) -> None:
        self.forget(uri)
        self.checks[uri] = asyncio.create_task(self._check(uri))

    def forget(self, uri: str) -> None:
        if earlier := self.checks.pop(uri, None):
            earlier.cancel()

    def stop_workers(self) -> None:
        self.checker.stop()
        self.answerer.stop()

    async def _check(self, uri: str) -> None:
        await asyncio.sleep(_PAUSE)
        source = self.source(uri)
        try:
            if not (found := await self.checker.run(reading_faults, source)):
                found = await self._review(uri, source)
        except PuzzleError as fault:
            found = fault.diagnostics
        self._publish(uri, source, found)

    async def _review(self, uri: str, source: Source) -> Sequence[Diagnostic]:
        # If this is slow, the marks of errors that have been mended should not wait for it.
        clearing = asyncio.get_running_loop().call_later(1, self._publish, uri, source, ())
        try:
            return await asyncio.wait_for(self.checker.run(likely_slips, source), _CHECK_TIME)
        except TimeoutError:
            message = "this spec is too large to check as you type"
            return [Diagnostic(message, None, "run `puzzlec check`", "warning")]
        finally:
            clearing.cancel()

    def _publish(self, uri: str, source: Source, found: Sequence[Diagnostic]) -> None:
        marks = [self._mark(uri, source, diagnostic) for diagnostic in found[:_MOST_DIAGNOSTICS]]
        edition = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, marks, edition))

    def _mark(self, uri: str, source: Source, diagnostic: Diagnostic) -> lsp.Diagnostic:
        span, message, related = diagnostic.span, diagnostic.message, None
        if span and span.source.path != source.path:
            related = [lsp.DiagnosticRelatedInformation(self.location(span, uri), message)]
            # Mark where this file names the other one, if it does.
            message, name = f"{span}: {message}", Path(span.source.name).name
            at = source.text.find(name)
            span = Span(source, at, at + len(name)) if at >= 0 else None
        return lsp.Diagnostic(
            self.range(span or Span(source, 0, 0)),
            message + f"\nhelp: {diagnostic.help}" * bool(diagnostic.help),
            severity=lsp.DiagnosticSeverity[diagnostic.severity.title()],
            source="puzzlec",
            related_information=related,
        )


_server = _Server()


@_server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    _server.check_soon(params.text_document.uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    _server.check_soon(params.text_document.uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    for uri in list(_server.checks):  # any of them may import it
        _server.check_soon(uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _server.forget(uri)
    _server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


@_server.feature(lsp.SHUTDOWN)
def _shut_down(params: None) -> None:
    for uri in list(_server.checks):
        _server.forget(uri)
    _server.stop_workers()
    _server.is_shut_down = True


@_server.feature(lsp.EXIT)
def _exit(params: None) -> None:
    _server.exit_code = 0 if _server.is_shut_down else 1  # as the protocol asks


@_server.feature(lsp.TEXT_DOCUMENT_COMPLETION)
async def _complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    source, offset = _server.cursor(params.text_document.uri, params.position)
    start, offers = await _server.answer(completions, source, offset) or (offset, {})
    typed = _server.range(Span(source, start, offset))
    return [
        lsp.CompletionItem(
            word, kind=lsp.CompletionItemKind[kind], text_edit=lsp.TextEdit(typed, word)
        )
        for word, kind in offers.items()
    ]


@_server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    source, offset = _server.cursor(params.text_document.uri, params.position)
    if not (found := await _server.answer(hover, source, offset)):
        return None
    span, text = found
    shown = _server.range(Span(source, span.start, span.end))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), shown)


@_server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
async def _define(params: lsp.DefinitionParams) -> lsp.Location | None:
    uri = params.text_document.uri
    source, offset = _server.cursor(uri, params.position)
    if not (span := await _server.answer(definition, source, offset)):
        return None
    is_here = span.source.path == source.path  # then its text has faulty lines blanked
    return _server.location(Span(source, span.start, span.end) if is_here else span, uri)


@_server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
async def _format(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    uri = params.text_document.uri
    source, original = _server.source(uri), _server.workspace.get_text_document(uri).source
    if (text := await _server.answer(formatted, source)) is None:
        return None
    whole = _server.range(Span(source, 0, len(source.text)))
    return [] if text == source.text else [lsp.TextEdit(whole, with_line_ends_of(original, text))]


def serve() -> int:
    """Gives the exit code."""
    # asyncio warns if a killed worker's end is noticed after the loop has closed.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    # pygls closes the stream that it writes to, so it gets its own.
    _server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    _server.stop_workers()  # the editor may have gone without a shutdown
    return _server.exit_code
