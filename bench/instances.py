"""The puzzles to be timed. Generated ones are seeded, so every run sees the same."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

SPECS = Path(__file__).parent / "specs"

# CSPLib problem 14, board 113.
FLEET = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
TALLIES = [2, 4, 3, 3, 2, 4, 1, 1, 0, 0], [0, 5, 0, 2, 2, 3, 1, 3, 2, 2]
SUBMARINE, WATER = (6, 9), (0, 5)


@dataclass(frozen=True)
class Instance:
    """The source is a spec in bench/specs, a bundled spec's name, or a generator of text."""

    source: str | Callable[[Path], str]
    params: Mapping[str, int | str] = field(default_factory=dict)

    def spec(self, folder: Path) -> str:
        if isinstance(self.source, str):
            own = SPECS / f"{self.source}.puzzle"
            return str(own) if own.exists() else self.source
        path = folder / "generated.puzzle"
        path.write_text(self.source(folder))
        return str(path)

    def arguments(self, folder: Path) -> list[str]:
        return [self.spec(folder), *(f"-D{name}={value}" for name, value in self.params.items())]


def _picture(marks: list[str], width: int) -> str:
    rows = (" ".join(marks[start : start + width]) for start in range(0, len(marks), width))
    return '"""\n' + "\n".join(rows) + '\n"""'


def battleships(folder: Path) -> str:
    return (
        f"import battleships\nbattleships({FLEET}, {TALLIES[0]}, {TALLIES[1]})\n"
        f"submarine({SUBMARINE})\nwater({WATER})\n"
    )


def sudoku(folder: Path, block: int = 5, given_share: float = 0.45) -> str:
    """Givens drawn from a shuffled full grid, so there is a solution, but maybe not just one."""
    chance, side = random.Random(1), block * block

    def shuffled(size: int) -> list[int]:
        return chance.sample(range(size), size)

    def lines() -> list[int]:
        return [band * block + line for band in shuffled(block) for line in shuffled(block)]

    rows, columns, digits = lines(), lines(), shuffled(side)
    grid = [digits[(r % block * block + r // block + c) % side] + 1 for r in rows for c in columns]
    given = set(shuffled(len(grid))[: round(given_share * len(grid))])
    marks = [str(digit) if place in given else "." for place, digit in enumerate(grid)]
    return f"import sudoku\nsudoku({block}, {block})\ngivens({_picture(marks, side)})\n"


def fifteen_puzzle(folder: Path, moves: int = 20) -> str:
    """Each move takes a tile a step further from its home, so there is no shorter way back."""
    chance, home = random.Random(1), [*range(1, 16), 0]

    def distance(a: int, b: int) -> int:
        return abs(a // 4 - b // 4) + abs(a % 4 - b % 4)

    def scrambled(tiles: list[int], moves_left: int) -> list[int] | None:
        if not moves_left:
            return tiles
        gap = tiles.index(0)
        for place in chance.sample(range(16), 16):
            own = home.index(tiles[place])
            if distance(place, gap) == 1 and distance(gap, own) > distance(place, own):
                moved = tiles.copy()
                moved[gap], moved[place] = tiles[place], 0
                if found := scrambled(moved, moves_left - 1):
                    return found
        return None

    start = scrambled(home, moves)
    assert start, "no position is that far from home"
    pictures = ", ".join(_picture([*map(str, tiles)], 4) for tiles in (start, home))
    return f"import sliding_tiles\nsliding_tiles({pictures}, {moves})\n"


def colouring(folder: Path, vertices: int = 1000, edge_count: int = 3500, colours: int = 4) -> str:
    """A random graph with a hidden colouring."""
    chance = random.Random(1)
    hidden = {vertex: chance.randrange(colours) for vertex in range(1, vertices + 1)}
    edges: set[tuple[int, int]] = set()
    while len(edges) < edge_count:
        a, b = sorted(chance.sample(range(1, vertices + 1), 2))
        if hidden[a] != hidden[b]:
            edges.add((a, b))
    lines = [f"p edge {vertices} {edge_count}", *(f"e {a} {b}" for a, b in sorted(edges)), ""]
    (folder / "graph.col").write_text("\n".join(lines))
    return f'import colouring\ncolouring(load("graph.col"), 1..{colours})\n'
