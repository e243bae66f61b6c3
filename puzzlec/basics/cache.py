"""Where things that are slow to build are kept between runs."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path | None:
    """A folder private to this user, or None if there is nowhere to write."""
    folder = Path(os.environ.get("PUZZLEC_CACHE") or user_cache_path("puzzlec"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder
