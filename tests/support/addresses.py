"""Writes random puzz.link addresses, with no code of the product, and reads their specs back."""

import itertools
import re

from puzzlec.compiler.evaluation.clues import read_marks
from puzzlec.grammar import syntax
from puzzlec.spec_files import read

ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyz"


def calls_in(name):
    """The arguments of each macro that the spec calls. A picture is as `marks` reads it."""
    constants, calls = {}, {}

    def value(node):
        match node:
            case syntax.Name():
                return constants[node.name]
            case syntax.List():
                return [value(item) for item in node.items]
            case syntax.Text() if "\n" in node.value:
                rows = {}
                for (row, _), mark in read_marks(node.value):
                    rows.setdefault(row, []).append(mark)
                return list(rows.values())
        return node.value

    for statement in read(name).statements:
        match statement:
            case syntax.Constant():
                constants[statement.name.name] = value(statement.value)
            case syntax.Rule(condition=syntax.Call() as call):
                calls[call.function.name] = [value(argument) for argument in call.arguments]
    return calls


def grid(text):
    """From rows of words, separated by `/`."""
    return [
        [int(word) if word.isdigit() else word for word in row.split()] for row in text.split("/")
    ]


def flat(rows):
    return [item for row in rows for item in row]


def with_gaps(codes, first_gap):
    """An empty code is a blank. Runs of blanks become letters."""
    letters = ALPHABET[ALPHABET.index(first_gap) :]
    text = "".join(code or " " for code in codes)
    return re.sub(f" {{1,{len(letters)}}}", lambda blanks: letters[len(blanks[0]) - 1], text)


def number(mark):
    if mark in (".", "?"):
        return {".": "", "?": "."}[mark]
    for least, form, offset in [
        (77776, "${:05x}", 77776),
        (12240, "*{:04x}", 12240),
        (8192, "@{:03x}", 8192),
        (4096, "={:03x}", 4096),
        (256, "+{:x}", 0),
        (16, "-{:x}", 0),
    ]:
        if mark >= least:
            return form.format(mark - offset)
    return f"{mark:x}"


def numbers(marks):
    return with_gaps(map(number, marks), "g")


def numbers_to_four(marks):
    """Cells past the last count as blanks."""
    text = "".join({".": " ", "?": ".", "#": "."}.get(mark, str(mark)) for mark in marks)
    text = re.sub(r"(\d)(  | ?$| ?)", lambda m: _with_blanks(m, len(text)), text)
    return with_gaps([code.strip() for code in text], "g")


def _with_blanks(found, length):
    blanks = 2 if found.end() == length else len(found[2])
    return ALPHABET[int(found[1]) + 5 * blanks]


def packed(digits, base, width):
    text = "".join(map(str, digits))
    groups = (text[start : start + width].ljust(width, "0") for start in range(0, len(text), width))
    return "".join(ALPHABET[int(group, base)] for group in groups)


def circles(rows):
    return packed((".wb".index(mark) for mark in flat(rows)), 3, 3)


def borders(rooms):
    upright = [int(a != b) for row in rooms for a, b in itertools.pairwise(row)]
    level = [int(a != b) for row, below in itertools.pairwise(rooms) for a, b in zip(row, below)]
    return packed(upright, 2, 5) + packed(level, 2, 5)


def renumbered(rooms):
    """From 0, in the order that the labels first appear."""
    order = {}
    return [[order.setdefault(label, len(order)) for label in row] for row in rooms]


def random_rooms(random, height, width):
    """Connected, as each cell joins the room above, the room on its left, or none."""
    rooms = [[None] * width for _ in range(height)]
    for r in range(height):
        for c in range(width):
            near = [rooms[r - 1][c]] * (r > 0) + [rooms[r][c - 1]] * (c > 0)
            rooms[r][c] = random.choice([*near, (r, c)])
    return renumbered(rooms)


def arrow(mark):
    if mark in (".", "?"):
        return {".": "", "?": "0."}[mark]
    value, direction = int(mark[:-1]), "^v<>".index(mark[-1]) + 1
    if value > 255:
        return f"-{direction}{value:x}"
    return f"{direction + 5 * (value > 15)}{value:x}"


def tapa_clue(mark):
    runs = str(mark).replace("?", "0").split("+")
    if len(runs) == 1:
        return number(mark)
    if mark == "1+1+1+1":
        return "9"
    first, base = {2: (360, 6), 3: (396, 4), 4: (460, 2)}[len(runs)]
    return "".join(ALPHABET[digit] for digit in divmod(first + int("".join(runs), base), 36))


def hitori_number(mark):
    if mark == ".":
        return mark
    return ALPHABET[mark] if mark < 36 else "-" + ALPHABET[mark // 36] + ALPHABET[mark % 36]


def nonogram_slots(lines, length):
    return flat([*reversed(runs), *["."] * ((length + 1) // 2 - len(runs))] for runs in lines)


def kakuro_total(total):
    if total == "?":
        return "-"
    return ALPHABET[total] if total < 20 else chr(ord("A") + total - 20)
