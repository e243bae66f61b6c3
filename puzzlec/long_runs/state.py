"""What a checkpoint holds, and its file format.

The file is the line `puzzlec checkpoint VERSION`, a line with the SHA-256 of the rest, and a NumPy
`.npz` archive packed by zlib. That holds the matrix being searched, whose options the parts name,
so it stays valid whatever a later release changes in lowering or in its heuristics.
"""

from __future__ import annotations

import hashlib
import io
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from puzzlec.backends.cover.matrix.matrix import Matrix
from puzzlec.backends.cover.matrix.prepared import Prepared
from puzzlec.backends.cover.search.parts import Part
from puzzlec.backends.cover.search.search import Snapshot
from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.files import replacing
from puzzlec.basics.ragged import Ints, Ragged, ints, offsets
from puzzlec.solution import Count

VERSION = 1
_MAGIC = b"puzzlec checkpoint "
_MATRIX_COLUMNS = ("weights", "colours", "low", "high", "deferred")
_PART_COLUMNS = ("cube", "path", "rivals", "delays")


@dataclass(frozen=True)
class Work:
    """Option `n` has the literal `2 * n + 2`."""

    prepared: Prepared
    fact_labels: Sequence[str]
    fact_literals: Ints
    snapshot: Snapshot


@dataclass(frozen=True)
class State:
    fingerprints: Sequence[str]  # the puzzle is the same if any one of them is
    purpose: str
    known: Count = field(default_factory=lambda: Count(0))
    has_total: bool = False  # rather than a lower bound
    has_distinct: bool = False
    output_length: int = 0
    output_crc: int = 0
    work: Work | None = None  # None before the search, and after it


def save(state: State, path: Path) -> None:
    meta: dict[str, Any] = {name: value for name, value in vars(state).items() if name != "work"}
    meta["known"] = {name: _packed(value) for name, value in asdict(state.known).items()}
    arrays = _work_arrays(state.work, meta) if state.work else {}
    archive = io.BytesIO()
    np.savez(archive, meta=np.frombuffer(json.dumps(meta).encode(), np.uint8), **arrays)
    body = zlib.compress(archive.getbuffer(), 1)
    with replacing(path) as stream:
        stream.write(b"%s%d\n%s\n" % (_MAGIC, VERSION, hashlib.sha256(body).hexdigest().encode()))
        stream.write(body)


def load(path: Path) -> State:
    def refusal(problem: str) -> PuzzleError:
        return error(
            f"{path} {problem}", None, "it is left as it is; name another file to start anew"
        )

    try:
        with path.open("rb") as stream:
            heading = stream.readline(40)
            if not heading.startswith(_MAGIC):
                raise refusal("is not a puzzlec checkpoint")
            digest, body = stream.readline(80).strip(), stream.read()
    except OSError as fault:
        raise error(f"cannot read {path}: {fault.strerror}") from None
    if heading != b"%s%d\n" % (_MAGIC, VERSION):
        raise refusal(f"is not in format {VERSION}; a later release of puzzlec may have made it")
    if hashlib.sha256(body).hexdigest().encode() != digest:
        raise refusal("is damaged")
    arrays = dict(np.load(io.BytesIO(zlib.decompress(body)), allow_pickle=False))
    meta = json.loads(arrays["meta"].tobytes())
    work = _read_work(arrays, meta.pop("work")) if "work" in meta else None
    known = Count(**{name: _unpacked(value) for name, value in meta.pop("known").items()})
    return State(**meta, known=known, work=work)


def _packed(value: object) -> object:
    """Python will not write a very long integer in decimal."""
    return [hex(value)] if isinstance(value, int) else value


def _unpacked(value: Any) -> Any:
    return int(value[0], 16) if isinstance(value, list) else value


def _work_arrays(work: Work, meta: dict[str, Any]) -> dict[str, Any]:
    prepared, (tally, parts) = work.prepared, work.snapshot
    orbits = {orbit: None for part in parts for orbit in part.orbits}
    numbers = {orbit: number for number, orbit in enumerate(orbits)}
    meta["work"] = {
        "tally": [_packed(tally.numerator), _packed(tally.denominator)],
        "fact_labels": work.fact_labels,
        "orbits": list(orbits),
        "part_orbits": [[numbers[orbit] for orbit in part.orbits] for part in parts],
        "part_shares": [part.share for part in parts],
    }
    arrays = {name: getattr(prepared.matrix, name) for name in _MATRIX_COLUMNS}
    arrays |= {"items": prepared.matrix.items.values, "item_starts": prepared.matrix.items.starts}
    arrays |= {"symmetries": prepared.symmetries, "fact_literals": work.fact_literals}
    lists = {name: [getattr(part, name) for part in parts] for name in _PART_COLUMNS}
    for name, rows in (lists | {"orders": list(prepared.orders)}).items():
        arrays |= {name: np.concatenate([ints(), *rows]), f"{name}_lengths": ints(map(len, rows))}
    return {name: _narrowed(array) for name, array in arrays.items()}


def _narrowed(array: Ints) -> Any:
    return array.astype(np.min_scalar_type(-1 - int(np.abs(array).max(initial=0))))


def _read_work(stored: Mapping[str, Any], meta: Mapping[str, Any]) -> Work:
    arrays = {name: array.astype(np.int64) for name, array in stored.items()}

    def rows(name: str) -> list[Ints]:
        table = Ragged(offsets(arrays[f"{name}_lengths"]), arrays[name])
        return [table[row] for row in range(len(table))]

    size = arrays["symmetries"].shape[1]
    columns = {name: arrays[name] for name in _MATRIX_COLUMNS} | {
        "deferred": arrays["deferred"] > 0
    }
    matrix = Matrix(size, Ragged(arrays["item_starts"], arrays["items"]), **columns)
    orbits = [tuple(orbit) for orbit in meta["orbits"]]
    parts = [
        Part(cube, path, rivals, tuple(orbits[number] for number in own), share, delays)
        for cube, path, rivals, delays, own, share in zip(
            *map(rows, _PART_COLUMNS), meta["part_orbits"], meta["part_shares"]
        )
    ]
    prepared = Prepared(matrix, 2 * np.arange(size) + 2, rows("orders"), arrays["symmetries"])
    snapshot = Snapshot(Fraction(*map(_unpacked, meta["tally"])), parts)
    return Work(prepared, meta["fact_labels"], arrays["fact_literals"], snapshot)
