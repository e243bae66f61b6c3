"""A report as Markdown."""

from itertools import groupby
from statistics import geometric_mean

from bench.results import Clock, Outcome, Ratio, Report, Result, rounded

_CLOCKS: tuple[Clock, ...] = ("search", "process")
_HEADER = (
    "| Row | Contender | Search s | Process s | Peak MB | Search ratio | Process ratio | Answer |\n"
    "|---|---|--:|--:|--:|--:|--:|---|"
)
_KEY = (
    "A ratio is the fastest rival's time over the first contender's, so below 1x is a loss. "
    "The bold one is the row's measure. In `first-` and export rows, search time includes building."
)


def markdown(report: Report) -> str:
    blocks = [report.setting, _KEY]
    for suite, members in groupby(report.results, lambda result: result.suite):
        results = list(members)
        lines = [line for result in results for line in _lines(result)]
        blocks += [f"## {suite}", "\n".join([_HEADER, *lines]), *_mean(results)]
    return "\n\n".join(blocks)


def _lines(result: Result) -> list[str]:
    lines: list[str] = []
    for name, outcome in result.outcomes.items():
        cells = [
            "" if lines else result.name,
            name,
            *(_seconds(outcome, clock) for clock in _CLOCKS),
            f"{outcome.peak_bytes / 1e6:,.0f}" if outcome.peak_bytes else "",
            *("" if lines else _ratio(result, clock) for clock in _CLOCKS),
            _answer(outcome) + ("; **MISMATCH**" if result.mismatches() and not lines else ""),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def _seconds(outcome: Outcome, clock: Clock) -> str:
    seconds = outcome.seconds(clock)
    return "" if seconds is None else "> " * (outcome.status == "timeout") + rounded(seconds)


def _ratio(result: Result, clock: Clock) -> str:
    if (ratio := result.ratio(clock)) is None:
        return ""
    return f"**{ratio}**" if clock == result.clock else str(ratio)


def _answer(outcome: Outcome) -> str:
    if outcome.status != "done":
        return f"not run: {outcome.note}" if outcome.status == "not run" else outcome.status
    parts = [
        ("solved" if value else "unsolvable") if key == "solvable" else f"{key} {value:,}"
        for key, value in outcome.answer.items()
    ]
    parts += [f"{key.replace('_', ' ')} {rounded(value)}" for key, value in outcome.details.items()]
    return "; ".join(parts)


def _mean(results: list[Result]) -> list[str]:
    ratios = [result.ratio(result.clock) for result in results if result.in_mean]
    if not ratios:
        return []
    known = [ratio for ratio in ratios if ratio]
    bounds = {ratio.bound for ratio in known if ratio.bound}
    if len(known) < len(ratios) or len(bounds) > 1:
        return ["The first-solution rows have no geometric mean, as not all could be compared."]
    mean = Ratio(geometric_mean(ratio.value for ratio in known), *bounds)
    return [f"Geometric mean of the {len(known)} first-solution rows: **{mean}**."]
