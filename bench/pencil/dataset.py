"""Reads a clone of SmilingWayne/puzzlekit-dataset, and draws samples from it."""

import json
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bench.pencil.answers import Answer, published_answer
from bench.pencil.clues import Clues, read_clues
from bench.pencil.genres import GENRES
from bench.pencil.grids import Unusable

MOST_CELLS = 2500


@dataclass(frozen=True)
class Published:
    genre: str
    name: str
    clues: Clues
    answer: Answer

    @property
    def cell_count(self) -> int:
        return self.clues.size[0] * self.clues.size[1]

    def __str__(self) -> str:
        return f"{self.genre} {self.name}"


@dataclass(frozen=True)
class Sample:
    warm_up: Published  # never among those that are timed
    small: list[Published]
    large: list[Published]


def file_of(dataset: Path, genre: str) -> Path:
    name = GENRES[genre].dataset
    return dataset / "assets" / "data" / name / f"{name}_dataset.json"


def read_genre(dataset: Path, genre: str) -> tuple[list[Published], Counter[str]]:
    """The usable puzzles, and how many were left out for each reason."""
    puzzles: list[Published] = []
    left_out: Counter[str] = Counter()
    for name, entry in json.loads(file_of(dataset, genre).read_bytes())["data"].items():
        try:
            clues = read_clues(genre, entry["problem"])
            answer = published_answer(genre, entry.get("solution", ""), clues)
        except Unusable as reason:
            left_out[str(reason)] += 1
            continue
        puzzle = Published(genre, name, clues, answer)
        if puzzle.cell_count > MOST_CELLS:
            left_out[f"over {MOST_CELLS:,} cells"] += 1
        else:
            puzzles.append(puzzle)
    return puzzles, left_out


def draw(puzzles: list[Published], number: int, seed: int) -> Sample:
    """Half from each side of the median size. The smallest of all is kept for warming up."""
    smallest, *rest = sorted(puzzles, key=lambda puzzle: (puzzle.cell_count, puzzle.name))
    chance = random.Random(f"{seed} {smallest.genre}")
    small, large = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    chance.shuffle(small)
    chance.shuffle(large)
    return Sample(smallest, small[: number // 2], large[: number - number // 2])
