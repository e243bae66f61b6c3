"""Any DIMACS solver on the user's machine, as an engine. Each solution takes one run of it."""

from __future__ import annotations

import shlex
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from puzzlec.backends.cnf.dimacs import CnfFile
from puzzlec.backends.protocol import Backend, Options
from puzzlec.backends.sat.process_tree import ProcessTree
from puzzlec.backends.solver import (
    NOTHING,
    Goal,
    Query,
    Refuted,
    Resources,
    Run,
    Solver,
    WrongAnswer,
)
from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, error
from puzzlec.basics.files import read_source
from puzzlec.basics.ragged import Ragged, among
from puzzlec.compiler.flat.model import NO_ORIGIN, Counts, FlatModel, negated
from puzzlec.compiler.flat.passes.tidying import tidy

_WAIT = 0.1


def command_words(command: str) -> list[str]:
    """Quotes keep a word together. Backslashes stay, since paths on Windows have them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        words = list(lexer)
    except ValueError:
        help = "close it; a path with ' in it goes in double quotes"
        raise error("the solver's command has an open quote", None, help) from None
    if not words:
        raise error("the solver's command is empty", None, 'name one, as in --solver "cadical -q"')
    return words


class OutsideSolver(Backend):
    """The CNF's name goes in place of `{in}`, or last. `{out}` names a file for the answer."""

    projects = True

    def __init__(self, command: str) -> None:
        self.words = command_words(command)
        if "{in}" not in self.words:
            self.words += ["{in}", "{out}"] if Path(self.words[0]).stem == "minisat" else ["{in}"]

    def open(self, model: FlatModel) -> Solver:
        return _Command(self.words, model)


class _Command(Solver):
    def __init__(self, words: list[str], model: FlatModel) -> None:
        super().__init__(model)
        self.words = words

    def start(self, query: Query, resources: Resources) -> Run:
        model = query.applied_to(self.model)
        return Refuted() if model.is_refuted else _OutsideRun(self.words, model, query.goal)


class _OutsideRun(Run):
    def __init__(self, words: list[str], model: FlatModel, goal: Goal) -> None:
        self.words, self.goal, self.model = words, goal, model
        self._folder = TemporaryDirectory(prefix="puzzlec-", ignore_cleanup_errors=True)
        self._files = {name: Path(self._folder.name, name[1:-1]) for name in ("{out}", "{log}")}
        self._files["{in}"] = Path(self._folder.name, "puzzle.cnf")
        self._process: ProcessTree | None = None

    def _launch(self) -> ProcessTree:
        self._cnf = CnfFile(self.model, Options())
        self._files["{in}"].write_bytes(b"".join(self._cnf.chunks()))
        command = [str(self._files.get(word, word)) for word in self.words]
        with self._files["{out}"].open("wb") as out, self._files["{log}"].open("wb") as log:
            printed = log if "{out}" in self.words else out
            try:
                return ProcessTree(command, stdout=printed, stderr=log)
            except OSError as fault:
                message = f"cannot run the solver `{self.words[0]}`: {fault.strerror}"
                help = "give its name or path, in quotes if that has a space"
                if Path(self.words[0]).is_file():
                    help = "a script must be executable, start with `#!` and have Unix line ends"
                raise error(message, None, help) from None

    def step(self) -> Ragged:
        self._process = self._process or self._launch()
        self.work += _WAIT  # its work cannot be counted, and it races nothing
        if (code := self._process.wait(_WAIT)) is None:
            return NOTHING
        self._process.end()  # a wrapper may leave helpers behind
        self._process = None
        answer = None
        with suppress(PuzzleError):
            answer = self._cnf.read(read_source(self._files["{out}"], limits.DATA_SIZE))
        if answer and answer.misfit:
            raise WrongAnswer(Diagnostic(f"the solver's answer does not fit: {answer.misfit}"))
        if not answer or not (answer.solutions or answer.unsolvable):
            last = self._files["{log}"].read_text(errors="replace").strip().rpartition("\n")[2]
            help = f"it said: {last[:200]}" if last else "it must print `s` and `v` lines"
            raise error(f"`{self.words[0]}` ended with code {code} and no answer", None, help)
        self.finished = answer.unsolvable or self.goal is Goal.FIRST
        if answer.unsolvable:
            return NOTHING
        self.total += 1
        shown = self.model.shown_facts
        is_true = among(np.arange(len(shown)), answer.solutions[0])
        unlike = Ragged.of_table(np.where(is_true, negated(shown), shown)[None])
        self.model = tidy(self.model.adding(Counts.plain(unlike, 1, len(shown), NO_ORIGIN)))
        self.finished |= self.model.is_refuted
        return Ragged.of_table(answer.solutions[0][None])

    def close(self) -> None:
        if self._process:
            self._process.end()
        self._folder.cleanup()
