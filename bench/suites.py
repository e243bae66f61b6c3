"""Every row of every suite."""

import sys

from bench import instances, long_runs, peers, product
from bench.instances import Instance
from bench.product import PUZZLEC, Goal
from bench.running import Contender, Row
from puzzlec.solving.driver import core_count

PENTOMINOES = Instance("pentominoes-6x10")
ONE_SIDED = Instance("one-sided-3x30")
BEDLAM = Instance("bedlam")
SOLID = Instance("solid-3x4x5")
Y_CUBE = Instance("y-5x5x5")
LONG = Instance("one-sided-5x18")
HEXOMINOES = Instance("hexominoes")
CHAIN = Instance("chain")


def _polycube(instance: Instance, flags: str) -> dict[str, Contender]:
    return {f"polycube {flags}": peers.polycube(instance, flags)}


def _ssxcc(instance: Instance, item: str) -> dict[str, Contender]:
    """The item that breaks the symmetry can halve SSXCC's time, so each row names a good one."""
    return {
        "SSXCC": peers.knuth("ssxcc", instance, restrict=item),
        "DLX-PRE, SSXCC": peers.knuth("ssxcc", instance, preprocess=True, restrict=item),
    }


def _classes(instance: Instance) -> dict[str, Contender]:
    """Against peers that break symmetry, puzzlec finds the total and the distinct count."""
    return {"puzzlec": product.search(instance, "distinct")}


def _solid(name: str, instance: Instance, item: str, polycube_flags: str | None) -> Row:
    polycube = _polycube(instance, polycube_flags) if polycube_flags else {}
    return Row(name, _classes(instance) | polycube | _ssxcc(instance, item), "process")


def _against_ssxcc(name: str, instance: Instance, item: str) -> Row:
    return Row(name, _classes(instance) | _ssxcc(instance, item))


def _plain_count(instance: Instance) -> dict[str, Contender]:
    return {
        "puzzlec": product.search(instance, "count"),
        "pyxcc": peers.cover_package("pyxcc", instance),
    }


def _memoised(name: str) -> Row:
    instance = Instance(name)
    contenders = {
        "puzzlec": product.search(instance, "count"),
        "DLX-PRE, DLX6": peers.knuth("dlx6", instance, preprocess=True),
        "DLX-PRE, DLX6 without MRV": peers.knuth("dlx6-nomrv", instance, preprocess=True),
        "DLX6 without MRV": peers.knuth("dlx6-nomrv", instance),
        "dxz": peers.cover_package("dxz", instance),
    }
    # These peers' tables grow by hundreds of megabytes a second.
    return Row(name, contenders, longest_wait=30)


def _first(name: str, instance: Instance, rules: str) -> Row:
    rivals = {peer: peers.general_solver(peer, instance, rules) for peer in peers.GENERAL_SOLVERS}
    ours = product.search(instance, "solve", with_build=True)
    return Row(f"first-{name}", {"puzzlec": ours, **rivals}, in_mean=True)


def _two_cores(name: str, instance: Instance) -> Row:
    runs = {f"puzzlec --jobs {n}": product.search(instance, "count", jobs=n) for n in (2, 1)}
    return Row(f"two-cores-{name}", runs)


def _estimate(name: str) -> Row:
    instance = Instance(name)
    runs = {
        "forecast": long_runs.estimated(instance),
        "count": long_runs.plain(instance, "--jobs=1"),
    }
    return Row(f"estimate-{name}", runs, "process")


def _logic(name: str, instance: Instance) -> Row:
    return Row(name, {"puzzlec": product.search(instance, "solve")}, expected={"solvable": True})


def _loops(height: int, width: int) -> Row:
    instance = Instance("loops", {"board": f"{height}x{width}"})
    runs = {
        "puzzlec": product.search(instance, "count", with_build=True),
        "Graphillion": peers.graphillion(height, width),
    }
    return Row(f"loops-{height}x{width}", runs)


def _start_up(name: str, ours: Contender) -> Row:
    imports = product.command(sys.executable, "-c", "import lark, numpy")
    return Row(name, {"puzzlec": ours, "import lark, numpy": imports}, "process")


def _auto(name: str, goal: Goal, instance: Instance | None = None) -> Row:
    runs = {
        backend: product.search(instance or Instance(name), goal, backend, jobs=core_count())
        for backend in ("auto", "cover", "sat")
    }
    # The wrong engine may take hours, and all that matters is that it is not the best.
    return Row(f"{goal}-{name}", runs, longest_wait=6)


def _sudoku_checks(way: str) -> Contender:
    return lambda bench: bench.worker("series", way=way, checks=1500)


_LOAD_KERNELS = "from puzzlec.backends.cover.native import loader; loader.load()"
_SMALL_SOLVE = (PUZZLEC, "solve", "soma", "--jobs=1")

SUITES: dict[str, list[Row]] = {
    "basic": [
        Row("plain-6x10", _plain_count(PENTOMINOES) | {"miniexact": peers.miniexact(PENTOMINOES)})
    ],
    "peers": [
        _solid("bedlam", BEDLAM, "B", "-r -V -m9 -e7 -b4"),
        _solid("solid-3x4x5", SOLID, "X", "-r -V -F -m8 -e6 -b4"),
        # polycube breaks symmetry only with a unique piece. SSXCC does so at the centre cell.
        _solid("y-5x5x5", Y_CUBE, "l2r2c2", None),
        Row(
            "pentominoes-6x10",
            _classes(PENTOMINOES)
            | {f"sugyan {s}": peers.sugyan(s) for s in ("optimized-small", "optimized-large")}
            | _polycube(PENTOMINOES, "-r -V -b11"),
        ),
        Row("one-sided-3x30", _classes(ONE_SIDED) | _polycube(ONE_SIDED, "-r -V -b17")),
        _against_ssxcc("hexiamonds", Instance("hexiamonds"), "P"),
        _against_ssxcc("tetrasticks", Instance("tetrasticks", {"omit": "L"}), "Z"),
        _against_ssxcc("queens-14", Instance("queens", {"n": 14}), "i6"),  # a middle row
        Row("plain-3x4x5", _plain_count(SOLID), "process"),
        *map(_memoised, ["y-15x15", "dominoes-16x16", "tetrominoes-8x8"]),
        _first("hexominoes", HEXOMINOES, "packing"),
        _first("tatami-60", Instance("tatami", {"n": 60}), "tatami"),
        _first("battleships", Instance(instances.battleships), "battleships"),
        _first("queens-100", Instance("queens", {"n": 100}), "queens"),
        # On a larger board the peers would time out, and the limit would decide the mean.
        _first("mutilated-12", Instance("mutilated", {"n": 12}), "tiling"),
        _two_cores("bedlam", BEDLAM),
        _two_cores("one-sided-5x18", LONG),
        _two_cores("queens-17", Instance("queens", {"n": 17})),
    ],
    "long": [
        Row(
            "checkpoint",
            {"with": long_runs.checkpointed(LONG), "without": long_runs.plain(LONG)},
            "process",
        ),
        Row("cluster", {f"{n} workers": long_runs.clustered(LONG, n) for n in (2, 1)}, "process"),
        *map(_estimate, ["bedlam", "obeirne", "one-sided-5x18"]),
    ],
    "logic": [
        _logic("sudoku-25", Instance(instances.sudoku)),
        _logic("queens-200", Instance("queens", {"n": 200})),
        _logic("queens-by-column-200", Instance("queens-by-column", {"n": 200})),
        _logic("fifteen-20", Instance(instances.fifteen_puzzle)),
        _logic("colouring-1000", Instance(instances.colouring)),
    ],
    "graphs": [
        _loops(12, 10),
        _loops(13, 13),
        Row(
            "knights-6x6",
            {"puzzlec": product.search(Instance("knights"), "count", with_build=True)},
            expected={"total": 9862},
        ),
    ],
    "series": [
        Row(
            "sudoku-uniqueness",
            {"puzzlec": _sudoku_checks("given"), "PySAT": _sudoku_checks("assumptions")},
        ),
        Row(
            "explain-chain",
            {"explain": product.search(CHAIN, "explain"), "solve": product.search(CHAIN, "solve")},
            expected={"solvable": True},
        ),
        Row(
            "three-colourable",
            {
                "count --distinct": product.search(Instance("three-colourable"), "distinct"),
                "list plain 6x10": product.renamed(product.search(PENTOMINOES, "list"), "plain"),
            },
            expected={"total": 376, "distinct": 94, "plain total": 9356},
        ),
    ],
    "export": [
        Row(f"{name}-{target}", {"puzzlec": product.export(instance, target)})
        for name, instance in {
            "hexominoes": HEXOMINOES,
            "tatami-200": Instance("tatami", {"n": 200}),
        }.items()
        for target in ("cnf", "dlx")
    ],
    "startup": [
        _start_up("compile", product.command(PUZZLEC, "compile", "pentominoes-6x10", "--to=cnf")),
        _start_up("check", product.command(PUZZLEC, "check", "pentominoes-6x10")),
        _start_up("small-solve", product.command(*_SMALL_SOLVE)),
        _start_up("small-solve-empty-cache", product.command(*_SMALL_SOLVE, empty_cache=True)),
        Row(
            "kernel-compile",
            {"puzzlec": product.command(sys.executable, "-c", _LOAD_KERNELS, empty_cache=True)},
            "process",
        ),
    ],
    "auto": [
        _auto("notched-square", "list"),
        _auto("lonely-tetrominoes", "count"),
        _auto("trihex-hexagon", "count"),
        _auto("diamond-hexagon", "count"),
        _auto("tristick-grid", "count"),
        _auto("tetracube-box", "distinct"),
        _auto("n-pentacubes", "solve"),
        _auto("langford", "count"),
        _auto("magic-square", "solve"),
        _auto("pandiagonal-latin", "solve"),
        _auto("star-battle", "list"),
        _auto("spaced-tetrominoes", "solve"),
    ],
}
