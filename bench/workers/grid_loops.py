"""Counts the loops on a grid of cells with Graphillion."""

import os

from bench.workers.timing import reply, request, timed


def main(height: int, width: int, **_: object) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    from graphillion import GraphSet

    links = []
    for cell in range(height * width):
        if (cell + 1) % width:
            links.append((cell, cell + 1))
        if cell + width < height * width:
            links.append((cell, cell + width))

    def count() -> int:
        # Row by row, it is over ten times as fast as in the orders that it finds for itself.
        GraphSet.set_universe(links, traversal="as-is")
        return GraphSet.cycles().len()

    total, seconds = timed(count)
    reply({"total": total}, seconds)


if __name__ == "__main__":
    main(**request())
