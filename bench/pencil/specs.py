"""Writes clues as a spec that calls the genre's library."""

from collections import Counter
from math import isqrt

from bench.pencil.clues import Clues
from bench.pencil.grids import by_cell, filled
from puzzlec.genres import statements


def spec_of(genre: str, clues: Clues) -> str:
    return statements.spec_text(genre, genre, _statements(genre, clues))


def _statements(genre: str, clues: Clues) -> list[str]:
    match genre:
        case "heyawake":
            return statements.pictured(genre, statements.labelled(clues.rooms), clues.marks)
        case "kakuro":
            return statements.kakuro(clues.white, clues.across, clues.down)
        case "kenken":
            return _kenken(clues)
        case "lits" | "norinori":
            return statements.pictured(genre, statements.labelled(clues.rooms))
        case "nonogram":
            return statements.nonogram(clues.row_runs, clues.column_runs)
        case "skyscrapers":
            return statements.skyscrapers(clues.sides, clues.marks)
        case "star_battle":
            return statements.star_battle(statements.labelled(clues.rooms), clues.stars)
        case "sudoku":
            block = isqrt(clues.size[0])
            return statements.sudoku(block, block, clues.marks)
        case _:
            return statements.pictured(genre, clues.marks)


def _kenken(clues: Clues) -> list[str]:
    cage_of = by_cell(clues.rooms)
    areas = Counter(cage_of.values())
    targets = []
    for cage, mark in sorted((cage_of[cell], mark) for cell, mark in filled(clues.marks).items()):
        if mark.isdigit():
            target, operation = mark, "" if areas[cage] == 1 else statements.UNKNOWN
        else:
            target, operation = mark[:-1], mark[-1].replace("x", "*")
        targets.append(f'({target}, "{operation}")')
    picture = "\n".join(" ".join(row) for row in statements.labelled(clues.rooms))
    return [f'kenken("""\n{picture}\n""", [{", ".join(targets)}])']
