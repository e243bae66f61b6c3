"""Specs as text, for the tools that rewrite them."""

from pathlib import Path

from support.packings import random_packing
from support.piece_rules import PieceRules

SPECS = Path(__file__).parents[2] / "specs"
GALLERY = sorted(path for path in SPECS.rglob("*") if path.suffix in (".puzzle", ".yaml"))

_FORMS = [
    *(f"({{}} {word} {{}})" for word in ["+", "-", "*", "//", "%", "**", "&", "at", "..", "<=", "in"]),
    *(f"({{}} {word} {{}})" for word in ["not in", "and", "or", "implies", "matches", "inside"]),
    *["(- {})", "(not {})", "({} if {} else {})", "f({}, {})", "{}[{}]", "({},)", "[{}, {}]"],
    *["sum({} for i, (j, k) in {} if {})", "(some {} near {})", "(no {} corners meet)"],
]  # fmt: skip
_ATOMS = ["a", "F'", "NO", "12", "2 X 3", "'b: #c'", r'"\"\\"', '"""\n  #.\n ##\n"""']
_STATEMENTS = [
    "{}", "let a = {}", "param b = {}", "region {}", "var x[{}] in {}", "minimize {}",
    "piece P[{}] = {} fixed copies {}", "pieces {} except A, B with mirrors", "def g(n) = {}",
    "for n in {}: {{\nlet m = {}\n{}\n}}", "expect optimum - 3",
]  # fmt: skip


def random_puzzle(random):
    packing = random_packing(random)
    PieceRules(random, packing).add_rules()
    return packing.text()


def random_syntax(random):
    """It parses, and seldom makes sense."""

    def filled(form, depth):
        return form.format(*(expression(depth) for _ in range(form.count("{}"))))

    def expression(depth):
        if depth == 0 or random.random() < 0.2:
            return random.choice(_ATOMS)
        return filled(random.choice(_FORMS), depth - 1)

    return "".join(
        f"{filled(random.choice(_STATEMENTS), 3)}{random.choice(['', f' # note {n}'])}\n"
        for n in range(4)
    )
