"""Rebuilds solids from pictures as a person would, with none of the product's geometry.

A cube is a right-handed (x, y, z): x runs to the right, y away from the builder and z upwards.
"""

import re
from itertools import pairwise, permutations, product
from xml.etree import ElementTree

import numpy as np

_MOTIONS = [
    np.eye(3, dtype=int)[list(order)] * signs
    for order in permutations(range(3))
    for signs in product((1, -1), repeat=3)
]
_LAYER_CELL = 28


def _at_origin(cubes):
    cubes = np.array(list(cubes))
    return sorted(map(tuple, (cubes - cubes.min(axis=0)).tolist()))


def determinants(cubes, others):
    """Of the motions that carry one onto the other: {1} for a chiral shape and a turned copy."""
    cubes, target = np.array(list(cubes)), _at_origin(others)
    return {round(np.linalg.det(m)) for m in _MOTIONS if _at_origin(cubes @ m) == target}


def stacked(layers):
    """Each layer maps (down, across) on the page to a mark. The first one lies on the table."""
    return {
        (across, -down, height): mark
        for height, layer in enumerate(layers)
        for (down, across), mark in layer.items()
    }


def typed(picture):
    """`/` ends a row and `//` a layer."""
    return stacked(
        {(y, x): "#" for y, row in enumerate(layer.split("/")) for x, c in enumerate(row) if c == "#"}
        for layer in picture.split("//")
    )  # fmt: skip


def cubes_of(solid, mark):
    return [cube for cube, own in solid.items() if own == mark]


def _bottom_first(captions, layers):
    ends = [re.findall("bottom|top", caption) for caption in captions]
    assert ends == [["bottom"], *[[]] * (len(ends) - 2), ["top"]], "which way do they stack?"
    return stacked(layers)


def from_text(text):
    """The first solid in the text, with one character a cube."""
    lines = text[text.rindex("\n", 0, text.index("layer 0")) + 1 :].split("\n")
    names, places, *rest = lines
    rows = rest[: next(n for n, row in enumerate([*rest, ""]) if row.strip() in ("", "```"))]
    starts = [found.start() for found in re.finditer("layer", names)]
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None])]
    layers = [
        {(y, x): c for y, row in enumerate(rows) for x, c in enumerate(row[span][::2]) if c != " "}
        for span in spans
    ]
    return _bottom_first([places[span] for span in spans], layers)


def _flattened(element, offset=(0, 0)):
    """Each text and filled path, with its points on the page."""
    offset = offset + _numbers(element.get("transform", "0 0"))[0]
    if element.tag.endswith("text"):
        yield element, offset + _numbers(f"{element.get('x')} {element.get('y')}")
    elif element.tag.endswith("path") and element.get("fill") != "none":
        yield element, offset + _numbers(element.get("d"))
    for child in element:
        yield from _flattened(child, offset)


def _numbers(text):
    return np.array(re.findall(r"-?[\d.]+", text), dtype=float).reshape(-1, 2)


def sections(svg):
    """Each caption that matters here, with what is drawn between it and the next."""
    found = {}
    for element, points in _flattened(ElementTree.fromstring(svg)):
        words = element.text or ""
        if words.startswith(("layer", "turned")) or element.get("font-size") == "13":
            found[words] = drawn = []
        elif found:
            drawn.append((element, points))
    return found


def _contains(corners, point):
    x, y = point
    sides = zip(corners, np.roll(corners, 1, axis=0))
    return sum(ax == bx > x and (ay > y) != (by > y) for (ax, ay), (bx, by) in sides) % 2


def layers_from_svg(svg, size):
    """The solid of a full cube as labels, and the colour of each label."""
    drawings = {k: v for k, v in sections(svg).items() if re.fullmatch(r"layer \d+( \(.*)?", k)}
    layers, colours = [], {}
    for drawn in drawings.values():
        corner, layer = drawn[0][1].min(axis=0), {}
        for (patch, corners), (label, _) in pairwise(drawn):
            if label.text:
                colours[label.text] = patch.get("fill")
                for down, across in product(range(size), repeat=2):
                    if _contains(corners, corner + _LAYER_CELL * np.array([across + 0.5, down + 0.5])):  # fmt: skip
                        layer[down, across] = label.text
        layers.append(layer)
    return _bottom_first(drawings, layers), colours


def faces(drawn):
    """The rhombi of an isometric view in the order painted: (fill, side, place of its cube).

    A cube's place is (x - z, y + z), which is all that the page tells of it.
    """
    found = []
    for element, points in drawn:
        if element.text:
            continue
        corners = points[:4]
        width, height = np.ptp(corners, axis=0)
        edge = np.linalg.norm(corners[1] - corners[0])
        x_step, y_step = edge * np.array([[3**0.5 / 2, 0.5], [3**0.5 / 2, -0.5]])
        if width > height:
            side, outwards = "top", np.array([0, -edge])
        elif corners[corners[:, 1].argmin(), 0] < corners[:, 0].mean():
            side, outwards = "front", -y_step
        else:
            side, outwards = "right", x_step
        centre = corners.mean(axis=0) - outwards / 2
        found.append((element.get("fill"), side, np.linalg.solve(np.array([x_step, y_step]).T, centre)))  # fmt: skip
    return [(fill, side, tuple(np.rint(at - found[0][2]).astype(int))) for fill, side, at in found]


def _outer_faces(cubes):
    normals = {"top": (0, 0, 1), "front": (0, -1, 0), "right": (1, 0, 0)}
    return {
        (side, (x - z, y + z))
        for x, y, z in cubes
        for side, (dx, dy, dz) in normals.items()
        if (x + dx, y + dy, z + dz) not in cubes
    }


def pieces_from_isometric(drawn, size, may_hide_cubes=False):
    """Every connected piece of this many cubes that has just the faces drawn."""
    wanted = {(side, place) for _, side, place in faces(drawn)}
    places = {place for _, place in wanted}
    steps = [*np.eye(3, dtype=int), *-np.eye(3, dtype=int)]
    pieces = {frozenset([(0, 0, 0)])}
    for _ in range(size - 1):
        pieces = {
            piece | {(x, y, z)}
            for piece in pieces
            for x, y, z in (cube + step for cube in piece for step in steps)
            if (may_hide_cubes or (x - z, y + z) in places) and (x, y, z) not in piece
        }
    return [piece for piece in pieces if _outer_faces(piece) == wanted]
