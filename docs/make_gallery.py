"""Writes gallery.md and its pictures: `python docs/make_gallery.py`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import puzzlec
from puzzlec.gallery import bundled
from puzzlec.pictures.svg.single import solution_svg

DOCS = Path(__file__).parent
PICTURED = {
    "Squares": ["clarke", "scott", "tatami-ring"],
    "Hexagons and triangles": ["tetrahexes", "hexiamonds"],
    "Sticks": ["tetrasticks", "disticks-crossing"],
    "Cubes": ["soma", "soma-steps"],
    "Logic": ["sudoku", "killer", "queens", "battleships", "send-more-money"],
    "Pencil puzzles": ["slitherlink", "masyu", "hashi", "nurikabe", "lits", "fillomino"],
}


def row(name: str) -> str:
    definition = puzzlec.load(bundled()[name]).definition
    assert definition
    expected = [
        "solvable" if expect.value is None
        else f"optimum {expect.value}" if expect.what == "optimum"
        else "1 solution" if (expect.value, expect.what) == (1, "solutions")
        else f"{expect.value:,} {expect.what}"
        for expect in definition.expectations
    ]  # fmt: skip
    path, title = bundled()[name], (definition.title or "").replace("|", "\\|")
    link = f"[`{name}`](../specs/{path.parent.name}/{path.name})"
    return f"| {link} | {title} | {'; '.join(expected)} |"


def blocks() -> Iterator[str]:
    yield "# Gallery\n\n<!-- Written by make_gallery.py. -->"
    yield "Any command takes a bundled spec by name, as in `puzzlec solve soma -o soma.svg`."
    for heading, names in PICTURED.items():
        yield f"## {heading}"
        yield ", ".join(f"`{name}`" for name in names)
        yield "\n".join(f"![A solution of {name}](pictures/{name}.svg)" for name in names)
    yield "## Every bundled spec"
    folders = {name: path.parent.name for name, path in bundled().items()}
    ordered = sorted(folders, key=lambda name: (folders[name], name))
    for folder, own in groupby(ordered, folders.get):
        yield f"### {folder}"
        yield "\n".join(["| Spec | Title | Expected |", "|---|---|---|", *map(row, own)])


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    for names in PICTURED.values():
        for name in names:
            solution = puzzlec.load(bundled()[name]).solve(jobs=1)
            assert solution
            (DOCS / "pictures" / f"{name}.svg").write_text(solution_svg(solution), "utf-8")
    (DOCS / "gallery.md").write_text("\n\n".join(blocks()) + "\n", "utf-8")


if __name__ == "__main__":
    main()
