"""The language server through pygls' client over stdio, and the files for editors."""

import asyncio
import json
import re
import sys
import time
from collections import defaultdict
from importlib.resources import files

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from puzzlec.compiler.evaluation import builtins
from puzzlec.editor.completion import KEYWORDS, completions
from puzzlec.editor.definitions import definition
from puzzlec.editor.documents import offset_of, place_of, source_of
from puzzlec.editor.hover import hover
from puzzlec.gallery import bundled

CROSS = "  #\n# # #\n  #"
CURSOR = "‸"


class Editor:
    def __init__(self, folder):
        self.folder, self.loop = folder, asyncio.new_event_loop()
        self.client, self.published = LanguageClient("test", "1"), defaultdict(asyncio.Queue)
        self.version, self.uri = 0, None

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _(params):
            self.published[params.uri].put_nowait(params)

        self.wait(self.client.start_io, sys.executable, "-m", "puzzlec", "lsp")
        self.wait(self.client.initialize_async, lsp.InitializeParams(lsp.ClientCapabilities()))
        self.client.initialized(lsp.InitializedParams())

    def wait(self, call, *arguments):
        async def run():
            return await asyncio.wait_for(call(*arguments), 40)

        return self.loop.run_until_complete(run())

    def type(self, text, name="s é.puzzle"):
        """Sets the text of the one open file, and puts the cursor at its mark."""
        lines = re.split(r"\r?\n", text.partition(CURSOR)[0])
        self.cursor = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        uri, text = (self.folder / name).as_uri(), text.replace(CURSOR, "")
        self.version += 1
        if uri == self.uri:
            document = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(document, [change])
            )
            return
        if self.uri:
            self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.document))
        self.uri, self.document = uri, lsp.TextDocumentIdentifier(uri)
        item = lsp.TextDocumentItem(uri, "puzzle", self.version, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def diagnostics(self, any_will_do=False):
        while True:
            got = self.wait(self.published[self.uri].get)
            if got.version == self.version and (got.diagnostics or any_will_do):
                return list(got.diagnostics)

    def ask(self, what, text, *name):
        self.type(text, *name)
        params = getattr(lsp, f"{what.title()}Params")(self.document, self.cursor)
        return self.wait(getattr(self.client, f"text_document_{what}_async"), params)

    def format(self, text, *name):
        self.type(text, *name)
        params = lsp.DocumentFormattingParams(self.document, lsp.FormattingOptions(4, True))
        return self.wait(self.client.text_document_formatting_async, params)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    (editor.folder / "shapes.puzzle").write_text('# shapes\nlet hook = "##/#."\n')
    (editor.folder / "broken.puzzle").write_text("\nlet a = )\n")
    yield editor
    editor.wait(editor.client.shutdown_async, None)
    editor.client.exit(None)
    editor.wait(editor.client.stop)
    editor.loop.close()


def ends(place):
    return place.start.line, place.start.character, place.end.line, place.end.character


def test_errors_come_and_go_with_utf16_places_and_crlf(editor):
    editor.type('var x in 1..2\r\n# \u2028\r\nlen("😀😀") == xx\r\n')
    (found,) = editor.diagnostics()
    assert ends(found.range) == (2, 15, 2, 17)
    assert found.severity == lsp.DiagnosticSeverity.Error
    assert "did you mean `x`" in found.message
    editor.type("var x in 1..2\r\nx == 1\r\n")
    assert editor.diagnostics(any_will_do=True) == []


def test_warnings_in_yaml(editor):
    editor.type("pieces: pentominoes\nregion: 6x11\n", "s.yaml")
    (found,) = editor.diagnostics()
    assert (found.severity, found.range.start.line) == (lsp.DiagnosticSeverity.Warning, 1)


def test_a_fault_in_an_import_is_marked_at_the_import(editor):
    editor.type('var x in bool\nimport "broken.puzzle"\n')
    found = editor.diagnostics()[0]
    assert ends(found.range) == (1, 8, 1, 21)
    assert found.related_information[0].location.uri.endswith("/broken.puzzle")


def test_a_large_spec_holds_nothing_up(editor):
    large = "region 14x14x14\npieces pentacubes copies any\nno piece near another\n"
    editor.type(large)
    editor.diagnostics(any_will_do=True)  # the review is now under way
    started = time.monotonic()
    assert (
        CROSS in editor.ask("hover", "region 6x10\npieces pentominoes\n‸X near F\n)").contents.value
    )
    assert editor.diagnostics()[0].range.start.line == 3
    assert time.monotonic() - started < 15


@pytest.mark.parametrize(
    ("text", "name", "offered", "withheld"),
    [
        (
            "region 6x10\npieces pentominoes\nX adjacent only to F, ‸",
            "s.puzzle",
            "N another",
            "sum",
        ),
        (
            "pieces soma\ngrid cube\nall(‸\nlet k = 2",
            "s.puzzle",
            "a k sum touches rows",
            "_unfinished",
        ),
        ("import ‸", "s.puzzle", "sudoku kakuro", "sum"),
        ("import sudoku\ngi‸", "s.puzzle", "givens", "kakuro"),
        ('import "shapes.puzzle"\nfor a, b in cells: ‸', "s.puzzle", "hook a b", "c"),
        ("grid h‸", "s.puzzle", "hex", "region"),
        ("# a ‸", "s.puzzle", "", "region"),
        ("region: 6x10\npieces: pentominoes\nconstraints:\n  - X near ‸\n", "s.yaml", "F", "G"),
        ("region: 6x10\ncons‸", "s.yaml", "constraints", "sum"),
        ("grid: ‸", "s.yaml", "hex", "sum"),
    ],
)
def test_completion(editor, text, name, offered, withheld):
    labels = {item.label for item in editor.ask("completion", text, name)}
    assert labels >= set(offered.split())
    assert withheld not in labels


@pytest.mark.parametrize(
    ("text", "name", "shown"),
    [
        ('region 6x10\r\npieces pentominoes\r\nlen("😀😀😀") > 0 and ‸X near F', "s.puzzle", CROSS),
        ("reg‸ion 2x3 - [(0, 0)]", "s.puzzle", "  # #\n# # #"),
        ("pieces pento‸minoes", "s.puzzle", "12 pieces"),
        ("grid hex\npieces tetra‸hexes\nnot (", "s.puzzle", "7 pieces"),
        ("region 2x2\nlet corner = [(0, 0)] + 1x2\ncovered(cor‸ner) > 0", "s.puzzle", "# #\n. ."),
        ('import "shapes.puzzle"\npiece H = ho‸ok', "s.puzzle", "# #\n#"),
        ("param n = 3\nvar x in 1..‸n", "s.puzzle", "`3`"),
        ("region: 6x10\npieces: pentominoes\nconstraints:\n  - ‸X near F\n", "s.yaml", CROSS),
        ("reg‸ion: |\n  ##\n  #.\n", "s.yaml", "# #\n#"),
    ],
)
def test_hover(editor, text, name, shown):
    assert shown in editor.ask("hover", text, name).contents.value


@pytest.mark.parametrize(
    ("text", "name", "file", "place"),
    [
        ("var x in 1..‸n\r\nlet n = 2", "s.puzzle", "s.puzzle", (1, 4, 1, 5)),
        ("let n = 2\nfor n in 1..2: ‸n > 0", "s.puzzle", "s.puzzle", (1, 4, 1, 5)),
        ('import "shapes.puzzle"\npiece H = ho‸ok', "s.puzzle", "shapes.puzzle", (1, 4, 1, 8)),
        ("import sud‸oku", "s.puzzle", "libraries/sudoku.puzzle", (0, 0, 0, 0)),
        ("params: {side: 2}\nregion: box(si‸de, 2)", "s.yaml", "s.yaml", (0, 9, 0, 13)),
    ],
)
def test_definition(editor, text, name, file, place):
    found = editor.ask("definition", text, name)
    assert found.uri.endswith(f"/{file}")
    assert ends(found.range) == place


def test_formatting_keeps_line_ends(editor):
    (edit,) = editor.format("var  x in 1 .. 2\r\nx==1  # 😀")
    assert edit.new_text == "var x in 1..2\r\nx == 1  # 😀\r\n"
    assert ends(edit.range) == (0, 0, 1, 10)
    assert not editor.format(edit.new_text)
    assert editor.format("region (") is None


@pytest.mark.parametrize("name", ["killer", "drawn", "clarke.yaml", "tetrasticks", "soma-steps"])
def test_requests_stay_within_a_half_typed_spec(name):
    path = bundled()[name]
    text = path.read_text(encoding="utf-8")
    for offset in range(0, len(text), 17):
        for source in (source_of(text, path), source_of(text[:offset], path)):
            assert completions(source, offset)[0] <= offset
            if found := hover(source, offset):
                assert found[0].start <= offset <= found[0].end
            if span := definition(source, offset):
                assert span.source.path.is_file()


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_places(tmp_path, encoding, column):
    source = source_of("a\r\né😀b", tmp_path)
    assert place_of(source, 4, encoding) == (1, column)
    assert offset_of(source, (1, column), encoding) == 4
    assert offset_of(source, (0, 99), encoding) == 1


def test_a_missing_pygls_is_explained(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = run("lsp")
    assert (result.exit_code, ".[lsp]" in result.stderr) == (2, True)


def test_the_schema_is_printed(run):
    assert "region" in json.loads(run("lsp", "--schema").stdout)["properties"]


def test_highlighting_and_completion_know_every_word(run):
    lark = files("puzzlec.grammar").joinpath("language/puzzle.lark").read_text(encoding="utf-8")
    assert set(re.findall(r'"([a-z][a-z-]+)"', lark)) <= KEYWORDS
    patterns = json.loads(run("lsp", "--textmate").stdout)["patterns"]
    lists = (re.search(r"\(\?:([\w|-]+)\)", pattern.get("match", "")) for pattern in patterns)
    words = {word for found in lists if found for word in found[1].split("|")}
    assert words == KEYWORDS | builtins.functions().keys() | builtins.VALUES.keys()
