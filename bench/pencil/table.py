"""Trials as Markdown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import geometric_mean, median

from bench.pencil.attempts import Attempt
from bench.pencil.trials import Trial
from bench.results import Ratio, rounded

_HEADER = (
    "| Genre | Puzzles | Our median s | noqx's median s | Small | Large | All "
    "| Our timeouts | noqx's timeouts | Differences |\n|---|" + "--:|" * 9
)
_KEY = (
    "Small, Large and All are geometric means of noqx's time over ours, so below 1x is a loss. "
    "Where one side timed out, the limit stands in for its time. A puzzle is left out of the means "
    "if both timed out, if either could not run it, or if there is a difference."
)


def markdown(trials: Sequence[Trial]) -> str:
    genres = groupby(trials, lambda trial: trial.puzzle.genre)
    blocks = ["\n".join([_HEADER, *(_line(genre, list(own)) for genre, own in genres)])]
    if compared := [trial for trial in trials if trial.ratio]:
        blocks += [_KEY, f"Geometric mean of {len(compared)} puzzles: **{_mean(compared)}**."]
    if remarks := _remarks(trials):
        blocks.append("\n".join(f"- {remark}" for remark in remarks))
    return "\n\n".join(blocks)


def _line(genre: str, trials: list[Trial]) -> str:
    sides = [trial.ours for trial in trials], [trial.noqx for trial in trials if trial.noqx]
    cells = [
        genre,
        str(len(trials)),
        *map(_median, sides),
        _mean(trial for trial in trials if not trial.is_large),
        _mean(trial for trial in trials if trial.is_large),
        _mean(trials),
        *map(_timeouts, sides),
        str(sum(trial.difference is not None for trial in trials)),
    ]
    return f"| {' | '.join(cells)} |"


def _median(attempts: list[Attempt]) -> str:
    times = [attempt.seconds for attempt in attempts if attempt.seconds is not None]
    if not times:
        return ""
    is_bound = 2 * sum(attempt.is_finished for attempt in attempts) <= len(times)
    return f"> {rounded(median(times))}" if is_bound else rounded(median(times))


def _timeouts(attempts: list[Attempt]) -> str:
    return str(sum(attempt.verdict == "timeout" for attempt in attempts)) if attempts else ""


def _mean(trials: Iterable[Trial]) -> str:
    ratios = [trial.ratio for trial in trials if trial.ratio]
    return str(Ratio(geometric_mean(ratios))) if ratios else ""


def _remarks(trials: Sequence[Trial]) -> list[str]:
    remarks = [error for trial in trials for error in trial.errors()]
    refusals: Counter[tuple[str, str]] = Counter()
    for trial in trials:
        if trial.noqx and trial.noqx.verdict == "refused":
            refusals[trial.puzzle.genre, trial.noqx.note] += 1
        if trial.ours.verdict == "multiple" and not trial.difference:
            who = "both sides" if trial.noqx and trial.noqx.is_finished else "we"
            remarks.append(f"{trial.puzzle}: {who} find a second solution")
    for (genre, reason), count in refusals.items():
        remarks.append(f"{genre}: noqx refused {count}: {reason}")
    return remarks
