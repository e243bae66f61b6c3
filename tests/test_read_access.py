"""A spec reads only inside its project. Every file here is made in a temporary folder."""

import asyncio
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

import puzzlec
from puzzlec.editor.definitions import definition
from puzzlec.editor.documents import source_of
from puzzlec.editor.hover import hover

SECRET = "hunter2"
DOMINOES = "\npiece D = 1x2 copies any"
LEAKS = [
    'var x in bool\nensure(false, load("../outside/secret.txt"))',
    'var x in bool\nensure(false, load("../outside/secret.txt"))\nlet broken = )',
    'var x in bool\nimport "../outside/secret.txt"',
]


@pytest.fixture
def project(run, tmp_path, monkeypatch):
    for folder in ("outside", "project/sub", "project/.hidden"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "room.txt").write_text("###\n###")
    for name in ("outside/.room.txt", "project/.room.txt", "project/room.txt"):
        (tmp_path / name).write_text("###\n###")
    (tmp_path / "outside/secret.txt").write_text(f"{SECRET} is the word")
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def count(run, name, *options, spec="a.puzzle"):
    Path(spec).write_text(f'param file = "{name}"\nregion load(file){DOMINOES}')
    return run("count", spec, *options)


def is_refused(result):
    return result.exit_code == 2 and "--allow-read" in result.stderr


@pytest.mark.parametrize("spec", LEAKS)
@pytest.mark.parametrize(
    "command",
    ["check", "solve", "count", "show", "estimate", "explain", "test --update", "decode", "compile --to cnf", "diff scott"],
)  # fmt: skip
def test_no_command_reads_outside(run, project, command, spec):
    Path("a.puzzle").write_text(spec)
    result = run(*command.split(), "a.puzzle")
    assert is_refused(result) and SECRET not in result.output
    assert SECRET in run(*command.split(), "a.puzzle", "--allow-read", "../outside").output


def test_convert(run, project):
    Path("a.puzzle").write_text(LEAKS[1])
    result = run("convert", "a.puzzle", "-o", "a.yaml")
    assert is_refused(result) and SECRET not in result.output
    assert SECRET in run("convert", "a.puzzle", "-o", "a.yaml", "--allow-read", "..").output


def test_as_gits_driver(run, project):
    Path("a.puzzle").write_text(LEAKS[0])
    output = run("diff", "a.puzzle", "/dev/null", ".", ".", "a.puzzle", "0", "100644").output
    assert "--allow-read" in output and SECRET not in output


@pytest.mark.parametrize(
    "name",
    ["../outside/room.txt", "{outside}/room.txt", ".room.txt", ".hidden/room.txt", "link.txt", "door/room.txt", "door/../outside/room.txt", "../outside/../project/room.txt"],
)  # fmt: skip
def test_what_is_left_out(run, project, name):
    Path("link.txt").symlink_to("../outside/room.txt")
    Path("door").symlink_to("../outside")
    assert is_refused(count(run, name.format(outside=project.parent / "outside")))


@pytest.mark.parametrize("name", ["room.txt", "./sub/room.txt", "sub/../room.txt", "link.txt"])
def test_what_is_inside(run, project, name):
    Path("link.txt").symlink_to("sub/room.txt")
    assert count(run, name).stdout == "3 solutions\n"


def test_a_refusal_does_not_say_whether_the_file_exists(run, project):
    there = count(run, "../outside/room.txt").stderr
    (project.parent / "outside/room.txt").unlink()
    assert count(run, "../outside/room.txt").stderr == there


def test_odd_names_are_errors(run, project):
    Path("loop").symlink_to("loop")
    for name in ("loop", "\\u0000", "x" * 5000, ""):
        assert count(run, name).exit_code == 2


@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_the_project_is_the_work_tree(run, project, make):
    assert is_refused(count(run, "../room.txt", spec="sub/a.puzzle"))
    make(project / ".git")
    assert count(run, "../room.txt", spec="sub/a.puzzle").stdout == "3 solutions\n"
    assert is_refused(count(run, "../.git/config", spec="sub/a.puzzle"))


def test_a_project_may_lie_in_a_dot_folder(run, project):
    assert count(run, "room.txt", spec=".hidden/a.puzzle").stdout == "3 solutions\n"


def test_allow_read(run, project):
    allowed = ["--allow-read", "sub", "--allow-read"]
    assert count(run, "../outside/room.txt", *allowed, "../outside/room.txt").exit_code == 0
    assert is_refused(count(run, "../outside/secret.txt", *allowed, "../outside/room.txt"))
    assert is_refused(count(run, "../outside/.room.txt", *allowed, "../outside"))
    assert count(run, ".room.txt", *allowed, ".room.txt").stdout == "3 solutions\n"


def test_a_param_allows_just_the_file_that_it_names(run, project):
    assert count(run, "none", "-D", "file=../outside/.room.txt").stdout == "3 solutions\n"
    assert puzzlec.load("a.puzzle", file=Path("../outside/room.txt")).count().total == 3
    Path("a.puzzle").write_text(f'param mark = "#"\n{LEAKS[0]}')
    for value in ("..", "../outside", "../outside/room.txt"):
        assert is_refused(run("count", "a.puzzle", "-D", f"mark={value}"))


@pytest.mark.parametrize("command", ["check", "test", "fmt"])
def test_a_link_among_a_folders_specs(run, project, command):
    Path("a.puzzle").symlink_to("../outside/secret.txt")
    result = run(command, ".")
    assert is_refused(result) and SECRET not in result.output
    assert SECRET in run(command, ".", "--allow-read", "../outside").output


def test_the_api(project):
    text = f'param settings = 1\nregion load("../outside/room.txt"){DOMINOES}'
    Path("a.puzzle").write_text(text)
    data = {"constraints": text.split("\n")}
    for call, spec in [
        (puzzlec.load, "a.puzzle"),
        (puzzlec.loads, text),
        (puzzlec.from_dict, data),
    ]:
        with pytest.raises(puzzlec.PuzzleError, match="--allow-read"):
            call(spec)
        assert (
            call(spec, puzzlec.Settings(allow_read=["../outside"]), settings=2).count().total == 3
        )
    with pytest.raises(puzzlec.PuzzleError, match="a list of paths"):
        puzzlec.Settings(allow_read="../outside")


def test_hover_and_definition(project):
    source = source_of('let a = load("../outside/secret.txt")\nvar x in bool', project / "a.puzzle")
    assert SECRET not in hover(source, 4)[1]
    assert definition(source, 18) is None


@pytest.mark.parametrize("options", [[], ["--allow-read", "../outside"]])
def test_the_language_server(project, options):
    async def first_message():
        client, published = LanguageClient("test", "1"), asyncio.Queue()

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _(params):
            for diagnostic in params.diagnostics:
                published.put_nowait(diagnostic.message)

        await client.start_io(sys.executable, "-m", "puzzlec", "lsp", *options)
        await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
        item = lsp.TextDocumentItem((project / "a.puzzle").as_uri(), "puzzle", 1, LEAKS[0])
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        message = await published.get()
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
        return message

    message = asyncio.run(asyncio.wait_for(first_message(), 60))
    assert (SECRET in message, "--allow-read" in message) == (bool(options), not options)
