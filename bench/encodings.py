"""Times an outside SAT solver on each encoding, over many puzzles and shuffles.

Run it as `python -m bench.encodings [SOLVER]`. Order alone can move one run a hundredfold, so each
cell is the geometric mean of the CPU seconds for several shuffles.
"""

from __future__ import annotations

import resource
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from statistics import geometric_mean

import puzzlec
from puzzlec.backends.cnf import at_most_one, counters

SHUFFLES = 7
LONGEST = 4  # seconds; a run that takes longer counts as this
SHORTEST = 0.01

MAGIC = """
param n = 4
region box(n, n)
var d[cells] in 1..n * n
all_different(d)
for line in rows + columns + diagonals if len(line) == n: sum(d[line]) == n * (n * n + 1) // 2
"""
KINGS = """
region 8x8
cover partial
piece K = 1x1 copies 17
no piece near another
"""
TOMOGRAPHY = """
region 13x13
var on[cells] in bool
def hidden(r, c) = (r * r + 3 * c * c + r * c) % 7 < 3
for line in rows + columns + diagonals: count(on[line]) == count(hidden(r, c) for r, c in line)
"""
PARTITION = """
var side[1..30] in bool
sum(side[i] * (i * i * 37 % 211) for i in 1..30) == 1500
count(side) == 12
"""


def _seconds(solver: str, cnf: bytes) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(
            [solver],
            input=cnf,
            stdout=subprocess.DEVNULL,
            timeout=4 * LONGEST,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (LONGEST, LONGEST)),
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return max(SHORTEST, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def _table(
    solver: str, option: str, names: Iterable[str], puzzles: Mapping[str, puzzlec.Puzzle]
) -> None:
    columns: dict[str, list[float]] = {name: [] for name in names}
    print(f"\n| {option.replace('_', '-')} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for title, puzzle in puzzles.items():
        for name, column in columns.items():
            files = (
                puzzle.compile("cnf", shuffle=seed, **{option: name}) for seed in range(SHUFFLES)
            )
            column.append(geometric_mean(_seconds(solver, bytes(file)) for file in files))
        print(f"| {title} | {' | '.join(f'{c[-1]:.2f}' for c in columns.values())} |", flush=True)
    print(
        f"| geometric mean | {' | '.join(f'{geometric_mean(c):.2f}' for c in columns.values())} |"
    )


def main(solver: str = "cadical") -> None:
    names = (
        "pentominoes-6x10",
        "scott",
        "y-15x15",
        "soma",
        "hexiamonds",
        "tetrahex-triangle",
        "clarke",
    )
    packings = {name: puzzlec.load(name) for name in names}
    packings |= {
        "queens, n = 60": puzzlec.load("queens", n=60),
        "mutilated, n = 10": puzzlec.load("mutilated", n=10),
    }
    _table(
        solver, "at_most_one", [name for name in at_most_one.ENCODINGS if name != "auto"], packings
    )
    sums = {name: puzzlec.load(name) for name in ("battleships-no-hints", "send-more-money")}
    sums |= {f"magic square, n = {n}": puzzlec.loads(MAGIC, n=n) for n in (4, 5)}
    sums |= {
        "17 kings": puzzlec.loads(KINGS),
        "tomography": puzzlec.loads(TOMOGRAPHY),
        "partition": puzzlec.loads(PARTITION),
    }
    _table(solver, "counting", counters.ENCODINGS, sums)


if __name__ == "__main__":
    main(*sys.argv[1:])
