"""As much as can be known of a spec that is still being typed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.source import Source, Span
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.evaluation.elaboration import elaborate
from puzzlec.compiler.evaluation.evaluator import Evaluator
from puzzlec.compiler.evaluation.program import Program
from puzzlec.compiler.evaluation.values import PieceName
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.space.grids import DEFAULT_GRID
from puzzlec.editor import startup
from puzzlec.grammar import syntax
from puzzlec.grammar.language.parser import parse
from puzzlec.grammar.reading import spec_of
from puzzlec.grammar.traversal import nodes_in

_ATTEMPTS = 12
_STAND_INS = "var _unfinished in bool\nregion 1x1"


class Draft:
    def __init__(self, source: Source) -> None:
        self.spec = _readable_part(source)
        self.program = Program.of(self.spec, {}, startup.settings.allow_read)
        # Without these, a spec that has no pieces or no region yet would not elaborate.
        self._stand_ins = parse(Source("", _STAND_INS))

    @cached_property
    def puzzle(self) -> Definition | None:
        """The sound declarations alone. Rules can be slow, and declare nothing."""
        kept = list(filter(_may_declare, self.spec.statements))
        variable, region = self._stand_ins.statements
        extras = [[variable], [variable, region]]
        for _ in range(_ATTEMPTS):
            try:
                spec = replace(self.spec, statements=(*kept, *extras[0]))
                return elaborate(spec, {}, startup.settings.allow_read).definition
            except PuzzleError as fault:
                faults = fault.diagnostics
            if len(extras) > 1 and any("a region" in d.message for d in faults):
                del extras[0]
                continue
            sound = [s for s in kept if not any(d.span and _holds(s.span, d.span) for d in faults)]
            if len(sound) == len(kept):
                break
            kept = sound
        return None

    @cached_property
    def declared(self) -> dict[str, Span]:
        """Every name that the whole spec can use, with where it is declared."""
        definitions = [*self.program.libraries.values(), self.program.definitions]
        spans = {name: d.name.span for own in definitions for name, d in own.items()}
        for statement in self.program.statements:  # faulty ones too
            if isinstance(statement, syntax.Piece | syntax.Variable):
                spans[statement.name.name] = statement.name.span
        for name, span in self.puzzle.spans.items() if self.puzzle else ():
            if span.source is not self._stand_ins.source and name != "region" and "[" not in name:
                spans[name] = span
        return spans

    @cached_property
    def evaluator(self) -> Evaluator:
        """It knows the region and the pieces, but not the variables."""
        world = World(DEFAULT_GRID)
        if self.puzzle and (space := self.puzzle.space):
            is_real = self.puzzle.spans["region"].source is not self._stand_ins.source
            world = World(space.grid, region=space if is_real else None)
            for piece in self.puzzle.pieces:
                world.pieces[piece.name] = piece
                world.declared[piece.name] = PieceName(piece.name, piece.shape)
        return Evaluator(self.program, world)

    def nodes_at(self, offset: int) -> list[syntax.Node]:
        """From the statement inwards. The end of a node counts as in it."""
        statements = (s for s in self.spec.statements if s.span.start <= offset <= s.span.end)
        return [n for n in nodes_in(tuple(statements)) if n.span.start <= offset <= n.span.end]

    def locals_at(self, offset: int) -> dict[str, Span]:
        """Loop variables, parameters and the `let`s of blocks. Inner ones hide outer ones."""
        binders = (name for node in self.nodes_at(offset) for name in _bound_by(node))
        return {name.name: name.span for name in binders}


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start <= outer.end


def _may_declare(statement: syntax.Statement) -> bool:
    match statement:
        case syntax.Rule(condition=condition):
            return isinstance(condition, syntax.Call)  # of a macro, perhaps
        case syntax.For(body=body) | syntax.If(body=body):
            return _may_declare(body)
    return not isinstance(statement, syntax.Expect | syntax.Objective)


def _bound_by(node: syntax.Node) -> Iterator[syntax.Name]:
    match node:
        case syntax.Macro(parameters=parameters):
            yield from parameters
        case syntax.For(loops=loops) | syntax.Generator(loops=loops):
            targets = nodes_in(tuple(loop.target for loop in loops))
            yield from (target for target in targets if isinstance(target, syntax.Name))
        case syntax.Block(statements=statements):
            yield from (s.name for s in statements if isinstance(s, syntax.Constant))


def _readable_part(source: Source) -> syntax.Spec:
    """Blanks faulty lines until the rest parses. Every offset stays as it was."""
    for _ in range(_ATTEMPTS):
        try:
            return spec_of(source)
        except PuzzleError as fault:
            lines = source.text.split("\n")
            for number in {d.span.line - 1 for d in fault.diagnostics if d.span}:
                # A fault on a blank line comes of something unfinished above it.
                while number and not lines[number].strip():
                    number -= 1
                lines[number] = " " * len(lines[number])
            source = replace(source, text="\n".join(lines))
    return syntax.Spec(source, ())
