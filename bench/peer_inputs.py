"""Writes a puzzle in the forms that the peers read. None of this is timed."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

import puzzlec
from bench.direct_models import RULES
from bench.instances import Instance
from bench.workers.exact_cover import read_dlx
from puzzlec.compiler.definition import Placed
from puzzlec.solving.problems import SpecProblem


def _load(instance: Instance, folder: Path) -> puzzlec.Puzzle:
    return puzzlec.load(instance.spec(folder), **instance.params)


def _placements(puzzle: puzzlec.Puzzle) -> list[Placed]:
    facts = puzzle.problem.facts
    return [facts.placed(number) for number in range(facts.placement_count)]


def plain_dlx(instance: Instance, folder: Path) -> Path:
    path = folder / "plain.dlx"
    if not path.exists():
        _load(instance, folder).compile("dlx").save(path)
    return path


def restricted_dlx(instance: Instance, folder: Path, item: str) -> Path:
    """The plain export with the usual hand symmetry break.

    The options of one item are cut to one of each orbit, under the symmetries that keep that item.
    """
    path = folder / "restricted.dlx"
    if path.exists():
        return path
    puzzle = _load(instance, folder)
    header, options = read_dlx(plain_dlx(instance, folder))
    group = puzzle.problem.symmetry.keeping
    if len(options) != group.shape[1]:
        raise ValueError("the export does not have exactly one option for each placement")
    holders: dict[str, list[int]] = {}
    for number, option in enumerate(options):
        for name in option.split():
            holders.setdefault(name, []).append(number)
    _check_symmetries(group, list(holders.values()))
    own = np.array(holders[item])
    keeping = group[np.isin(group[:, own], own).all(axis=1)]
    banned = set(own[keeping[:, own].min(axis=0) != own].tolist())
    kept = (option for number, option in enumerate(options) if number not in banned)
    path.write_text("\n".join([header, *kept, ""]))
    return path


def _check_symmetries(group: np.ndarray, holders: list[list[int]]) -> None:
    """They are given on placements, so they fit only if the options come in the same order."""
    items = {frozenset(own) for own in holders}
    if any(frozenset(images[own].tolist()) not in items for images in group for own in holders):
        raise ValueError("the export's options are not in the order of the placements")


def cover_count(path: Path) -> int:
    return puzzlec.load(path).count(distinct=False, jobs=1).total


def rotation_class_count(instance: Instance, folder: Path) -> int:
    """Of solutions up to rotations in space, which can turn a flat board over."""
    puzzle = _load(instance, folder)
    if puzzle.definition.space.grid.dimension == 3:
        puzzle = puzzlec.Puzzle(SpecProblem(replace(puzzle.definition, symmetries="rotations")))
    return puzzle.count(jobs=1).distinct


def polycube_file(instance: Instance, folder: Path) -> Path:
    """For a box with one copy of each piece. polycube is fastest with the long side as x."""
    definition = _load(instance, folder).definition
    extent = (definition.space.coordinates.max(axis=0) + 1).tolist()
    x, y, z = sorted([*extent, 1], reverse=True)[:3]
    one_sided = z == 1 and any(piece.freedom == "one-sided" for piece in definition.pieces)
    lines = [f"D:xDim={x}:yDim={y}:zDim={z}" + ":oneSide" * one_sided]
    for number, piece in enumerate(definition.pieces):
        layout = ", ".join(" ".join(map(str, (*cell, 0)[:3])) for cell in piece.shape.ordered)
        lines.append(f"C:name=P{number}:type=M:layout={layout}")
    path = folder / "puzzle.poly"
    path.write_text("\n".join([*lines, "~D", ""]))
    return path


def direct_model(instance: Instance, folder: Path, rules: str) -> Path:
    path = folder / "model.json"
    if not path.exists():
        placements = _placements(_load(instance, folder))
        path.write_text(json.dumps({"size": len(placements), "sums": [*RULES[rules](placements)]}))
    return path
