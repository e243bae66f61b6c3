"""Reads what SAT, MaxSAT and pseudo-Boolean solvers print."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from puzzlec.grammar.diagnostics import error
from puzzlec.grammar.source import Source, Span

_VERDICT = re.compile(r"(?:s\s+)?(UNSAT|SAT|OPTIMUM|UNKNOWN|INDET)[A-Z ]*")
_VALUES = re.compile(r"(?:v\b|(?=-?[0-9]+(?:\s+-?[0-9]+)*$))(.*)")
_LITERAL = re.compile(r"(-?)x?([0-9]{1,15})")


@dataclass
class Reply:
    assignments: list[list[int]] = field(default_factory=list)  # of signed variables
    unsolvable: bool = False
    optimal: bool = False


def read_reply(source: Source, variable_count: int) -> Reply:
    reply, verdict = Reply(), None
    values: list[int] = []
    for line in re.finditer(r"(?m)^[^\S\n]*(\S(?:.*\S)?)", source.text):
        span = Span(source, *line.span(1))
        if found := _VERDICT.fullmatch(line[1]):
            verdict = found[1]
        elif found := _VALUES.fullmatch(line[1]):
            for value in _values(found[1].split(), variable_count, span):
                if value:
                    values.append(value)
                else:
                    reply.assignments.append(values)
                    values = []
        elif line[1].startswith(("c Answer", "o ")) and values:
            reply.assignments.append(values)
            values = []
    if values or (verdict in ("SAT", "OPTIMUM") and not reply.assignments and not variable_count):
        reply.assignments.append(values)
    reply.optimal = verdict == "OPTIMUM"
    reply.unsolvable = verdict == "UNSAT" and not reply.assignments
    if verdict in ("SAT", "OPTIMUM") and not reply.assignments:
        help = "run the solver so that it prints `v` lines; for minisat, pass its result file"
        raise error(f"{source.name} says there is a solution, but gives no values", None, help)
    if verdict is None and not reply.assignments and not re.search(r"(?m)^c\b", source.text):
        help = "expected `s` and `v` lines, or minisat's result file"
        raise error("this is not a solver's answer", Span(source, 0, 0), help)
    return reply


def _values(words: list[str], variable_count: int, span: Span) -> list[int]:
    is_bits = len(words) == 1 and not words[0].strip("01")
    if is_bits and (len(words[0]) > 1 or (variable_count == 1 and "o " in span.source.text)):
        return [*(n if bit == "1" else -n for n, bit in enumerate(words[0], 1)), 0]
    values = []
    for word in words:
        if not (found := _LITERAL.fullmatch(word)):
            raise error(f"`{word[:20]}` is not a literal", span)
        values.append(int(found[1] + found[2]))
    return values
