"""What a grid states beside its geometry: its words in the language, and how it is drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from puzzlec.compiler.space.drawing import Drawing
from puzzlec.compiler.space.lattice import Lattice
from puzzlec.compiler.space.vectors import Cell, Turn, Vector

Phase = tuple[int, ...]  # where a character lies in the repeating pattern of a picture
Pictures = Mapping[str, str]  # by the piece's name; `/` ends a row and `//` a layer
# Given the owner of each covered cell, the pairs of owners that cross.
Crossings = Callable[[Mapping[Cell, Any]], Iterable[tuple[Any, Any]]]


@dataclass(frozen=True)
class NamedFigure:
    """A function of the language, such as `hexagon(3)`."""

    cells: Callable[..., Iterable[Cell]]
    cell_count: Callable[..., int]  # so that a huge figure is refused before it is made
    side_counts: tuple[int, ...] = (1,)  # how many arguments it may take


@dataclass(frozen=True)
class PictureForm:
    """How the characters at (y, x) of a picture stand for the cells of one layer."""

    marks: Mapping[str, Phase | None]  # the phase each one insists on, if any
    phase: Callable[[int, int], Phase]
    cell: Callable[[int, int], Cell]
    advice: str
    scenery: str = ""  # marks that only help the eye
    may_be_spaced: bool = False  # `# . #` may mean `#.#`


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(Lattice):
    name: str
    figures: Mapping[str, NamedFigure]  # `2x3` means `box(2, 3)`
    picture_form: PictureForm
    drawing: Drawing
    sets: Mapping[str, Pictures] = field(default_factory=dict)
    polyform_sets: Mapping[str, int] = field(default_factory=dict)  # every shape of so many cells
    flat: Grid | None = None  # for a solid grid, that of one layer; its shapes go in layer 0
    diagonals: tuple[Vector, ...] = ()  # linear forms of a cell that are constant along a diagonal
    corner_cells: int = 0  # the most cells round a point that make a convex corner; 0 for no rule
    crossings: Crossings | None = None  # if two pieces could both pass straight through a point
    kind_letters: str = ascii_lowercase
    cell_advice: str = ""  # what makes coordinates a cell, if the axes' names do not say it all
    shift_advice: str = "a shape moves by (rows, columns)"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.has_layers != (self.dimension == 3):
            raise ValueError("a solid grid, and no other, names the `flat` grid of its layers")
        if self.flat and self.axes != ("layer", *self.flat.axes):
            raise ValueError("a solid grid's axes are `layer`, and then those of its flat grid")
        if "mirror_columns" not in self.named_turns:
            raise ValueError("`with mirrors` needs a turn called mirror_columns")

    @property
    def has_layers(self) -> bool:
        return self.flat is not None

    @property
    def can_cross(self) -> bool:
        return self.crossings is not None

    @property
    def mirror(self) -> Turn:
        """The reflection that makes a piece's twin."""
        return self.named_turns["mirror_columns"]

    def label(self, cell: Cell) -> str:
        """A cell as one word, such as `r2c3`."""
        place = "".join(f"{axis[0]}{x}" for axis, x in zip(self.axes[: self.dimension], cell))
        return place + "".join(self.kind_letters[kind] for kind in cell[self.dimension :])
