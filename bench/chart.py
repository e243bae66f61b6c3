"""A report's ratios as an SVG bar chart, on a log scale with the bars starting at 1x."""

from html import escape
from math import ceil, floor, log10

from bench.results import Report

_LEFT, _PLOT_WIDTH, _RIGHT, _TOP, _STEP = 330, 480, 90, 56, 22
_WIN, _LOSS = "#2a7ab0", "#d1603d"


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def svg(report: Report) -> str:
    bars = [(result, ratio) for result in report.results if (ratio := result.ratio(result.clock))]
    powers = [log10(ratio.value) for _, ratio in bars]
    low, high = floor(min([-1, *powers])), ceil(max([1, *powers]))
    width, bottom = _LEFT + _PLOT_WIDTH + _RIGHT, _TOP + _STEP * len(bars)

    def x_of(power: float) -> float:
        return _LEFT + _PLOT_WIDTH * (power - low) / (high - low)

    def rule(power: int, colour: str) -> str:
        return f'<path d="M{x_of(power):.1f} {_TOP - 4}V{bottom + 4}" stroke="{colour}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 16}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(width / 2, 20, "Speed against the fastest rival (right of 1x is faster)", "middle"),
    ]
    for power in range(low, high + 1):
        label = _text(x_of(power), _TOP - 10, f"{10**power:,}x", "middle")
        parts += [rule(power, "#ddd"), label]
    for number, ((result, ratio), power) in enumerate(zip(bars, powers)):
        y, (start, end) = _TOP + _STEP * number, sorted([x_of(0), x_of(power)])
        parts += [
            _text(_LEFT - 10, y + 15, f"{result.suite}/{result.name} ({result.clock})", "end"),
            f'<rect x="{start:.1f}" y="{y + 3}" width="{end - start:.1f}" height="{_STEP - 6}" '
            f'fill="{_WIN if power >= 0 else _LOSS}"/>',
            _text(end + 6, y + 15, str(ratio)),
        ]
    return "\n".join([*parts, rule(0, "black"), "</svg>", ""])
