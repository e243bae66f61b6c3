"""The Python API. The commands are thin layers over it."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypedDict, TypeVar, Unpack

from puzzlec.analysis.review import review
from puzzlec.backends.dlx import reader
from puzzlec.backends.protocol import Backend, Options
from puzzlec.basics.diagnostics import Diagnostic, error
from puzzlec.basics.files import replacing
from puzzlec.basics.limits import Enforced, Limits
from puzzlec.basics.source import Source
from puzzlec.basics.stats import stage
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.evaluation.elaboration import elaborate
from puzzlec.export import Export
from puzzlec.grammar import syntax
from puzzlec.grammar.reading import spec_from_dict, spec_from_text
from puzzlec.params import override
from puzzlec.settings import DEFAULT_SETTINGS, Settings
from puzzlec.solution import Count, Progress, Solution
from puzzlec.solving.driver import Driver, check_seconds
from puzzlec.solving.givens import Family, GivenProblem
from puzzlec.solving.problems import FileProblem, Problem, SpecProblem
from puzzlec.spec_files import read

if TYPE_CHECKING:
    from puzzlec.analysis.explanation import Explanation
    from puzzlec.long_runs.checkpoint import Checkpoint
    from puzzlec.solving.forecast import Forecast
    from puzzlec.solving.inquiry import Inquiry

FilePath = str | os.PathLike[str]
P = ParamSpec("P")
T = TypeVar("T")


class SearchOptions(TypedDict, total=False):
    """The keywords that every search takes."""

    backend: str | Backend  # "auto", "cover", "sat" or one that another package adds
    method: str | None  # just one of the methods that a built-in back end races
    jobs: int | None  # threads; by default, one a core
    timeout: float | None  # seconds, after which Timeout is raised
    announce: Callable[[str], None]  # is told of one-off delays
    progress: Callable[[Progress], None]  # is told a few times a second how the search is going


def _within_limits(
    method: Callable[Concatenate[Puzzle, P], T],
) -> Callable[Concatenate[Puzzle, P], T]:
    @wraps(method)
    def limited(self: Puzzle, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with Enforced(self.limits):
            return method(self, *arguments, **keywords)

    return limited


class Puzzle:
    def __init__(
        self, problem: Problem, limits: Limits | None = None, family: Family | None = None
    ) -> None:
        self.problem, self.limits, self._family = problem, limits, family

    @property
    def definition(self) -> Definition | None:
        """The region, pieces, variables and rules. A DLX file has none."""
        return self.problem.definition if isinstance(self.problem, SpecProblem) else None

    @cached_property
    @_within_limits
    def warnings(self) -> Sequence[Diagnostic]:
        """Those that `puzzlec check` shows. They are worked out on first use."""
        return review(self.problem)

    def _repr_svg_(self) -> str | None:
        from puzzlec.pictures.svg.single import puzzle_svg

        return puzzle_svg(self.definition) if self.definition else None

    @_within_limits
    def given(self, *rules: str) -> Puzzle:
        """This puzzle with more rules. It shares the compiled work, and what the solver learns."""
        if self._family is None:
            raise error("only a spec can be given rules, not a DLX file")
        earlier = self.problem.texts if isinstance(self.problem, GivenProblem) else ()
        return Puzzle(self._family.member([*earlier, *rules]), self.limits, self._family)

    def _inquiry(
        self,
        search: SearchOptions,
        checkpoint: Checkpoint | FilePath | None = None,
        cluster: str | None = None,
    ) -> Inquiry:
        if checkpoint is None and cluster is None:
            from puzzlec.solving.inquiry import Inquiry  # `check` and `compile` need no engine

            return Inquiry(self.problem, Driver(**search))
        from puzzlec.long_runs.checkpoint import Checkpoint
        from puzzlec.long_runs.inquiry import LongInquiry

        if not isinstance(checkpoint, Checkpoint):
            checkpoint = Checkpoint(None if checkpoint is None else Path(checkpoint))
        return LongInquiry(self.problem, Driver(**search), checkpoint, cluster)

    @_within_limits
    def solve(self, **search: Unpack[SearchOptions]) -> Solution | None:
        """One solution, optimal if there is an objective, or None if there is none."""
        return self._inquiry(search).first()

    @_within_limits
    def solutions(
        self,
        distinct: bool = False,
        *,
        checkpoint: Checkpoint | None = None,
        cluster: str | None = None,
        **search: Unpack[SearchOptions],
    ) -> Iterator[Solution]:
        """Each solution, or one of each symmetry class, as it is found."""
        return self._one_by_one(self._inquiry(search, checkpoint, cluster).batches(distinct))

    def _one_by_one(self, batches: Generator[list[Solution], None, None]) -> Iterator[Solution]:
        """The limits hold while a batch is sought, and not while the caller has control."""
        with closing(batches):
            while True:
                with Enforced(self.limits):
                    batch = next(batches, None)
                if batch is None:
                    return
                yield from batch

    @_within_limits
    def is_unique(self, **search: Unpack[SearchOptions]) -> bool:
        """Whether there is exactly one solution. It stops at the second."""
        return len(self._inquiry(search).at_most(2)) == 1

    @_within_limits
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

    @_within_limits
    def estimate(self, seconds: float = 3.0, **search: Unpack[SearchOptions]) -> Forecast:
        """Forecasts a count, by probing for about so long."""
        from puzzlec.solving.forecast import forecast

        check_seconds("seconds", seconds)
        return forecast(self.problem, Driver(**search), seconds)

    @_within_limits
    def explain(self, **search: Unpack[SearchOptions]) -> Explanation:
        """Why there is no solution, what the solutions share, or which clues are redundant."""
        from puzzlec.analysis.explainer import explain

        if not isinstance(self.problem, SpecProblem):
            raise error("only a spec can be explained, not a DLX file")
        return explain(self.problem, Driver(**search))

    @_within_limits
    def compile(self, /, target: str, **options: Any) -> Export:
        """The target is "cnf", "wcnf", "opb" or "dlx", and the options are those of `Options`."""
        return Export(self.problem, target, Options(**options), self.limits)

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
    spec: syntax.Spec | reader.CoverFile,
    params: Mapping[str, object],
    settings: Settings = DEFAULT_SETTINGS,
) -> Puzzle:
    if not isinstance(spec, syntax.Spec):
        if params:
            raise error("a DLX file has no params")
        return Puzzle(FileProblem(spec), settings.limits)
    overrides = {name: override(spec, name, value) for name, value in params.items()}
    with stage("evaluating"):
        definition, read_rules = elaborate(spec, overrides, settings.allow_read)
    problem = SpecProblem(definition)
    return Puzzle(problem, settings.limits, Family(problem, read_rules))


def _limits_of(settings: object, params: Mapping[str, object]) -> Enforced:
    for name, value in params.items():
        if isinstance(value, Settings | Limits):
            example = "Settings(...)" if isinstance(value, Settings) else "Settings(limits=...)"
            help = f"pass the settings by position, as in `load(path, {example})`"
            raise error(f"every keyword names a param of the spec, and so does `{name}`", help=help)
    if not isinstance(settings, Settings):
        kind = type(settings).__name__
        message = f"the second argument must be a `puzzlec.Settings`, not a {kind}"
        raise error(message, help="give params as keywords, as in `n=8`")
    return Enforced(settings.limits)


def load(path: FilePath, settings: Settings = DEFAULT_SETTINGS, /, **params: object) -> Puzzle:
    """From a `.puzzle`, YAML, JSON, DLX or `.non` file, a puzz.link address or a bundled name."""
    with _limits_of(settings, params):
        return build(read(path, settings), params, settings)


def loads(text: str, settings: Settings = DEFAULT_SETTINGS, /, **params: object) -> Puzzle:
    """From text in the puzzle language. Its project is that of the current folder."""
    with _limits_of(settings, params):
        return build(spec_from_text(text), params, settings)


def from_dict(
    data: Mapping[str, object], settings: Settings = DEFAULT_SETTINGS, /, **params: object
) -> Puzzle:
    """From the YAML form as Python data. Its project is that of the current folder."""
    with _limits_of(settings, params):
        return build(spec_from_dict(data), params, settings)


def from_dlx(text: str, settings: Settings = DEFAULT_SETTINGS, /) -> Puzzle:
    """From the text of a DLX file."""
    with _limits_of(settings, {}):
        return build(reader.read_cover_file(Source("<dlx>", text)), {}, settings)
