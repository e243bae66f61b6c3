"""What a region's area says about how many copies of each piece are used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from puzzlec.compiler.definition import Definition


class Stock(NamedTuple):
    size: int
    least: int
    most: int


def stock_of(definition: Definition) -> list[Stock]:
    """As declared, but with no more copies than there is room for."""
    assert definition.space
    stock = []
    for piece in definition.pieces:
        room = len(definition.space.cells) // len(piece.shape)
        most = room if piece.most is None else min(room, piece.most)
        stock.append(Stock(len(piece.shape), min(piece.least, room + 1), most))
    return stock


def left_by_others(stock: Sequence[Stock], number: int, area: int, partial: bool) -> Stock:
    """The copies of one piece that the area and the other pieces' bounds allow."""
    size = stock[number].size
    others = [*stock[:number], *stock[number + 1 :]]
    needed = 0 if partial else area - sum(other.size * other.most for other in others)
    room = area - sum(other.size * other.least for other in others)
    return Stock(size, max(0, -(-needed // size)), room // size)
