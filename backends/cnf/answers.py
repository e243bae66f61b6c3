"""Reads what SAT, MaxSAT and pseudo-Boolean solvers print."""

from __future__ import annotations

import re
from dataclasses import dataclass

from puzzlec.basics.diagnostics import error
from puzzlec.basics.source import Source, Span

Assignment = list[int]  # signed variables


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[^\S\n]*+(?:{pattern})[^\S\n]*+$")


_VERDICT = _line(r"(?:s +)?(UNSAT|SAT|OPTIMUM|UNKNOWN|INDET)[A-Z ]*|(unsat|sat|unknown|timeout)")
_NONE_LISTED = _line(r"s SOLUTIONS 0")  # from `picosat --all`
_COST = _line(r"o +(-?[0-9]{1,30})")
_VALUES = _line(r"v\b(?P<values>.*)|c Answer.*|o .*")
_BARE_VALUES = _line(r"(?P<values>-?[0-9]++(?:[^\S\n]++-?[0-9]++)*+)")  # minisat's result file
_Z3_VALUE = re.compile(r"\(define-fun k!([0-9]{1,15}) \(\) Bool\s+(true|false)\)")
_LITERAL = re.compile(r"(-?)x?([0-9]{1,15})")


@dataclass(frozen=True)
class Reply:
    assignments: list[Assignment]
    unsolvable: bool
    optimal: bool
    cost: int | None  # the least that the solver reported
    is_cut: bool  # a listing that breaks off


def is_opb_answer(text: str) -> bool:
    return bool(re.search(r"(?m)^[^\S\n]*+v[^\S\n]++-?x[0-9]", text))


def read_reply(source: Source, variable_count: int) -> Reply:
    text = source.text
    verdict = _last_verdict(text)
    cost = min(map(int, _COST.findall(text)), default=None)
    if verdict == "sat":  # z3, whose last line is a bare cost and no literal
        values = [int(n) if value == "true" else -int(n) for n, value in _Z3_VALUE.findall(text)]
        assignments = [values] if values else []
    else:
        assignments = _assignments(source, has_one_bit=variable_count == 1 and cost is not None)
    if verdict in ("SAT", "OPTIMUM", "sat") and not assignments:
        help = (
            "run the solver so that it prints `v` lines; "
            "for minisat, pass its result file, and give z3 `-model`"
        )
        raise error(f"{source.name} says there is a solution, but gives no values", None, help)
    if verdict is None and not assignments and not re.search(r"(?m)^c\b", text):
        help = "expected `s` and `v` lines, or minisat's result file"
        raise error("this is not a solver's answer", Span(source, 0, 0), help)
    unsolvable = verdict in ("UNSAT", "unsat") and not assignments
    return Reply(assignments, unsolvable, verdict == "OPTIMUM", cost, _is_cut(text))


def _is_cut(text: str) -> bool:
    """It ends by announcing one more solution. clasp announces only once, after its values."""
    announced = [found for found in _VERDICT.finditer(text) if found[1] == "SAT"]
    return len(announced) > 1 and not _VALUES.search(text, announced[-1].end())


def _last_verdict(text: str) -> str | None:
    if _NONE_LISTED.search(text):
        return "UNSAT"
    verdicts: list[str] = [usual or z3 for usual, z3 in _VERDICT.findall(text)]
    return verdicts[-1] if verdicts else None


def _assignments(source: Source, has_one_bit: bool) -> list[Assignment]:
    """One ends at a 0, at a line that announces the next, or where its variables start again."""
    lines = list(_VALUES.finditer(source.text))
    if all(line["values"] is None for line in lines):
        lines = list(_BARE_VALUES.finditer(source.text))
    assignments: list[Assignment] = [[]]
    for line in lines:
        if line["values"] is None:
            assignments.append([])
            continue
        words, under_way = line["values"].split(), assignments[-1]
        if not under_way and _is_bits(words, has_one_bit):
            values = [n if bit == "1" else -n for n, bit in enumerate(words[0], 1)] + [0]
        else:
            values = _literals(words, Span(source, *line.span()))
        if under_way and values and abs(values[0]) == abs(under_way[0]):
            assignments.append([])
        for value in values:
            if value:
                assignments[-1].append(value)
            else:
                assignments.append([])
    filled = [assignment for assignment in assignments if assignment]
    # Where no constraint has a variable, some solvers print a `v` line with nothing in it.
    if not filled and any(line["values"] is not None for line in lines):
        return [[]]
    return filled


def _is_bits(words: list[str], has_one_bit: bool) -> bool:
    """MaxSAT solvers may print `v 010` for `v -1 2 -3`."""
    return len(words) == 1 and not words[0].strip("01") and (len(words[0]) > 1 or has_one_bit)


def _literals(words: list[str], span: Span) -> list[int]:
    literals = []
    for word in words:
        if not (found := _LITERAL.fullmatch(word)):
            help = "a `v` line holds literals, as in `v 1 -2 0` or `v x1 -x2`"
            raise error(f"`{word[:20]}` is not a literal", span, help)
        literals.append(int(found[1] + found[2]))
    return literals
