"""Random small packing specs, each with its solutions found by brute force."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np

from support import plane

GRIDS = ["square", "cube", "hex", "triangle", "sticks"]
REGIONS = {
    "square": [
        list(product(range(r), range(c)))
        for r, c in [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (1, 5)]
    ]
    + [[c for c in product(range(3), repeat=2) if c != (1, 1)]],
    "cube": [list(product(*map(range, sides))) for sides in [(2, 2, 2), (1, 2, 3), (2, 2, 3)]],
    "hex": [
        [(r, c) for r, c in product(range(3), repeat=2) if 1 <= r + c <= 3],
        [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)],
        [(r, c) for r, c in product(range(3), repeat=2) if r + c <= 2],
        list(product(range(3), range(3))),
    ],
    "triangle": [
        list(product(range(2), range(2), range(2))),
        [(r, c, k) for r, c, k in product(range(3), range(3), range(2)) if c + k <= r],
        [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 1), (1, 1, 0), (1, 1, 1)],
    ],
    "sticks": [
        [(r, c) for r, c in product(range(rows), range(columns)) if (r + c) % 2]
        for rows, columns in [(3, 3), (3, 5), (5, 5)]
    ],
}


@dataclass
class Piece:
    name: str
    cells: list
    freedom: str
    least: int
    most: int | None

    def text(self):
        copies = "any" if self.most is None else f"{self.least}..{self.most}"
        return f"piece {self.name} = {self.cells} copies {copies} {self.freedom}"


@dataclass
class Packing:
    """A solution is a frozenset of (name, frozenset of cells)."""

    grid: str
    region: list
    pieces: list
    partial: bool
    crossings: bool
    symmetries: str
    rules: list = field(default_factory=list)  # each a text and a test
    objective: tuple | None = None  # a text, a score and min or max

    def text(self):
        lines = [f"grid {self.grid}", f"region {self.region}", f"symmetries {self.symmetries}"]
        lines += ["cover partial"] * self.partial + ["crossings allowed"] * self.crossings
        lines += [piece.text() for piece in self.pieces] + [text for text, _ in self.rules]
        return "\n".join(lines + ([self.objective[0]] if self.objective else []))

    def poses(self, piece, after=None):
        turns = plane.turns(self.grid)
        allowed = turns[:1] if piece.freedom == "fixed" else turns
        allowed = [t for t in allowed if piece.freedom == "free" or not plane.reflects(t)]
        after = turns[0] if after is None else after
        return frozenset(plane.pose(self.grid, piece.cells, after @ turn) for turn in allowed)

    @cached_property
    def tilings(self):
        """Without the rules; None if there are too many."""
        subsets = {size: _subsets(self.grid, tuple(self.region), size) for size in range(1, 5)}
        options = [
            (piece, cells)
            for piece in self.pieces
            for poses in [self.poses(piece)]
            for cells, pose in subsets[len(piece.cells)]
            if pose in poses
        ]
        found, steps = [], [0]

        def extend(free, placed):
            steps[0] += 1
            used = Counter(name for name, _ in placed)
            if not free and all(used[piece.name] >= piece.least for piece in self.pieces):
                found.append(frozenset(placed))
            if not free or steps[0] > 3000:
                return
            cell = min(free)
            for piece, cells in options:
                if cell in cells and cells <= free and used[piece.name] != piece.most:
                    extend(free - cells, [*placed, (piece.name, cells)])
            if self.partial:
                extend(free - {cell}, placed)

        extend(frozenset(self.region), [])
        return (
            [s for s in found if not self._crossed(s)]
            if len(found) < 300 and steps[0] <= 3000
            else None
        )

    def _crossed(self, solution):
        return (
            self.grid == "sticks"
            and not self.crossings
            and any(
                {(r, c - 1), (r, c + 1)} <= a and {(r - 1, c), (r + 1, c)} <= b
                for (_, a), (_, b) in product(solution, repeat=2)
                for r, c in product(range(0, 6, 2), repeat=2)
                if a != b
            )
        )

    def feasible(self):
        return {s for s in self.tilings if all(test(s) for _, test in self.rules)}

    def solutions(self):
        feasible = self.feasible()
        if not self.objective or not feasible:
            return feasible
        _, score, best = self.objective
        optimum = best(map(score, feasible))
        return {solution for solution in feasible if score(solution) == optimum}

    def mover(self, turn):
        if (cells := plane.cell_map(self.grid, self.region, turn)) is None:
            return None
        names = {piece.name: piece.name for piece in self.pieces}
        rigid = sorted((p for p in self.pieces if p.freedom != "free"), key=lambda p: p.name)
        for piece in rigid if plane.reflects(turn) else ():
            alike = [p.name for p in rigid if self.poses(p) == self.poses(piece)]
            twins = [p.name for p in rigid if self.poses(p) == self.poses(piece, turn)]
            names.update(zip(alike, twins))
        return lambda s: frozenset((names[n], frozenset(cells[c] for c in own)) for n, own in s)

    def classes(self):
        turns = [] if self.symmetries == "none" else plane.turns(self.grid)
        turns = [turn for turn in turns if self.symmetries == "all" or not plane.reflects(turn)]
        movers, left, classes = list(filter(None, map(self.mover, turns))), self.solutions(), []
        while left:
            members = [left.pop()]
            for member in members:
                images = {move(member) for move in movers} & left
                left -= images
                members += images
            classes.append(set(members))
        return classes


@cache
def _subsets(grid, region, size):
    same = plane.turns(grid)[0]
    return [
        (frozenset(cells), plane.pose(grid, cells, same)) for cells in combinations(region, size)
    ]


def _random_piece(random, grid, region, name, earlier):
    cells = [random.choice(region)]
    for _ in range(random.choice([0, 1, 1, 1, 2, 2, 2, 3, 3])):
        near = {other for cell in cells for other in plane.touching(grid, cell)}
        choices = [c for c in region if c not in cells and (c in near or random.random() < 0.05)]
        cells += [random.choice(choices)] if choices else []
    freedom = random.choice(["free", "free", "one-sided", "fixed"])
    least, most = random.choice(
        [(1, 1), (1, 1), (0, 1), (0, None), (0, None), (2, 2), (0, 2), (1, 3)]
    )
    if earlier and random.random() < 0.4:  # the same shape again, or an image of it
        model = random.choice(earlier)
        images = plane.cell_map(grid, region, random.choice(plane.turns(grid))) or {}
        cells, freedom = [images.get(cell, cell) for cell in model.cells], model.freedom
        least, most = (model.least, model.most) if random.random() < 0.7 else (least, most)
    return Piece(name, cells, freedom, least, most)


def random_packing(random, grid=None):
    grid = grid or random.choice(["square", *GRIDS])
    while True:
        region = random.choice(REGIONS[grid])
        if random.random() < 0.15:
            region = sorted(random.sample(region, len(region) - 1))
        pieces = []
        for name in random.sample("ABCD", random.randint(1, 4)):
            pieces.append(_random_piece(random, grid, region, name, pieces))
        crossings = grid == "sticks" and random.random() < 0.3
        symmetries = random.choice(["all", "all", "all", "rotations", "none"])
        packing = Packing(grid, region, pieces, random.random() < 0.3, crossings, symmetries)
        if packing.tilings is not None and (len(packing.tilings) > 3 or random.random() < 0.04):
            return packing


def named_turn(grid, name):
    flat = {
        "half_turn": [[-1, 0], [0, -1]],
        "quarter_turn": [[0, 1], [-1, 0]],
        "mirror_rows": [[-1, 0], [0, 1]],
        "mirror_columns": [[1, 0], [0, -1]],
    }[name]
    turn = np.eye(3 if grid == "cube" else 2)
    turn[-2:, -2:] = flat
    return turn
