import gzip
from pathlib import Path

import pytest

import puzzlec

DOMINOES = '<shape id="1" min="0" max="2"/>'


def problem(pieces=DOMINOES, attributes="", pairs=""):
    return f'<problem {attributes}><shapes>{pieces}</shapes><result id="0"/><bitmap>{pairs}</bitmap></problem>'


def puzzle(problems=None, result="####", size='x="2" y="1" z="2"', piece="##", grid=0):
    return f"""<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/>
    <colors><color red="1" green="2" blue="3"/></colors>
    <shapes><voxel {size} type="0">{result}</voxel>
    <voxel x="2" y="1" z="1" name="no 1" type="0">{piece}</voxel></shapes>
    <problems>{problems or problem()}</problems><comment>By me</comment></puzzle>""".encode()


@pytest.fixture
def convert(run):
    def imported(data, *options, output="a.puzzle"):
        Path("a.xmpuzzle").write_bytes(data)
        return run("convert", "a.xmpuzzle", "-o", output, *options)

    return imported


@pytest.mark.parametrize("output", ["a.puzzle", "a.yaml"])
@pytest.mark.parametrize(
    "data, total",
    [
        (puzzle(), 2),
        (gzip.compress(puzzle(), mtime=0), 2),
        (puzzle(result="++++"), 7),
        (puzzle(result="+++#"), 4),
        (puzzle(result="__+#"), 1),
        (puzzle(problem(attributes='maxHoles="2"'), "++++"), 6),
        (puzzle(problem('<shape id="1" count="1"/>', 'maxHoles="0"'), "++++"), 4),
        (puzzle(problem(pairs='<pair piece="0" result="0"/>'), "#1###", piece="#1#"), 2),
    ],
    ids=range(8),
)
def test_counts(convert, data, total, output):
    assert convert(data, output=output).output == ""
    assert puzzlec.load(output).count().total == total


def test_axes_names_and_comment(convert):
    convert(puzzle(result="_________+_#", size='x="2" y="3" z="2"'))
    assert Path("a.puzzle").read_text().startswith('# By me\npuzzle "a"\ngrid cube\n')
    ((name, cells),) = puzzlec.load("a.puzzle").solve().pieces
    # BurrTools' y runs up the page, so of three rows, y = 2 is row 0.
    assert (name, sorted(cells)) == ("No_1", [(1, 0, 1), (1, 1, 1)])


@pytest.mark.parametrize("choice", ["2", "Second"])
def test_choosing_a_problem(convert, choice):
    data = puzzle(problem() + problem(attributes='name="Second"'))
    assert "--problem: 1 (unnamed), 2 (Second)" in convert(data).stderr
    assert convert(data, "--problem", choice).exit_code == 0
    assert 'puzzle "Second"' in Path("a.puzzle").read_text()


REFUSALS = {
    "the sphere grid": puzzle(grid=2),
    "colour constraints on piece S2": puzzle(result="#1###", piece="#1#"),
    "group of piece S2": puzzle(problem('<shape id="1" count="2"><group group="1" count="1"/></shape>')),
    "variable cells of piece S2": puzzle(piece="#+"),
    "S1 has 3 cells": puzzle(result="###"),
    "S2 is empty": puzzle(piece="__"),
    "no shape for a piece": puzzle(problem('<shape id="9"/>')),
    "whole number as `x`": puzzle(size='x="-1" y="1" z="1"'),
    "PUZZLEC_MAX_CELLS": puzzle(size='x="9999" y="9999" z="9999"'),
    "PUZZLEC_MAX_DATA_SIZE": gzip.compress(b" " * 20_000),
    "no DOCTYPE": b'<!DOCTYPE puzzle [<!ENTITY a "b">]><puzzle>&a;</puzzle>',
    "not valid XML": b"<puzzle>",
    "cannot read": gzip.compress(puzzle())[:-20],
}  # fmt: skip


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(convert, monkeypatch, message):
    monkeypatch.setenv("PUZZLEC_MAX_DATA_SIZE", "10000")
    result = convert(REFUSALS[message])
    assert result.exit_code == 2 and message in result.stderr and "a.xmpuzzle" in result.stderr
    assert not Path("a.puzzle").exists()
