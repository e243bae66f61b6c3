"""Hover: a drawing of the piece, set or shape under the cursor, or what a name stands for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from puzzlec.basics.diagnostics import PuzzleError
from puzzlec.basics.source import Source, Span
from puzzlec.basics.words import plural
from puzzlec.compiler.evaluation.values import Fault, PieceName, PieceSet, Value, written
from puzzlec.compiler.space.grids import Cell, Grid
from puzzlec.compiler.space.pieces import Piece
from puzzlec.compiler.space.shapes import Shape
from puzzlec.editor.draft import Draft
from puzzlec.grammar import syntax
from puzzlec.grammar.traversal import nodes_in
from puzzlec.pictures.text.shapes import marked, piece_caption, side_by_side, silhouette

_MOST_PIECES, _MOST_LINES = 40, 20


def hover(source: Source, offset: int) -> tuple[Span, str] | None:
    """The innermost thing that there is something to say about, in Markdown."""
    draft = Draft(source)
    for node in reversed(draft.nodes_at(offset)):
        with suppress(Fault, PuzzleError):
            if text := _about(draft, node):
                return node.span, text
    return None


def _fenced(text: str, language: str = "text") -> str:
    return f"\n```{language}\n{text}\n```" if text else ""


def _about(draft: Draft, node: syntax.Node) -> str | None:
    world = draft.evaluator.world
    if isinstance(node, syntax.Region) and world.region:
        return _shape("The region", world.grid, world.region.cells)
    if isinstance(node, syntax.Piece | syntax.PieceSet):
        return _pieces(world.grid, [p for p in world.pieces.values() if p.span == node.span])
    if not isinstance(node, syntax.Expression):
        return None
    local = draft.locals_at(node.span.start)
    if any(isinstance(n, syntax.Name) and n.name in local for n in nodes_in(node)):
        return None
    if isinstance(node, syntax.Name) and (text := _declaration(draft, node)):
        return text
    return _drawing(draft, draft.evaluator.value(node, {}))


def _declaration(draft: Draft, name: syntax.Name) -> str | None:
    program, world = draft.program, draft.evaluator.world
    if family := [p for p in world.pieces.values() if p.name.partition("[")[0] == name.name]:
        return _pieces(world.grid, family)
    variables = (s for s in program.statements if isinstance(s, syntax.Variable))
    found = (
        program.definition(name)
        or next((s for s in variables if s.name.name == name.name), None)
        or program.exported(name.name)
    )
    if found is None:
        return None
    text = _fenced("\n".join(found.span.text.rstrip().split("\n")[:_MOST_LINES]), "puzzle")
    if isinstance(found, syntax.Constant):
        with suppress(Fault, PuzzleError):
            value = draft.evaluator.value(name, {})
            return _drawing(draft, value) or f"{text}\nIts value is `{written(value, 12)}`."
    return text


def _drawing(draft: Draft, value: Value) -> str | None:
    world = draft.evaluator.world
    grid, space = world.grid, world.region
    if isinstance(value, PieceName) and value.name in world.pieces:
        return _pieces(grid, [world.pieces[value.name]])
    if isinstance(value, PieceSet):
        return _gallery(grid, {member.name: world.shape(member) for member in value.members})
    if isinstance(value, PieceName) and value.shape:
        return _shape(value.name, grid, world.shape(value).cells)
    if isinstance(value, str) and value.strip():
        try:
            value = world.shape(value)
        except (Fault, PuzzleError):  # a string, and not a picture
            return None
    if not isinstance(value, Shape):
        return None
    return _shape("A shape", grid, value.cells, space.cells if space else ())


def _shape(what: str, grid: Grid, cells: Collection[Cell], region: Collection[Cell] = ()) -> str:
    """A shape that is part of the region is shown in its place there."""
    behind = dict.fromkeys(region, ".") if set(region).issuperset(cells) else {}
    picture = marked(grid, behind | dict.fromkeys(cells, "#")) or silhouette(grid, cells)
    return f"{what}: {plural(len(cells), 'cell')}{_fenced(picture)}"


def _pieces(grid: Grid, pieces: Sequence[Piece]) -> str | None:
    if len(pieces) != 1:
        return _gallery(grid, {piece.name: piece.shape for piece in pieces}) if pieces else None
    (piece,) = pieces
    return f"Piece `{piece.name}`: {piece_caption(piece)}{_fenced(silhouette(grid, piece.shape))}"


def _gallery(grid: Grid, shapes: dict[str, Shape]) -> str:
    shown = {name: silhouette(grid, shapes[name]) for name in list(shapes)[:_MOST_PIECES]}
    part = f", of which the first {len(shown)} are" * (len(shown) < len(shapes))
    return f"{plural(len(shapes), 'piece')}{part}{_fenced(side_by_side(shown))}"
