"""Times a series of Sudoku uniqueness checks. Neither side's set-up or first check is timed."""

import random
import re
from collections.abc import Callable
from itertools import count
from zlib import crc32

from pysat.solvers import Cadical195

import puzzlec
from bench.workers.api import start_up
from bench.workers.timing import reply, request, timed

Clue = tuple[int, int, int]  # row, column and digit
Check = Callable[[list[Clue]], bool]

BLANK = "import sudoku\nsudoku(3, 3)"
UNIQUE = "000000096009100703300068501060005000000700300050003000004000000980010000700040800"


def boards(number: int) -> list[list[Clue]]:
    """Shuffles of one puzzle. Every other one lacks a clue, so that both verdicts occur."""
    chance = random.Random(1)

    def lines() -> list[int]:
        bands = chance.sample(range(3), 3)
        return [3 * band + line for band in bands for line in chance.sample(range(3), 3)]

    def shuffled(is_whole: bool) -> list[Clue]:
        rows, columns, digits = lines(), lines(), chance.sample(range(1, 10), 9)
        clues = [
            (rows[place // 9], columns[place % 9], digits[int(mark) - 1])
            for place, mark in enumerate(UNIQUE)
            if mark != "0"
        ]
        if not is_whole:
            clues.remove(chance.choice(clues))
        return clues

    return [shuffled(is_whole=turn % 2 == 0) for turn in range(number)]


def by_given(blank: puzzlec.Puzzle) -> Check:
    def is_unique(clues: list[Clue]) -> bool:
        rules = [f"digit[{row}, {column}] == {digit}" for row, column, digit in clues]
        return blank.given(*rules).is_unique(jobs=1)

    return is_unique


def by_assumptions(blank: puzzlec.Puzzle) -> Check:
    cnf = blank.compile("cnf")
    legend = re.findall(r"var (\d+): digit\[(\d),(\d)\] = (\d)", str(cnf))
    variable = {(int(row), int(column), int(digit)): int(v) for v, row, column, digit in legend}
    last_digit = max(variable.values())  # any helper variables come after
    formula = cnf.to_pysat()
    solver, guards = Cadical195(bootstrap_with=formula), count(formula.nv + 1)

    def is_unique(clues: list[Clue]) -> bool:
        assumptions = [variable[clue] for clue in clues]
        if not solver.solve(assumptions):
            return False
        guard = next(guards)
        solver.add_clause([-guard, *(-v for v in solver.get_model()[:last_digit] if v > 0)])
        has_second = solver.solve([*assumptions, guard])
        solver.add_clause([-guard])
        return not has_second

    return is_unique


def main(way: str, checks: int, limit: float) -> None:
    start_up(searches=True)
    is_unique = {"given": by_given, "assumptions": by_assumptions}[way](puzzlec.loads(BLANK))
    first, *rest = boards(checks + 1)
    is_unique(first)
    verdicts, seconds = timed(lambda: [is_unique(clues) for clues in rest])
    answer = {"unique": sum(verdicts), "checksum of verdicts": crc32(bytes(verdicts))}
    reply(answer, seconds, ms_a_check=1000 * seconds / checks)


if __name__ == "__main__":
    main(**request())
