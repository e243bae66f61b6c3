"""Where an unfinished listing goes, so that it does not replace an earlier file."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path

from puzzlec.basics.diagnostics import error


def holds_something(path: Path) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _beside(output: Path, tag: str) -> Path:
    """In the folder of the file that a link leads to, so that a rename can replace that file."""
    folder = output.resolve().parent if output.is_symlink() else output.parent
    return folder / f"{output.stem}.{tag}{output.suffix}"


def unused_partial_path(output: Path) -> Path:
    tags = ("partial" if number == 1 else f"partial-{number}" for number in count(1))
    return next(path for tag in tags if not os.path.lexists(path := _beside(output, tag)))


def checkpointed_partial_path(output: Path, checkpoint: Path) -> Path:
    """The same command must find it again, so it is named after the checkpoint."""
    return _beside(output, f"partial-{checkpoint.stem}")


def checkpointed_listing_path(output: Path, checkpoint: Path) -> Path:
    """Where the listing grows: in the output itself, unless that is an earlier file."""
    from puzzlec.long_runs import state

    partial = checkpointed_partial_path(output, checkpoint)
    if os.path.exists(partial):
        return partial
    if not holds_something(output):
        return output
    if os.path.exists(checkpoint) and state.load(checkpoint).output_length:
        return output  # the checkpoint will verify that it holds this very listing
    try:
        partial.touch()  # before the checkpoint, which without it would claim the output
    except OSError as fault:
        raise error(f"cannot write {partial}: {fault.strerror}") from None
    return partial
