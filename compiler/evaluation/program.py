"""A spec with everything it imports: its statements, constants and macros."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

from puzzlec.basics import limits
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, error, suggestion
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.evaluation.read_access import ReadAccess, folder_of
from puzzlec.grammar import syntax
from puzzlec.grammar.language.recovery import ANYTHING, PartlyRead
from puzzlec.grammar.reading import read_spec
from puzzlec.grammar.traversal import nodes_in

LIBRARIES = Path(str(files("puzzlec.specs"))) / "libraries"

Binding = syntax.Constant | syntax.Macro
AllowedPaths = Sequence[str | os.PathLike[str]]


def declared_twice(name: str, span: Span, first: Span) -> PuzzleError:
    return error(f"`{name}` is declared twice", span, f"it is first declared at {first}")


@dataclass
class Program:
    """A user's names hide those of bundled libraries, so a library can grow and break no spec."""

    access: ReadAccess
    statements: list[syntax.Statement] = field(default_factory=list)
    definitions: dict[str, Binding] = field(default_factory=dict)
    libraries: dict[Source, dict[str, Binding]] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)  # the user's files, loaded ones too
    faults: list[Diagnostic] = field(default_factory=list)
    lost: set[str] = field(default_factory=set)  # what faulty statements may have provided
    _imported: set[Path] = field(default_factory=set)

    @staticmethod
    def of(
        spec: syntax.Spec, overrides: Mapping[str, syntax.Expression], allow_read: AllowedPaths = ()
    ) -> Program:
        access = ReadAccess.in_folder(folder_of(spec.source), allow_read)
        program = Program(access.with_files_named_in(overrides.values()))
        program._add(spec, [spec.source.path.resolve()] if spec.source.path else [], main=True)
        params = [name for name, d in program.definitions.items() if is_param(d)]
        for name, value in overrides.items():
            if name not in params:
                if program.faults:  # it may be in the part that could not be read
                    continue
                known = f"its params are: {', '.join(params)}" if params else "it has none"
                help = suggestion(name, params) or known
                raise error(f"{spec.source.name} has no param `{name}`", None, help)
            default = program.definitions[name]
            program.definitions[name] = syntax.Constant(default.span, "param", default.name, value)
        return program

    @property
    def nodes(self) -> Iterator[syntax.Node]:
        """Those of the user's files, without their imports."""
        return nodes_in((*self.statements, *self.definitions.values()))

    @property
    def may_load(self) -> bool:
        return any(isinstance(n, syntax.Call) and n.function.name == "load" for n in self.nodes)

    def definition(self, name: syntax.Name) -> Binding | None:
        """What a name means in the file where it is written."""
        if name.span.source in self.libraries:
            return self.libraries[name.span.source].get(name.name)
        return self.definitions.get(name.name)

    def exported(self, name: str) -> Binding | None:
        return next((own[name] for own in self.libraries.values() if name in own), None)

    def _add(self, spec: syntax.Spec, importers: list[Path], main: bool = False) -> None:
        definitions = self.libraries.get(spec.source, self.definitions)
        self.sources += [spec.source] * (spec.source not in self.libraries)
        for statement in spec.statements:
            try:
                match statement:
                    case syntax.Import():
                        self._import(statement, importers)
                    case syntax.Constant(name=name) | syntax.Macro(name=name):
                        first = definitions.setdefault(name.name, statement)
                        if first is not statement:
                            raise declared_twice(name.name, name.span, first.name.span)
                    case syntax.Title() | syntax.Expect() if not main:
                        pass
                    case _:
                        self.statements.append(statement)
            except PuzzleError as fault:
                self.faults += fault.diagnostics
                if isinstance(statement, syntax.Import):
                    self.lost |= ANYTHING

    def _import(self, statement: syntax.Import, importers: list[Path]) -> None:
        target = statement.target
        if isinstance(target, syntax.Name):
            path = LIBRARIES / f"{target.name}.puzzle"
            known = library_names(LIBRARIES)
            if target.name not in known:
                help = suggestion(target.name, known) or f"there are: {', '.join(known)}"
                raise error(f"there is no library `{target.name}`", target.span, help)
        else:
            path = self.access.checked_path(target.value, target.span)
        limits.IMPORT_DEPTH.check(len(importers), statement.span)
        is_library = isinstance(target, syntax.Name)
        try:
            spec = _library(path) if is_library else read_spec(path, target.span)
        except PartlyRead as partly:
            spec = partly.spec
            self.faults += partly.diagnostics
            self.lost |= partly.lost
        identity = path if is_library else path.resolve()
        if identity in importers:
            cycle = [*importers[importers.index(identity) :], identity]
            names = " imports ".join(step.name for step in cycle)
            message = f"the imports go round in a circle: {names}"
            help = "move what they share to a file of its own"
            self.faults.append(Diagnostic(message, statement.span, help))
            return
        if identity not in self._imported:
            self._imported.add(identity)
            if isinstance(target, syntax.Name):
                self.libraries[spec.source] = {}
            self._add(spec, [*importers, identity])


@cache
def library_names(folder: Path) -> list[str]:
    return sorted(library.stem for library in folder.glob("*.puzzle"))


@cache
def _library(path: Path) -> syntax.Spec:
    """Parsing one takes longer than solving a small puzzle of its genre."""
    return read_spec(path)


def is_param(definition: Binding) -> bool:
    return isinstance(definition, syntax.Constant) and definition.keyword == "param"
