"""What `--stats` prints after a search."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from puzzlec.basics.stats import Stats, recording
from puzzlec.cli.messages import say


@contextmanager
def shown_afterwards() -> Iterator[None]:
    """Also after a search that was stopped, as that is when they are most wanted."""
    with recording() as stats:
        try:
            yield
        finally:
            stats.enter("other")
            say("\n".join(["", *_methods(stats), *_stages(stats)]))


def _methods(stats: Stats) -> Iterator[str]:
    if not stats.methods:
        yield "No search was started."  # none was needed, or the command ended first
        return
    yield f"{'method':18}{'queries':>8}{'won':>6}{'work':>10}{'seconds':>10}"
    for name, own in sorted(stats.methods.items(), key=lambda entry: -entry[1].work):
        yield f"{name:18}{own.started:8}{own.won:6}{own.work:10.3f}{own.seconds:10.3f}"
    winners = [name for name, own in stats.methods.items() if own.won]
    yield f"winner: {', '.join(winners) or 'none'}"


def _stages(stats: Stats) -> Iterator[str]:
    yield f"\n{'stage':18}{'seconds':>8}"
    for name in sorted(stats.stages, key=lambda name: name == "other"):
        yield f"{name:18}{stats.stages[name]:8.3f}"
