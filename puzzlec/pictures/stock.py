"""How many of a piece there are, and how it may move."""

from __future__ import annotations

from puzzlec.compiler.space.grids import Grid
from puzzlec.compiler.space.pieces import Piece, default_freedom


def stock_words(grid: Grid, piece: Piece) -> str:
    """Only what differs from one copy with the usual freedom."""
    if piece.most is None:
        copies = f"{piece.least} or more" if piece.least else "any number"
    elif piece.least != piece.most:
        copies = f"{piece.least} to {piece.most}"
    elif piece.most != 1:
        copies = f"{piece.most} copies"
    else:
        copies = ""
    freedom = piece.freedom if piece.freedom != default_freedom(grid) else ""
    return ", ".join(filter(None, [copies, freedom]))
