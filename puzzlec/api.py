"""The Python API. The commands are thin layers over it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from puzzlec.analysis.review import review
from puzzlec.backends.dlx import reader
from puzzlec.backends.protocol import Backend, Options
from puzzlec.basics.diagnostics import Diagnostic, error
from puzzlec.basics.files import replacing
from puzzlec.basics.source import Source
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.evaluation.elaboration import elaborate
from puzzlec.export import Export
from puzzlec.grammar import syntax
from puzzlec.grammar.reading import spec_from_dict, spec_from_text
from puzzlec.params import override
from puzzlec.settings import DEFAULT_SETTINGS, Settings
from puzzlec.solution import Count, Progress, Solution
from puzzlec.solving.driver import Driver
from puzzlec.solving.inquiry import Inquiry
from puzzlec.solving.problems import FileProblem, Problem, SpecProblem
from puzzlec.spec_files import read

if TYPE_CHECKING:
    from puzzlec.analysis.explanation import Explanation
    from puzzlec.long_runs.checkpoint import Checkpoint
    from puzzlec.solving.forecast import Forecast

FilePath = str | os.PathLike[str]


class SearchOptions(TypedDict, total=False):
    """The keywords that every search takes."""

    backend: str | Backend  # "auto", "cover", "sat" or one that another package adds
    jobs: int | None  # threads; by default, one a core
    timeout: float | None  # seconds, after which Timeout is raised
    announce: Callable[[str], None]  # is told of one-off delays
    progress: Callable[[Progress], None]  # is told a few times a second how the search is going


class Puzzle:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    def definition(self) -> Definition | None:
        """The region, pieces, variables and rules. A DLX file has none."""
        return self.problem.definition if isinstance(self.problem, SpecProblem) else None

    @cached_property
    def warnings(self) -> Sequence[Diagnostic]:
        """Those that `puzzlec check` shows. They are worked out on first use."""
        return review(self.problem)

    def _repr_svg_(self) -> str | None:
        from puzzlec.pictures.svg.single import puzzle_svg

        return puzzle_svg(self.definition) if self.definition else None

    def _inquiry(
        self,
        search: SearchOptions,
        checkpoint: Checkpoint | FilePath | None = None,
        cluster: str | None = None,
    ) -> Inquiry:
        if checkpoint is None and cluster is None:
            return Inquiry(self.problem, Driver(**search))
        from puzzlec.long_runs.checkpoint import Checkpoint
        from puzzlec.long_runs.inquiry import LongInquiry

        if not isinstance(checkpoint, Checkpoint):
            checkpoint = Checkpoint(None if checkpoint is None else Path(checkpoint))
        return LongInquiry(self.problem, Driver(**search), checkpoint, cluster)

    def solve(self, **search: Unpack[SearchOptions]) -> Solution | None:
        """One solution, optimal if there is an objective, or None if there is none."""
        return self._inquiry(search).first()

    def solutions(
        self,
        distinct: bool = False,
        *,
        checkpoint: Checkpoint | None = None,
        cluster: str | None = None,
        **search: Unpack[SearchOptions],
    ) -> Iterator[Solution]:
        """Each solution, or one of each symmetry class, as it is found."""
        return self._inquiry(search, checkpoint, cluster).solutions(distinct)

    def count(
        self,
        distinct: bool = True,
        *,
        checkpoint: FilePath | None = None,
        cluster: str | None = None,
        **search: Unpack[SearchOptions],
    ) -> Count:
        """The same call goes on from a checkpoint file. A cluster is a Dask scheduler's address."""
        return self._inquiry(search, checkpoint, cluster).count(distinct)

    def estimate(self, seconds: float = 3.0, **search: Unpack[SearchOptions]) -> Forecast:
        """Forecasts a count, by probing for about so long."""
        from puzzlec.solving.forecast import forecast

        return forecast(self.problem, Driver(**search), seconds)

    def explain(self, **search: Unpack[SearchOptions]) -> Explanation:
        """Why there is no solution, what the solutions share, or which clues are redundant."""
        from puzzlec.analysis.explainer import explain

        if not isinstance(self.problem, SpecProblem):
            raise error("only a spec can be explained, not a DLX file")
        return explain(self.problem, Driver(**search))

    def compile(self, target: str, **options: Any) -> Export:
        """The target is "cnf", "wcnf", "opb" or "dlx", and the options are those of `Options`."""
        return Export(self.problem, target, Options(**options))

    def save_proof(self, path: FilePath) -> Path:
        """Writes a DRAT proof that there is no solution, and gives the path of its CNF."""
        from puzzlec.backends.sat.proof import refutation_proof

        # Unsimplified, so that the proof does not rest on our own propagation.
        cnf = self.compile("cnf", simplify=False)
        proof, cnf_path = refutation_proof(bytes(cnf)), Path(f"{os.fspath(path)}.cnf")
        with replacing(Path(path)) as stream:
            stream.write(proof)
            cnf.save(cnf_path)
        return cnf_path


def build(
    spec: syntax.Spec | reader.CoverProblem,
    params: Mapping[str, object],
    settings: Settings = DEFAULT_SETTINGS,
) -> Puzzle:
    if isinstance(spec, syntax.Spec):
        overrides = {name: override(spec, name, value) for name, value in params.items()}
        return Puzzle(SpecProblem(elaborate(spec, overrides, settings.allow_read)))
    if params:
        raise error("a DLX file has no params")
    return Puzzle(FileProblem(spec))


def _checked(settings: object) -> Settings:
    if not isinstance(settings, Settings):
        message = (
            f"the second argument must be a `puzzlec.Settings`, not a {type(settings).__name__}"
        )
        raise error(message, help="give params as keywords, as in `n=8`")
    return settings


def load(path: FilePath, settings: Settings = DEFAULT_SETTINGS, /, **params: object) -> Puzzle:
    """From a `.puzzle`, YAML, JSON, DLX or `.non` file, a puzz.link address or a bundled name."""
    return build(read(path, _checked(settings)), params, settings)


def loads(text: str, settings: Settings = DEFAULT_SETTINGS, /, **params: object) -> Puzzle:
    """From text in the puzzle language. Its project is that of the current folder."""
    return build(spec_from_text(text), params, _checked(settings))


def from_dict(
    data: Mapping[str, object], settings: Settings = DEFAULT_SETTINGS, /, **params: object
) -> Puzzle:
    """From the YAML form as Python data. Its project is that of the current folder."""
    return build(spec_from_dict(data), params, _checked(settings))


def from_dlx(text: str) -> Puzzle:
    """From the text of a DLX file."""
    return build(reader.read_cover_problem(Source("<dlx>", text)), {})
