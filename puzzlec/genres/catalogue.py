"""The genres that an address may name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from puzzlec.genres import decoders
from puzzlec.genres.decoders import Decoder, in_rooms, numbered, numbered_to_four
from puzzlec.genres.statements import UNKNOWN


@dataclass(frozen=True)
class Genre:
    title: str
    library: str
    names: str  # separated by spaces, the usual one first
    decode: Decoder
    variants: Mapping[str, str] = field(default_factory=dict)  # what each flag changes
    idle_flags: str = ""  # those that change neither the rules nor the encoding


GENRES = (
    Genre("Akari", "akari", "akari lightup bijutsukan", numbered_to_four("akari", unknown="#")),
    Genre(
        "Fillomino",
        "fillomino",
        "fillomino fillomino01",
        decoders.fillomino,
        variants={"t": "no number is above 3"},
    ),
    Genre("Hashi", "hashi", "hashi hashikake bridges", numbered("hashi", range(1, 9))),
    Genre("Heyawake", "heyawake", "heyawake heyawacky", decoders.heyawake),
    Genre("Hitori", "hitori", "hitori", decoders.hitori),
    Genre("Kakuro", "kakuro", "kakuro", decoders.kakuro),
    Genre("Kurodoko", "kurodoko", "kurodoko kuromasu", numbered("kurodoko")),
    Genre("LITS", "lits", "lits", in_rooms("lits"), idle_flags="c"),
    Genre(
        "Masyu",
        "masyu",
        "masyu mashu pearl",
        decoders.masyu,
        variants={"f": "the loop visits every cell"},
    ),
    Genre("Nonogram", "nonogram", "nonogram", decoders.nonogram),
    Genre("Norinori", "norinori", "norinori", in_rooms("norinori")),
    Genre("Numberlink", "numberlink", "numlin numberlink", numbered("numberlink", unknown=None)),
    Genre("Nurikabe", "nurikabe", "nurikabe", numbered("nurikabe")),
    Genre("Shikaku", "shikaku", "shikaku", numbered("shikaku")),
    Genre("Skyscrapers", "skyscrapers", "skyscrapers skyscraper building", decoders.skyscrapers),
    Genre(
        "Slitherlink",
        "slitherlink",
        "slither slitherlink",
        numbered_to_four("slitherlink", UNKNOWN),
        variants={"f": "the loop visits every point"},
    ),
    Genre("Star Battle", "star_battle", "starbattle", decoders.star_battle),
    Genre("Statue Park", "statue_park", "statuepark", decoders.statue_park),
    Genre("Sudoku", "sudoku", "sudoku", decoders.sudoku),
    Genre("Tapa", "tapa", "tapa", decoders.tapa),
    Genre(
        "Yajilin",
        "yajilin",
        "yajilin yajirin",
        decoders.yajilin,
        variants={"o": "the shaded cells lie outside the loop"},
        idle_flags="b",
    ),
)
BY_NAME = {name: genre for genre in GENRES for name in genre.names.split()}
