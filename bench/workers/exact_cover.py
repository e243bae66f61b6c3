"""Counts the covers of a plain DLX file with pyxcc or dxz."""

from collections.abc import Callable
from pathlib import Path

from bench.workers.timing import reply, request, timed

Counter = Callable[[], int]


def read_dlx(path: Path) -> tuple[str, list[str]]:
    """The line of items, and the lines of options."""
    header, *options = (line for line in path.read_text().splitlines() if not line.startswith("|"))
    return header, options


def pyxcc_counter(primary: list[str], secondary: list[str], options: list[list[str]]) -> Counter:
    import pyxcc

    optional = set(secondary)
    rows = [
        pyxcc.Option(
            str(number),
            [item for item in option if item not in optional],
            [(item, "") for item in option if item in optional],
        )
        for number, option in enumerate(options)
    ]
    problem = pyxcc.Problem(primary, secondary, rows)
    return lambda: pyxcc.solve(problem, True).count()


def dxz_counter(primary: list[str], secondary: list[str], options: list[list[str]]) -> Counter:
    import dxz

    assert not secondary, "dxz has no secondary items"
    matrix = [int(item in option) for option in options for item in primary]
    return lambda: dxz.dxz_count(len(options), len(primary), matrix)


def main() -> None:
    job = request()
    header, options = read_dlx(Path(job["path"]))
    primary, _, secondary = header.partition("|")
    counter = {"pyxcc": pyxcc_counter, "dxz": dxz_counter}[job["peer"]]
    count, seconds = timed(counter(primary.split(), secondary.split(), [*map(str.split, options)]))
    reply({"total": count}, seconds)


if __name__ == "__main__":
    main()
