"""Solves exported files as another program would: from their text alone."""

import re
from collections import defaultdict
from itertools import dropwhile, takewhile

from pysat.formula import CNF
from pysat.solvers import Minicard, Minisat22


def strict_cnf(text):
    """The clauses and the shown variables, after checking the format's rules."""
    lines = text.split("\n")
    assert lines.pop() == ""
    comments = list(takewhile(lambda line: line.startswith("c "), lines))
    header, *body = [line.split() for line in lines[len(comments) :]]
    # Sat4j takes no comment below the header, and CryptoMiniSat only one `c p show`.
    *ours, kind, show = comments
    assert all(line.startswith("c puzzlec ") for line in ours)
    assert kind == "c t pmc" and re.fullmatch(r"c p show( [1-9][0-9]*)+ 0", show)
    assert header[:2] == ["p", "cnf"] and int(header[3]) == len(body)
    clauses = CNF(from_string=text).clauses
    for clause, words in zip(clauses, body, strict=True):
        assert words[-1] == "0" and 0 < len({abs(x) for x in clause}) == len(clause)
        assert max(map(abs, clause)) <= int(header[2])
    return clauses, [int(x) for x in show.split()[3:-1]]


def cnf_answers(text):
    """One answer in competition form for each projected model."""
    clauses, shown = strict_cnf(text)
    with Minisat22(bootstrap_with=[*clauses, [max(shown), -max(shown)]]) as solver:
        while solver.solve():
            model = solver.get_model()
            yield f"s SATISFIABLE\nv {' '.join(map(str, model))} 0\n"
            solver.add_clause([-model[variable - 1] for variable in shown])


def strict_dlx(text):
    """The primary items' bounds and the options' words, after checking Knuth's rules."""
    lines = list(dropwhile(lambda line: line.startswith("|"), text.split("\n")))
    assert lines.pop() == ""
    header, *options = [line.split() for line in lines]
    bar = header.index("|") if "|" in header else len(header)
    bounds = {}
    for word in header[:bar]:
        prefix, _, name = word.rpartition("|")
        low, _, high = (prefix or "1").rpartition(":")
        bounds[name] = int(low or high), int(high)
    names = {*bounds, *header[bar + 1 :]}
    assert len(names) == len(header) - ("|" in header)
    assert all(re.fullmatch(r"\w{1,8}", name, re.ASCII) for name in names)
    assert len(set(map(frozenset, options))) == len(options)
    for words in options:
        entries = dict(word.partition(":")[::2] for word in words if not word.startswith("|"))
        assert len(entries) >= len(words) - words[-1].startswith("|")
        assert entries.keys() <= names and entries.keys() & bounds.keys()
        assert all(len(colour) <= (name not in bounds) for name, colour in entries.items())
    return bounds, options


def dlx_covers(text):
    """By SAT, because dancing links can take for ever to guess a file's helper options."""
    bounds, options = strict_dlx(text)
    users, claims = defaultdict(list), defaultdict(list)
    for number, words in enumerate(options, 1):
        for word in words:
            users[word].append(number)
    with Minicard() as solver:
        for flag, (word, numbers) in enumerate(list(users.items()), len(options) + 1):
            name, _, colour = word.partition(":")
            claims[name] += [flag] if colour else numbers
            solver.append_formula([[-number, flag] for number in numbers if colour])
        for name, literals in claims.items():
            if not name.startswith("|"):
                solver.add_atmost(literals, bounds.get(name, (0, 1))[1])
        for name, (low, _) in bounds.items():
            if len(claims[name]) < low:
                return
            solver.add_atmost([-x for x in claims[name]], len(claims[name]) - low)
        while solver.solve():
            model = solver.get_model()[: len(options)]
            yield [options[x - 1] for x in model if x > 0]
            solver.add_clause([-x for x in model])


def dlx_listing(text):
    covers = list(dlx_covers(text))
    lines = [
        f"{n}:\n" + "".join(f" {' '.join(o)} (1 of 1)\n" for o in c)
        for n, c in enumerate(covers, 1)
    ]
    return "".join(lines) + f"Altogether {len(covers)} solutions\n"


def exported_solutions(puzzle, target, **options):
    export = puzzle.compile(target, **options)
    answer = dlx_listing(str(export)) if target == "dlx" else "".join(cnf_answers(str(export)))
    decoded = export.decode(answer or "s UNSATISFIABLE\n")
    assert decoded.refusal is None
    return decoded.solutions
