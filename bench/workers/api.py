"""Times one call of puzzlec's API."""

from importlib import import_module
from pathlib import Path
from typing import Any

import puzzlec
from bench.workers.timing import reply, request, timed
from puzzlec.backends.cover.native import loader


def start_up(searches: bool) -> None:
    """Does what a process does only once, as a peer's imports are left out of its time too."""
    puzzlec.loads("var x in 0..1")
    if searches:
        import_module("puzzlec.backends.sat.engine")
        loader.load()


def answer(puzzle: puzzlec.Puzzle, goal: str, **search: Any) -> dict[str, int]:
    if goal == "list":
        return {"total": sum(1 for _ in puzzle.solutions(**search))}
    if goal == "explain":
        return {"solvable": puzzle.explain(**search).status != "unsolvable"}
    if goal == "solve":
        solution = puzzle.solve(**search)
        if solution is None or solution.objective is None:
            return {"solvable": solution is not None}
        return {"solvable": True, "optimum": solution.objective}
    count = puzzle.count(goal == "distinct", **search)
    return {"total": count.total} | ({"distinct": count.distinct} if goal == "distinct" else {})


def main(spec: str, params: dict[str, Any], goal: str, **job: Any) -> None:
    def loaded() -> puzzlec.Puzzle:
        return puzzlec.load(spec, **params)

    def compiled() -> puzzlec.Puzzle:
        puzzle = loaded()
        assert puzzle.problem.model
        return puzzle

    start_up(searches=goal != "export")
    if goal == "explain":
        import_module("puzzlec.analysis.explainer")
    if goal == "export":
        path = Path(job["path"])
        _, seconds = timed(lambda: loaded().compile(path.suffix[1:]).save(path))
        reply({}, seconds)
    elif job["with_build"]:
        reply(*timed(lambda: answer(loaded(), goal, **job["search"])))
    else:
        puzzle, compile_seconds = timed(compiled)
        reply(*timed(lambda: answer(puzzle, goal, **job["search"])), compile_s=compile_seconds)


if __name__ == "__main__":
    main(**request())
