"""Where solutions go as they come: the terminal, a text file, a picture or a checkpointed file."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import Destination, replacing
from puzzlec.basics.words import plural
from puzzlec.cli.messages import Report, say
from puzzlec.cli.partial_files import (
    checkpointed_listing_path,
    holds_something,
    unused_partial_path,
)
from puzzlec.cli.progress import METER
from puzzlec.compiler.definition import Definition
from puzzlec.solution import Solution

if TYPE_CHECKING:
    from puzzlec.long_runs.checkpoint import Checkpoint

_PICTURES, _TEXTS = (".svg", ".html"), (".txt", ".json")


class _Sink(Protocol):
    def add(self, number: int, solution: Solution, unlike: Solution | None) -> None: ...

    def end(self, count: int, report: Report, lines: Sequence[str]) -> None: ...


class _Json:
    def __init__(self, write: Callable[[str], object]) -> None:
        self.write = write

    def add(self, number: int, solution: Solution, unlike: Solution | None) -> None:
        self.write((",\n" if number > 1 else '{"solutions": [') + json.dumps(solution.as_json()))

    def end(self, count: int, report: Report, lines: Sequence[str]) -> None:
        self.write(('{"solutions": [' * (not count)) + f"], {json.dumps(report)[1:]}\n")


class _Text:
    def __init__(
        self, write: Callable[[str], object], numbered: bool, colour: bool = False
    ) -> None:
        self.write, self.numbered, self.colour = write, numbered, colour

    def add(self, number: int, solution: Solution, unlike: Solution | None) -> None:
        title = "\n" * (number > 1) + f"Solution {number}\n" * (self.numbered or unlike is not None)
        self.write(f"{title}{solution.text(self.colour, unlike)}\n")

    def end(self, count: int, report: Report, lines: Sequence[str]) -> None:
        self.write("\n" * bool(count and lines) + "".join(f"{line}\n" for line in lines))


class _Picture:
    def __init__(
        self, path: Path, definition: Definition | None, stack: ExitStack, destination: Destination
    ) -> None:
        from puzzlec.pictures.files import picture_file

        if definition is None:
            raise error("a DLX file has no geometry to draw", None, "write .txt or .json instead")
        self.picture = stack.enter_context(picture_file(path, definition, destination))

    def add(self, number: int, solution: Solution, unlike: Solution | None) -> None:
        self.picture.add(solution)

    def end(self, count: int, report: Report, lines: Sequence[str]) -> None:
        if lines:
            self.picture.caption(" ".join(lines))


def _to_terminal(text: str) -> None:
    METER.clear()
    sys.stdout.write(text)


class Listing:
    def __init__(self, as_json: bool, numbered: bool, output: Path | None = None) -> None:
        if output and output.suffix.lower() not in (*_PICTURES, *_TEXTS):
            raise error(
                f"cannot tell what to write to {output}",
                None,
                "end it in .svg, .html, .txt or .json",
            )
        self.as_json, self.numbered, self.output = as_json, numbered, output
        self.count = 0
        self.last: Solution | None = None
        self._has_earlier_file = output is not None and holds_something(output)
        self._grows_in: Path | None = None  # with a checkpoint
        self._saved_as: Path | None = None  # known at the end
        self._files = ExitStack()
        self._sinks: list[_Sink] = []
        self._write = _to_terminal if sys.stdout.isatty() else sys.stdout.write
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self._printer = _Json(self._write) if as_json else _Text(self._write, numbered, colour)

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._files:
            yield
        if self.output:
            self._put_in_place(self.output)
            self._tell_of_files(self.output)

    def open(self, definition: Definition | None, checkpoint: Checkpoint | None = None) -> None:
        """With a file, standard output gets just the verdict, or JSON if that can be whole."""
        output = self.output
        if output is None or (self.as_json and checkpoint is None):
            self._sinks.append(self._printer)
        if output is None:
            return
        if output.suffix.lower() in _PICTURES:
            if checkpoint:
                raise error("a picture cannot be resumed", None, "list to a .txt or .json file")
            self._sinks.append(_Picture(output, definition, self._files, lambda: self._saved_as))
            return
        if checkpoint and checkpoint.path:
            checkpoint.output = checkpointed_listing_path(output, checkpoint.path)
            self._grows_in = checkpoint.output
            self._files.callback(checkpoint.close)
            self._files.callback(checkpoint.flush)
            write: Callable[[str], object] = checkpoint.write
        else:
            stream = self._files.enter_context(replacing(output, lambda: self._saved_as))
            write = lambda text: stream.write(text.encode())  # noqa: E731
        self._sinks.append(
            _Json(write) if output.suffix.lower() == ".json" else _Text(write, self.numbered)
        )

    def discard(self) -> None:
        """Leaves the file as it is."""
        self._sinks.clear()

    def add(self, solution: Solution, unlike: Solution | None = None) -> None:
        for sink in self._sinks:
            sink.add(self.count + 1, solution, unlike)
        self.count, self.last = self.count + 1, solution

    def end(self, report: Report, *lines: str) -> None:
        self._saved_as = self._destination(report["status"] in ("solved", "unsolvable"))
        for sink in self._sinks:
            sink.end(self.count, report, lines)
        if self._printer not in self._sinks:
            if self.as_json and self._sinks:
                self._write(
                    json.dumps({**report, "listed": self.count, "file": str(self._saved_as)}) + "\n"
                )
            else:
                self._printer.end(0, report, lines)

    def _destination(self, is_finished: bool) -> Path | None:
        output = self.output
        if output is None or not self._sinks:
            return None
        if output.suffix.lower() in _PICTURES and not self.count:
            return None
        if is_finished:
            return output
        if self._grows_in:
            return self._grows_in
        if not self._has_earlier_file:
            return output
        return unused_partial_path(output) if self.count else None

    def _put_in_place(self, output: Path) -> None:
        if self._grows_in and self._grows_in != output and self._saved_as == output:
            try:
                self._grows_in.replace(output.resolve())
            except OSError as fault:
                help = f"the whole listing is in {self._grows_in}"
                raise error(f"cannot write {output}: {fault.strerror}", None, help) from None

    def _tell_of_files(self, output: Path) -> None:
        if self._saved_as and self.count:
            say(f"{self._saved_as} has {plural(self.count, 'solution')}.")
        if self._has_earlier_file and self._saved_as != output:
            kind = "picture" if output.suffix.lower() in _PICTURES else "listing"
            say(f"The older {kind} {output} was left in place.")
