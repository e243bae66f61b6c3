"""One problem of a BurrTools file as a spec."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element

from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, error
from puzzlec.basics.source import Source, Span
from puzzlec.converting.burrtools_file import (
    FILLED,
    VARIABLE,
    Voxels,
    read_puzzle,
    voxels_of,
    whole_number,
)
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.printer import statement_text
from puzzlec.grammar.reading import spec_from_text

_OTHER_GRIDS = {1: "triangular prism", 2: "sphere", 3: "rhombic", 4: "tetrahedra-octahedra"}


@dataclass(frozen=True)
class _Part:
    shape: Voxels
    fewest: int
    most: int
    is_grouped: bool


def spec_from_burrtools(path: Path, problem: str | None) -> syntax.Spec:
    """`problem` is a name, or a number from 1. It may be left out if there is only one."""
    try:
        lines = _lines(read_puzzle(path), problem, path.stem)
        return spec_from_text("".join(f"{line}\n" for line in lines), path.name)
    except PuzzleError as fault:
        named = (replace(d, message=f"{path}: {d.message}") for d in fault.diagnostics)
        raise PuzzleError(*named) from None


def _lines(puzzle: Element, choice: str | None, file_title: str) -> Iterator[str]:
    grid = puzzle.find("gridType")
    if grid is not None and (kind := whole_number(grid, "type")):
        name = _OTHER_GRIDS.get(kind, f"type {kind}")
        raise error(f"cannot carry over the {name} grid", help="only the cube grid is imported")
    problem = _chosen(puzzle.findall("problems/problem"), choice)
    shapes = puzzle.findall("shapes/voxel")
    result = _shape(shapes, problem.find("result"), "the result")
    parts = [_part(shapes, element) for element in problem.findall("shapes/shape")]
    if not parts:
        raise error("this problem has no pieces")
    if refusals := list(_refusals(puzzle, problem, result, parts)):
        raise PuzzleError(*(Diagnostic(f"cannot carry over {what}") for what in refusals))

    yield from (f"# {line}" for line in puzzle.findtext("comment", "").strip().splitlines())
    nowhere = Span(Source("", ""), 0, 0)
    yield statement_text(
        syntax.Title(nowhere, " ".join((problem.get("name") or file_title).split()))
    )
    yield "grid cube"
    yield from _region(problem, result, parts)
    for name, part in zip(_names(parts), parts):
        amount = f"{part.fewest}..{part.most}" if part.fewest < part.most else str(part.most)
        copies = "" if amount == "1" else f" copies {amount}"
        yield f"piece {name} = {_picture(part.shape, FILLED)}{copies}"


def _chosen(problems: list[Element], choice: str | None) -> Element:
    if not problems:
        raise error("this file has shapes but no problem", help="set one up in BurrTools")
    numbered = {str(number): problem for number, problem in enumerate(problems, 1)}
    if choice in numbered:
        return numbered[choice]
    matching = [problem for problem in problems if choice in (None, problem.get("name"))]
    if len(matching) == 1:
        return matching[0]
    listed = ", ".join(f"{n} ({p.get('name') or 'unnamed'})" for n, p in numbered.items())
    fault = f"there are {len(matching)} problems" if matching else f"there is no problem `{choice}`"
    raise error(fault, help=f"choose with --problem: {listed}")


def _shape(shapes: list[Element], reference: Element | None, role: str) -> Voxels:
    if reference is None or (index := whole_number(reference, "id")) >= len(shapes):
        raise error(f"this problem names no shape for {role}")
    shape = voxels_of(shapes[index], f"S{index + 1}")
    if not shape.states.strip("_"):
        raise error(f"shape {shape.label} is empty")
    return shape


def _part(shapes: list[Element], element: Element) -> _Part:
    shape = _shape(shapes, element, "a piece")
    if element.get("count") or not (element.get("min") and element.get("max")):
        fewest = most = whole_number(element, "count", 1)
    else:
        fewest, most = whole_number(element, "min"), whole_number(element, "max")
    if fewest > most:
        raise error(f"piece {shape.label} has a minimum of {fewest} but a maximum of {most}")
    is_grouped = any(whole_number(part, "group", 0) for part in element.iter())
    return _Part(shape, fewest, most, is_grouped)


def _refusals(
    puzzle: Element, problem: Element, result: Voxels, parts: list[_Part]
) -> Iterator[str]:
    # Pairs count colours from 0, and shapes from 1, where 0 is the neutral one that fits any.
    allowed = {
        (whole_number(pair, "piece") + 1, whole_number(pair, "result") + 1)
        for pair in problem.findall("bitmap/pair")
    }
    has_colours = puzzle.find("colors/color") is not None
    for part in parts:
        pairs = {(own, place) for own in part.shape.colours for place in result.colours}
        if has_colours and not pairs <= allowed:
            yield f"the colour constraints on piece {part.shape.label}"
        if part.is_grouped:
            yield f"the disassembly group of piece {part.shape.label}"
        if VARIABLE in part.shape.states:
            yield f"the variable cells of piece {part.shape.label}"


def _region(problem: Element, result: Voxels, parts: list[_Part]) -> Iterator[str]:
    yield f"region {_picture(result, FILLED + VARIABLE)}"
    if VARIABLE not in result.states:
        return
    yield "cover partial"
    if FILLED in result.states:
        yield f"let required_cells = shape({_picture(result, FILLED)})"
        yield "for cell in required_cells: filled(cell)"
    # Without ranges the number of holes is fixed, and BurrTools ignores the limit.
    if problem.get("maxHoles") and any(part.fewest < part.most for part in parts):
        yield f"len(cells) - covered(cells) <= {whole_number(problem, 'maxHoles')}"


def _names(parts: list[_Part]) -> Iterator[str]:
    """A capital first letter keeps a name clear of keywords and built-ins."""
    used = set()
    for part in parts:
        words = "_".join(re.findall("[A-Za-z0-9]+", part.shape.name))
        name = words[0].upper() + words[1:] if words[:1].isalpha() else part.shape.label
        while name in used:
            name += f"_{part.shape.label}"
        used.add(name)
        yield name


def _picture(shape: Voxels, wanted: str) -> str:
    """BurrTools' y runs up the page and rows run down it. Kept in order, they would mirror it."""
    marks = "".join("#" if state in wanted else "." for state in shape.states)
    rows = [marks[start : start + shape.width] for start in range(0, len(marks), shape.width)]
    layers = (rows[start : start + shape.height] for start in range(0, len(rows), shape.height))
    drawn = ("".join(f"    {row}\n" for row in reversed(layer)) for layer in layers)
    return '"""\n' + "\n".join(drawn) + '"""'
