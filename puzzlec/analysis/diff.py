"""What changed in meaning between two specs.

It errs on one side only: rules that are equal by an argument, and not by form, count as changed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from puzzlec.analysis.diff_changes import Change, Entry, compared, wording
from puzzlec.analysis.diff_rules import rule_changes
from puzzlec.basics.words import plural
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.evaluation.values import written
from puzzlec.compiler.space.grids import DEFAULT_GRID
from puzzlec.compiler.space.points import Point
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Scalar, Variable
from puzzlec.pictures.text.shapes import marked, piece_caption, side_by_side, silhouette

_LISTED = 8


def puzzle_changes(old: Definition | None, new: Definition | None) -> list[Change]:
    """None is a file that does not exist."""
    keys = TermKeys({})

    def section(name: str, entries: Any) -> list[Change]:
        return compared(name, entries(old) if old else {}, entries(new) if new else {})

    return [
        *section("settings", _settings),
        *_cells(old, new),
        *_pieces(old, new),
        *_variables(old.variables if old else (), new.variables if new else ()),
        *rule_changes(old.rules if old else (), new.rules if new else (), keys),
        *section("objective", lambda puzzle: _objective(puzzle, keys)),
        *section("title", lambda p: _plain({"title": p.title and written(p.title)})),
        *section("params", lambda puzzle: _plain(puzzle.params)),
        *section("expectations", _expectations),
    ]


def _plain(values: Mapping[str, str | None]) -> dict[str, Entry]:
    return {name: Entry(value, value) for name, value in values.items() if value}


def _settings(puzzle: Definition) -> dict[str, Entry]:
    grid = puzzle.space and puzzle.space.grid
    cover = "partial" if puzzle.partial else "exact"
    crossings = "allowed" if puzzle.crossings else "forbidden"
    return _plain(
        {
            "grid": grid.name if grid else None,
            "cover": cover if puzzle.pieces else None,
            "crossings": crossings if grid and grid.can_cross else None,
            "symmetries": puzzle.symmetries,
            "interchangeable": ", ".join(puzzle.interchangeable),
        }
    )


def _expectations(puzzle: Definition) -> dict[str, Entry]:
    return _plain({e.what: "yes" if e.value is None else str(e.value) for e in puzzle.expectations})


def _objective(puzzle: Definition, keys: TermKeys) -> dict[str, Entry]:
    if not (goal := puzzle.objective):
        return {}
    return {"objective": Entry((goal.maximize, keys.key(goal.value)), wording(goal.span))}


def _cells(old: Definition | None, new: Definition | None) -> Iterator[Change]:
    spaces = [puzzle.space if puzzle else None for puzzle in (old, new)]
    before, after = (space.region.cells if space else frozenset() for space in spaces)
    if before == after:
        return
    added, removed = sorted(after - before), sorted(before - after)
    grids = {space.grid for space in spaces if space}
    marks = dict.fromkeys(before, "#") | dict.fromkeys(added, "+") | dict.fromkeys(removed, "-")
    picture = marked(grids.pop(), marks) if len(grids) == 1 else ""
    lines = [picture] if picture else []
    for sign, word, cells in (("+", "added", added), ("-", "removed", removed)):
        lines += [f"{sign} {len(cells)} {word}: {written(cells, _LISTED)}"] if cells else []
    sizes = (plural(len(cells), "cell") if cells else None for cells in (before, after))
    data = {"added": added, "removed": removed}
    yield Change("cells", "region", next(sizes), next(sizes), "\n".join(lines), data)


def _pieces(old: Definition | None, new: Definition | None) -> Iterator[Change]:
    before, after = ({p.name: p for p in side.pieces} if side else {} for side in (old, new))
    grids = [side.space.grid if side and side.space else DEFAULT_GRID for side in (old, new)]
    for name in {**before, **after}:
        a, b = before.get(name), after.get(name)
        # The orientations say all that the shape and its freedom do, however it was drawn.
        same_shape = a and b and a.orientations == b.orientations
        if a and b and same_shape and (a.least, a.most) == (b.least, b.most):
            continue
        sides = [(word, g, p) for word, g, p in zip(("old", "new"), grids, (a, b)) if p]
        pictures = {word: silhouette(grid, piece.shape) for word, grid, piece in sides}
        picture = side_by_side(pictures) if a and b else "".join(pictures.values())
        data = {f"{word}_cells": piece.shape.ordered for word, _, piece in sides}
        was, now = (piece_caption(piece) if piece else None for piece in (a, b))
        yield Change("pieces", name, was, now, "" if same_shape else picture, data)


def _domain(values: Sequence[Scalar]) -> Entry:
    if not isinstance(values, range):
        ordered: list[Any] = sorted(values)
        if type(ordered[0]) is not int or ordered[-1] - ordered[0] >= len(ordered):
            text = "bool" if written(ordered) == "[false, true]" else written(ordered, 20)
            return Entry(written(ordered), text)
        values = range(ordered[0], ordered[-1] + 1)
    return Entry(values, written(values))


def _has_point(index: object) -> bool:
    return isinstance(index, Point) or (isinstance(index, tuple) and any(map(_has_point, index)))


def _variables(old: Sequence[Variable], new: Sequence[Variable]) -> Iterator[Change]:
    domains: dict[int, Entry] = {}  # an array shares one

    def entries(variables: Sequence[Variable]) -> dict[str, Entry]:
        found = {}
        for v in variables:
            domain = domains.get(id(v.domain)) or domains.setdefault(
                id(v.domain), _domain(v.domain)
            )
            # `x[cells]` moves with the region and `x[0..1, 0..1]` does not, under the same names.
            words = [f"in {domain.text}"]
            if _has_point(v.index):
                words.append("indexed by point")
            elif any(isinstance(part, tuple) for part in v.index):
                words.append("indexed by cell")
            if v.is_hidden:
                words.append("hidden")
            found[v.name] = Entry(
                (v.index, _has_point(v.index), domain.key, v.is_hidden), ", ".join(words)
            )
        return found

    arrays = {variable.name: variable.array for variable in (*old, *new)}
    alike: dict[Hashable, list[Change]] = defaultdict(list)
    for change in compared("variables", entries(old), entries(new)):
        alike[arrays[change.name], change.old, change.new].append(change)
    for first, *others in alike.values():
        names = [change.name for change in (first, *others)]
        label = ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
        yield Change("variables", label, first.old, first.new, data={"names": names})
