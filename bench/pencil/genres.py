"""The genres, by the names of our libraries, and what the dataset and noqx call them."""

from typing import NamedTuple


class Names(NamedTuple):
    dataset: str
    noqx: tuple[str, ...]  # of several solvers, the fastest on each puzzle counts


GENRES = {
    "akari": Names("Akari", ("akari",)),
    "fillomino": Names("Fillomino", ("fillomino",)),
    "hashi": Names("Hashi", ("hashi",)),
    "heyawake": Names("Heyawake", ("heyawake",)),
    "hitori": Names("Hitori", ("hitori",)),
    "kakuro": Names("Kakuro", ("kakuro",)),
    "kenken": Names("KenKen", ("kenken",)),
    "kurodoko": Names("Kuromasu", ("kurodoko",)),
    "lits": Names("LITS", ("lits",)),
    "masyu": Names("Masyu", ("masyu",)),
    "nonogram": Names("Nonogram", ("nonogram",)),
    "norinori": Names("Norinori", ("norinori",)),
    "numberlink": Names("NumberLink", ("numlin_bit", "numlin")),
    "nurikabe": Names("Nurikabe", ("nurikabe",)),
    "shikaku": Names("Shikaku", ("shikaku",)),
    "skyscrapers": Names("Skyscraper", ("skyscrapers",)),
    "slitherlink": Names("Slitherlink", ("slitherlink",)),
    "star_battle": Names("Starbattle", ("starbattle",)),
    "sudoku": Names("Sudoku", ("sudoku",)),
    "yajilin": Names("Yajilin", ("yajilin",)),
}
