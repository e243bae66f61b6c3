"""The named sets of pieces, under the names that Polyform Puzzler gives them.

Stacked from layer 0 upwards, each chiral solid is the mirror image of its namesake there.
"""

from __future__ import annotations

from dataclasses import dataclass

from puzzlec.compiler.space.grids import CUBE, HEX, SQUARE, STICKS, TRIANGLE, Cell, Grid
from puzzlec.compiler.space.pictures import read_picture


@dataclass(frozen=True)
class NamedSet:
    grid: Grid
    pictures: dict[str, str]  # `/` ends a row and `//` a layer

    def cells(self, name: str) -> list[Cell]:
        text = self.pictures[name].replace("/", "\n")
        layers = read_picture(text, self.grid)
        if self.grid.dimension == 2:
            return layers[0]
        return [(depth, *cell) for depth, layer in enumerate(layers) for cell in layer]


_TETROMINOES = {"I": "####", "O": "##/##", "T": "###/.#.", "S": ".##/##.", "L": "#./#./##"}
_PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "#./#./#./##",
    "N": "##../.###",
    "P": "##/##/#.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "..#./####",
    "Z": "##./.#./.##",
}
_TETRASTICKS = {
    "I": "+-+-+-+-+",
    "L": "+-+-+-+/......|/......+",
    "Y": "+-+-+-+/....|/....+",
    "V": "+-+-+/....|/....+/....|/....+",
    "T": "+-+-+/..|/..+/..|/..+",
    "X": "..+/..|/+-+-+/..|/..+",
    "U": "+-+-+/|...|/+...+",
    "N": "+-+-+/....|/....+-+",
    "J": "+-+-+/....|/..+-+",
    "H": "+-+-+/..|/..+-+",
    "F": "+-+-+/|.|/+.+",
    "Z": "+/|/+-+-+/....|/....+",
    "R": "+/|/+-+-+/..|/..+",
    "W": "+-+/..|/..+-+/....|/....+",
    "P": "+.+-+/|.|/+-+",
    "O": "+-+/|.|/+-+",
}
_HEXIAMONDS = {
    "I": "^v^v^v",
    "P": "...^/^v^v^",
    "J": "^v^v^/v",
    "E": "^v^v^/..v",
    "V": ".^v/^v^v",
    "H": "^v^v/..v^",
    "S": "...^/^v^v/v",
    "X": ".^/^v^v/..v",
    "C": "...^v/^v^v",
    "G": "..v^/^v^v",
    "F": ".^.^/^v^v",
    "O": "^v^/v^v",
}
_TETRAHEXES = {
    "I": "#.#.#.#",
    "J": "#.#.#/.....#",
    "P": "#.#.#/...#",
    "S": "#.#/...#.#",
    "U": ".#.#/#...#",
    "Y": "...#/#.#/...#",
    "O": "#.#/.#.#",
}
_SOMA = {
    "V": "##/#.",
    "L": "###/#..",
    "T": "#./##/#.",
    "Z": ".#/##/#.",
    "a": "##/#.//.#/..",
    "b": ".#/..//##/#.",
    "p": "##/#.//#./..",
}
_SOLID_PENTACUBES = {
    "L1": "###/..#//#../...",
    "L2": "###/..#//.#./...",
    "L3": "###/..#//..#/...",
    "L4": "###/..#//.../..#",
    "J1": "#../...//###/..#",
    "J2": ".#./...//###/..#",
    "J4": ".../..#//###/..#",
    "N1": "#../...//##./.##",
    "N2": ".#./...//##./.##",
    "S1": "##./.##//#../...",
    "S2": "##./.##//.#./...",
    "T1": "#./##/#.//../#./..",
    "T2": "#./##/#.//../.#/..",
    "V1": "../##/.#//#./#./..",
    "V2": "##./.#.//.../.##",
    "Q": "##/##//#./..",
    "A": "##/.#//#./.#",
}

SETS = {
    "trominoes": NamedSet(SQUARE, {"I": "###", "L": "#./##"}),
    "tetrominoes": NamedSet(SQUARE, _TETROMINOES),
    "pentominoes": NamedSet(SQUARE, _PENTOMINOES),
    "soma": NamedSet(CUBE, _SOMA),
    "tetracubes": NamedSet(CUBE, _TETROMINOES | {name.upper(): _SOMA[name] for name in "abp"}),
    "pentacubes": NamedSet(CUBE, _PENTOMINOES | _SOLID_PENTACUBES),
    "tetrahexes": NamedSet(HEX, _TETRAHEXES),
    "hexiamonds": NamedSet(TRIANGLE, _HEXIAMONDS),
    "tetrasticks": NamedSet(STICKS, _TETRASTICKS),
}
