"""`puzzlec solve`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from puzzlec.api import Puzzle
from puzzlec.backends.solver import WrongAnswer
from puzzlec.basics.words import plural
from puzzlec.cli.exits import DONE, FAILED
from puzzlec.cli.listing import Listing
from puzzlec.cli.messages import Report, say
from puzzlec.cli.options import (
    json_option,
    long_run_options,
    output_option,
    search_options,
    spec_arguments,
)
from puzzlec.cli.outputs import are_distinct
from puzzlec.cli.partial_files import checkpointed_partial_path, holds_something
from puzzlec.cli.runs import Runs
from puzzlec.cli.stopping import Clock, finish
from puzzlec.solution import Solution, Stopped

if TYPE_CHECKING:
    from puzzlec.long_runs.checkpoint import Checkpoint


@click.command()
@spec_arguments
@click.option("--all", "everything", is_flag=True, help="List every solution.")
@click.option("--limit", type=click.IntRange(1, 2**62), help="List at most this many.")
@click.option("--distinct", is_flag=True, help="List one solution of each symmetry class.")
@click.option("--unique", is_flag=True, help="Say whether there is just one, and exit 1 if not.")
@output_option
@search_options
@long_run_options
@click.option("--solver", metavar="COMMAND", help='Use an outside SAT solver, as in "cadical -q".')
@click.option(
    "--proof",
    type=click.Path(dir_okay=False, path_type=Path),
    help="If there is no solution, save a DRAT proof here, and its CNF with .cnf added.",
)
@json_option
def solve(
    spec: str,
    params: Mapping[str, str],
    everything: bool,
    limit: int | None,
    distinct: bool,
    unique: bool,
    output: Path | None,
    checkpoint: Path | None,
    cluster: str | None,
    solver: str | None,
    proof: Path | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Find and draw solutions. By default, one."""
    if unique and (everything or limit):
        raise click.UsageError("--unique looks for two solutions, so it takes no --all or --limit")
    if solver is not None:
        from puzzlec.backends.sat.outside import OutsideSolver

        search["backend"] = OutsideSolver(solver)
    if checkpoint and not (everything and output and not limit):
        raise click.UsageError("--checkpoint needs --all and -o FILE, and takes no --limit")
    outputs = [path for path in (output, checkpoint, proof) if path]
    if proof:
        outputs.append(Path(f"{proof}.cnf"))
    if checkpoint and output:
        outputs.append(checkpointed_partial_path(output, checkpoint))
    if not are_distinct(outputs):
        raise click.UsageError("-o, --checkpoint and --proof need different files")
    wanted = 2 if unique else limit or (None if everything else 1)
    listing = Listing(as_json, wanted != 1 and not unique, output)
    job = _Solve(Clock(**search), listing, wanted, distinct, unique, bool(solver), proof, cluster)
    if checkpoint and output:
        from puzzlec.long_runs.checkpoint import Checkpoint

        job.checkpoint = Checkpoint(checkpoint, output, output.suffix.lower())
    with listing.writing():
        code = job.run(spec, params, outputs)
    finish(job.stop, code)


def _has_failed(row: Report) -> bool:
    """Whether this row of a sweep would give exit code 1 as a command of its own."""
    return row["status"] == "unsolvable" or row.get("unique") is False


@dataclass
class _Solve:
    clock: Clock
    listing: Listing
    wanted: int | None
    distinct: bool
    unique: bool
    is_outside: bool
    proof: Path | None
    cluster: str | None
    checkpoint: Checkpoint | None = None
    has_objective: bool = False
    stop: Stopped | None = None

    def run(self, spec: str, params: Mapping[str, str], outputs: Sequence[Path]) -> int:
        listing = self.listing
        held: list[Solution] = []  # the first of two, whose differences are not yet known
        try:
            with self.clock.running():
                runs = Runs(spec, params, outputs)
                self.has_objective = runs.has_objective
                if runs.swept and not self.proof and not listing.output:
                    columns = [
                        "status",
                        *["unique"] * self.unique,
                        *["optimum"] * self.has_objective,
                    ]
                    runs.tabulate(columns, self._swept, listing.as_json, _has_failed)
                puzzle = runs.puzzle(will_tell_refutation=True)
                listing.open(puzzle.definition, self.checkpoint)
                solutions = self._found(puzzle)
                self._catch_up()
                for solution in solutions:
                    (held.append if self.unique else listing.add)(solution)
                if not held and not listing.count:
                    self._justify(puzzle)
                elif self.proof:
                    say("There is a solution, so no proof is saved.")
                    if holds_something(self.proof):
                        say(f"The older {self.proof} was left in place.")
        except Stopped as cause:
            self.stop = cause
            if self.checkpoint and self.checkpoint.is_open:
                self.checkpoint.save()
            elif self.checkpoint:
                listing.discard()
            self._catch_up()
        except WrongAnswer as fault:
            say(fault)
            listing.end({"status": "invalid"}, "The solver's answer is not a valid solution.")
            return FAILED
        for solution, other in zip(held, reversed(held)):
            listing.add(solution, other if len(held) > 1 else None)
        return self._conclude()

    def _catch_up(self) -> None:
        """Makes the listing agree with the checkpoint."""
        if self.checkpoint:
            self.checkpoint.cut_back()
            known = self.checkpoint.state.known
            self.listing.count = (known.distinct or 0) if self.distinct else known.total

    def _found(self, puzzle: Puzzle) -> Iterable[Solution]:
        search = self.clock.search
        if self.wanted == 1 and not self.cluster:
            return filter(None, [puzzle.solve(**search)])
        found = puzzle.solutions(
            self.distinct, checkpoint=self.checkpoint, cluster=self.cluster, **search
        )
        return islice(found, self.wanted)

    def _justify(self, puzzle: Puzzle) -> None:
        if reason := puzzle.problem.refutation:
            say(f"There is no solution: {reason}.")
            self.is_outside = False
        if self.proof:
            say(f"Saved the proof {self.proof} of {puzzle.save_proof(self.proof)}.")

    def _swept(self, puzzle: Puzzle) -> Report:
        solutions = list(self._found(puzzle))
        keys = self._report(len(solutions), solutions[0].objective if solutions else None)
        return keys | {"solutions": [solution.as_json() for solution in solutions]}

    def _report(self, count: int, optimum: int | None) -> Report:
        keys: Report = {
            "status": "incomplete" if self.stop else "solved" if count else "unsolvable"
        }
        keys |= {"unique": None if self.stop else count == 1} if self.unique else {}
        keys |= {"checked": False} if self._rests_on_a_claim(count) else {}
        return keys | ({"optimum": optimum} if self.has_objective or optimum is not None else {})

    def _rests_on_a_claim(self, count: int) -> bool:
        return self.is_outside and not self.stop and (count != self.wanted or self.has_objective)

    def _conclude(self) -> int:
        listing, stop = self.listing, self.stop
        optimum = (
            listing.last.objective if listing.last else stop.at_least.optimum if stop else None
        )
        optimum = self.checkpoint.state.known.optimum if self.checkpoint else optimum
        lines = [f"optimum {optimum}"] * (optimum is not None)
        if stop and stop.best and not listing.count and not self.checkpoint:
            listing.add(stop.best)
            lines = lines or [f"The best so far, {stop.best.objective}, is not proved optimal."]
        count, same = listing.count, " up to symmetry" * self.distinct
        if stop:
            lines.append(f"Incomplete: stopped after {plural(count, 'solution')}.")
        elif not count:
            lines.append("No solution.")
        elif self.unique:
            lines.append(
                f"Not unique{same}: * marks the differences." if count > 1 else f"Unique{same}."
            )
        elif count != self.wanted:
            lines.append(plural(count, f"{'distinct ' * self.distinct}solution") + " in all.")
        if self._rests_on_a_claim(count):
            lines.append("That rests on the outside solver's UNSAT, which is unchecked.")
        listing.end(self._report(count, optimum), *lines)
        return FAILED if not count or (self.unique and count > 1) else DONE
