"""Proves that the rules ignore the names of an array's values, by renaming and comparing.

Rules that fail here may still ignore them; that is then merely not used to save work.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from puzzlec.compiler.constraints.all_different import AllDifferent
from puzzlec.compiler.constraints.comparison import Compare
from puzzlec.compiler.constraints.logic import Not
from puzzlec.compiler.constraints.select import Select
from puzzlec.compiler.constraints.table import Table
from puzzlec.compiler.definition import Definition
from puzzlec.compiler.symmetry.invariance import puzzle_key
from puzzlec.compiler.term_keys import TermKeys
from puzzlec.compiler.terms import Leaf, Operand, Scalar, Term, Variable


def rules_ignore_names(puzzle: Definition, array: str, values: Sequence[Scalar]) -> bool:
    """One swap and one cycle of the values generate all their renamings."""
    numbering: dict[Hashable, int] = {}

    def key_after(images: Sequence[Scalar]) -> Hashable:
        return puzzle_key(puzzle, _Renamer(numbering, array, dict(zip(values, images))))

    first, second, *rest = values
    unchanged = key_after(values)
    generators = {(second, first, *rest), (second, *rest, first)}
    return all(key_after(images) == unchanged for images in generators)


@dataclass(eq=False)
class _Original(Leaf):
    """A variable of the array, with the value that it had before the renaming."""

    name: str

    def key(self, keys: TermKeys) -> Hashable:
        return self.name


class _Renamer(TermKeys):
    """Keys for what terms mean once each variable of the array is replaced by its renamed value.

    A test of equality is restated on the original variables, with its constants renamed back. Any
    other use of a variable gets a key that only this renaming gives.
    """

    def __init__(
        self, numbering: dict[Hashable, int], array: str, images: dict[Scalar, Scalar]
    ) -> None:
        super().__init__(numbering)
        self._array = array
        self._sources = {image: value for value, image in images.items()}
        self._mark = numbering.setdefault(("renaming", *images.values()), len(numbering))
        self._originals: dict[Term, Term | None] = {}

    def variable(self, variable: Variable) -> Hashable:
        return (variable.name, self._mark) if variable.array == self._array else variable.name

    def _form(self, term: Term) -> Hashable:
        return super()._form(self._restated(term) or term)

    def _restated(self, term: Term) -> Term | None:
        match term:
            case Variable(kind="bool", array=self._array):
                return self._restated(Compare("==", term, True))
            case Not(operand=Variable(kind="bool", array=self._array) as variable):
                return self._restated(Compare("==", variable, False))
            case Compare(sign="==" | "!=") | AllDifferent():
                operands = self._all_original(term.operands)
                return None if operands is None else term.with_operands(operands)
            case Table():
                return self._restated_table(term)
        return None

    def _restated_table(self, table: Table) -> Term:
        originals = [self._original(o) if isinstance(o, Term) else None for o in table.operands]
        rows = frozenset(
            tuple(self._sources.get(v, v) if own else v for v, own in zip(row, originals))
            for row in table.rows
        )
        operands = tuple(own or operand for own, operand in zip(originals, table.operands))
        return replace(table, operands=operands, rows=rows)

    def _all_original(self, operands: Sequence[Operand]) -> list[Operand] | None:
        """None unless each is a constant, or takes its value from the array."""
        found: list[Operand] = []
        for operand in operands:
            if not isinstance(operand, Term):
                found.append(self._sources.get(operand, operand))
            elif original := self._original(operand):
                found.append(original)
            else:
                return None
        return found

    def _original(self, term: Term) -> Term | None:
        if term not in self._originals:
            original: Term | None = None
            if isinstance(term, Variable) and term.array == self._array:
                original = _Original(term.name)
            elif isinstance(term, Select):
                cases = list(term.cases.values())
                is_open = any(isinstance(case, Term) for case in cases)
                if is_open and (originals := self._all_original(cases)):
                    original = replace(term, cases=dict(zip(term.cases, originals)))
            self._originals[term] = original
        return self._originals[term]
