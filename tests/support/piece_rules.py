"""Random piece rules: each is a text, and a function that gives its meaning in a solution."""

import operator
from collections import Counter

from support import plane
from support.packings import named_turn

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt}


def _parts(grid, cells):
    cells = set(cells)
    while cells:
        part = [cells.pop()]
        for cell in part:
            part += plane.touching(grid, cell) & cells
            cells -= set(part)
        yield part


class PieceRules:
    def __init__(self, random, packing):
        self.random, self.packing = random, packing
        self.grid, self.region = packing.grid, packing.region
        self.names = [piece.name for piece in packing.pieces]

    def _some_names(self):
        return self.random.sample(self.names, self.random.randint(1, min(2, len(self.names))))

    def _shape(self):
        return self.random.sample(self.region, self.random.randint(1, len(self.region) - 1))

    def _rim(self, cells, by_point=False):
        return {
            other for cell in cells for other in plane.touching(self.grid, cell, by_point)
        } - cells

    def touches(self):
        edge = self.random.choice(
            ["boundary", "outer boundary", "hole", "top", "bottom", "left", "right"]
        )
        if edge in ("top", "bottom", "left", "right"):
            axis = (self.grid == "cube") + (edge in ("left", "right"))
            last = (min if edge in ("top", "left") else max)(cell[axis] for cell in self.region)
            return f"touches {edge}", lambda p, s: any(cell[axis] == last for cell in p[1])
        outer, *holes = sorted(
            _parts(self.grid, set(plane.window(self.grid)) - set(self.region)), key=len
        )[::-1]
        beyond = set(outer if edge != "hole" else []).union(
            *(holes if edge != "outer boundary" else [])
        )
        return f"touches {edge}", lambda p, s: bool(self._rim(p[1]) & beyond)

    def overlaps(self):
        shape, relation = (
            self._shape(),
            self.random.choice(["covers", "inside", "overlaps", "crosses"]),
        )
        if relation == "covers":
            return f"covers {shape[0]}", lambda p, s: shape[0] in p[1]
        wanted = {
            "inside": [{True}],
            "overlaps": [{True}, {True, False}],
            "crosses": [{True, False}],
        }
        return (
            f"{relation} {shape}",
            lambda p, s: {cell in shape for cell in p[1]} in wanted[relation],
        )

    def contact(self):
        by_point, only, anyone = (self.random.random() < chance for chance in (0.4, 0.5, 0.25))
        names = self._some_names()

        def holds(p, solution):
            met = {name for name, cells in solution if cells & self._rim(p[1], by_point)}
            return bool(met) if anyone else met <= set(names) if only else met >= set(names)

        relation = ("near" if by_point else "adjacent") + " only" * (only and not anyone)
        objects = "another" if anyone else f"[{', '.join(names)}]"
        return f"{relation}{' to' * (not by_point)} {objects}", holds

    def predicate(self):
        return self.random.choice([self.touches, self.overlaps, self.contact, self.contact])()

    def quantified(self):
        word, (text, holds) = self.random.choice(["every", "some", "no"]), self.predicate()
        name = self.random.choice(self.names)
        subject, names = self.random.choice(
            [
                (name, [name]),
                ("piece", self.names),
                (f"piece except {name}", set(self.names) - {name}),
            ]
        )
        fold = {"every": all, "some": any, "no": lambda each: not any(each)}[word]
        return f"{word} {subject} {text}", lambda s: fold(holds(p, s) for p in s if p[0] in names)

    def meeting(self):
        count, corners = (
            self.random.randint(2, 4),
            self.grid != "sticks" and self.random.random() < 0.5,
        )

        def counted(cells, point):
            there = [cell for cell in cells if point in plane.corners(self.grid, cell)]
            convex = 2 if self.grid == "triangle" else 1
            return not corners or any(len(part) <= convex for part in _parts(self.grid, there))

        def holds(solution):
            points = Counter(
                point
                for _, cells in solution
                for point in set().union(*(plane.corners(self.grid, cell) for cell in cells))
                if counted(cells, point)
            )
            return max(points.values(), default=0) < count

        return f"no {count} {'corners' if corners else 'pieces'} meet", holds

    def symmetric(self):
        motions = ["half_turn", "mirror_rows", "mirror_columns"]
        name = self.random.choice(
            motions + ["quarter_turn"] * (self.grid not in ("hex", "triangle"))
        )
        move = self.packing.mover(named_turn(self.grid, name))
        return f"solution symmetric under {name}", lambda s: bool(move) and move(s) == s

    def filled(self):
        cell = self.random.choice(self.region)
        return f"filled({cell})", lambda s: any(cell in cells for _, cells in s)

    def number(self):
        shape, name = self._shape(), self.random.choice(self.names)
        (text, holds), (other_text, other) = self.predicate(), self.predicate()
        return self.random.choice(
            [
                (f"covered({shape})", lambda s: sum(len(cells & set(shape)) for _, cells in s)),
                (f"placed({name})", lambda s: sum(p[0] == name for p in s)),
                ("len(pieces)", len),
                (f"count(p {text} for p in pieces)", lambda s: sum(holds(p, s) for p in s)),
                (
                    f"sum(len(p) for p in pieces if p {text} or not p {other_text})",
                    lambda s: sum(len(p[1]) for p in s if holds(p, s) or not other(p, s)),
                ),
                (
                    "count(p adjacent to q for p in pieces for q in pieces if p != q)",
                    lambda s: sum(bool(self._rim(p[1]) & q[1]) for p in s for q in s),
                ),
            ]
        )

    def compared(self):
        (text, value), sign = self.number(), self.random.choice(list(COMPARISONS))
        tilings = sorted(self.packing.tilings, key=lambda s: sorted((n, sorted(c)) for n, c in s))
        bound = value(self.random.choice(tilings)) if tilings else 1
        return f"{text} {sign} {bound}", lambda s: COMPARISONS[sign](value(s), bound)

    def each(self):
        (first, a), (second, b) = self.predicate(), self.predicate()
        if self.random.random() < 0.5:
            text = f"all(p {first} for p in pieces if p {second})"
            return text, lambda s: all(a(p, s) for p in s if b(p, s))
        text = f"any(p {first} and p {second} for p in pieces)"
        return text, lambda s: any(a(p, s) and b(p, s) for p in s)

    def rule(self, depth=2):
        if depth and self.random.random() < 0.35:
            (left, a), (right, b) = self.rule(depth - 1), self.rule(depth - 1)
            return self.random.choice(
                [
                    (f"not ({left})", lambda s: not a(s)),
                    (f"({left}) and ({right})", lambda s: a(s) and b(s)),
                    (f"({left}) or ({right})", lambda s: a(s) or b(s)),
                    (f"({left}) implies ({right})", lambda s: not a(s) or b(s)),
                    (f"count([({left}), ({right})]) == 1", lambda s: a(s) != b(s)),
                ]
            )
        kinds = [self.meeting, self.symmetric, self.filled, self.compared, self.compared, self.each]
        return self.random.choice(kinds + [self.quantified] * 4)()

    def add_rules(self, most=2):
        """Prefers rules that leave some solutions and remove others."""
        packing = self.packing
        for _ in range(self.random.randint(0, most)):
            before = packing.feasible()
            for _ in range(4):
                text, holds = self.rule()
                if 0 < sum(map(holds, before)) < len(before):
                    break
            packing.rules.append((text, holds))

    def add_objective(self):
        (text, score), best = self.number(), self.random.choice([min, max])
        self.packing.objective = (f"{best.__name__}imize {text}", score, best)
