"""Writes rows of literals as text, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from puzzlec.basics.ragged import Ragged

_ROWS_A_CHUNK = 1 << 16


def _words(variable_count: int) -> NDArray[np.bytes_]:
    """Each literal in decimal and a space, padded with NULs to one width."""
    width = len(str(variable_count))
    variables = np.arange(variable_count + 1)
    words = np.zeros((variable_count + 1, 2, max(width + 2, 4)), np.uint8)
    for place in range(width):
        rest = variables // 10**place
        words[:, :, width - place] = np.where(rest > 0, rest % 10 + ord("0"), 0)[:, None]
    words[:, 1, 0] = ord("-")
    words[:, :, width + 1] = ord(" ")
    return words.reshape(2 * variable_count + 2, -1).view(f"S{words.shape[2]}").ravel()


def literal_lines(rows: Ragged, variable_count: int, prefix: bytes = b"") -> Iterator[bytes]:
    """Each row on a line that ends in 0."""
    words = _words(variable_count)
    words[0] = b"0\n"
    for first in range(0, len(rows), _ROWS_A_CHUNK):
        starts = rows.starts[first : first + _ROWS_A_CHUNK + 1]
        literals = np.insert(rows.values[starts[0] : starts[-1]], starts[1:] - starts[0], 0)
        text = words[literals].tobytes().translate(None, b"\0")
        yield prefix + text[:-1].replace(b"\n", b"\n" + prefix) + b"\n" if prefix else text
