"""Runs a spec's statements, one kind at a time, and gathers every error."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple

from puzzlec.basics import limits
from puzzlec.basics.collector import collector_paused
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError, error, suggestion
from puzzlec.basics.faults import MOST_FAULTS, Faults
from puzzlec.basics.source import Span
from puzzlec.compiler.constraints.over_pieces import for_every
from puzzlec.compiler.definition import GIVEN, Definition, Objective, Rule
from puzzlec.compiler.evaluation.cell_indices import gather_cell_indices
from puzzlec.compiler.evaluation.declarations import Declarations
from puzzlec.compiler.evaluation.evaluator import Evaluator
from puzzlec.compiler.evaluation.expansion import Expander, Occurrence
from puzzlec.compiler.evaluation.program import AllowedPaths, Program, is_param
from puzzlec.compiler.evaluation.scopes import Scope, located
from puzzlec.compiler.evaluation.values import ALWAYS, Fault, Value, as_quantity, as_rule, written
from puzzlec.compiler.evaluation.world import HasLayers, World
from puzzlec.compiler.space.grids import DEFAULT_GRID, DEFAULT_SOLID_GRID, GRIDS
from puzzlec.compiler.space.shapes import Shape
from puzzlec.compiler.space.space import Space
from puzzlec.grammar import syntax
from puzzlec.grammar.formatting.printer import expression_text
from puzzlec.grammar.language.recovery import ANY_NAME, ANYTHING, GRID, PIECES, REGION, PartlyRead
from puzzlec.grammar.reading import spec_from_text

SETTINGS = {
    "grid": tuple(GRIDS),
    "cover": ("exact", "partial"),
    "crossings": ("forbidden", "allowed"),
    "symmetries": ("all", "rotations", "none"),
}

_DECLARATIONS = frozenset({syntax.Region, syntax.Piece, syntax.PieceSet, syntax.Variable})
Handlers = Mapping[type[syntax.Statement], Callable[[Any, Scope], None]]


class Elaborated(NamedTuple):
    definition: Definition
    read_rules: Callable[[str], Sequence[Rule]]  # from more text, which may use the spec's names


def elaborate(
    spec: syntax.Spec, overrides: Mapping[str, syntax.Expression], allow_read: AllowedPaths = ()
) -> Elaborated:
    return _elaborated(spec, Program.of(spec, overrides, allow_read))


def with_later_faults(partly: PartlyRead, allow_read: AllowedPaths = ()) -> PuzzleError:
    """A spec's syntax errors, together with the errors in the statements that did parse."""
    program = Program.of(partly.spec, {}, allow_read)
    program.faults += partly.diagnostics
    program.lost |= partly.lost
    try:
        _elaborated(partly.spec, program)
    except PuzzleError as every:
        return every
    return partly


@collector_paused()
def _elaborated(spec: syntax.Spec, program: Program) -> Elaborated:
    lost = set(program.lost)
    word = None
    for statement in program.statements:
        match statement:
            case syntax.Setting(keyword="grid") if word is None:
                word = statement.value.name
                lost |= set() if word in GRIDS else {GRID}
            case syntax.Rule(condition=syntax.Call(function=macro)) if macro.name in lost:
                lost |= ANYTHING
    is_guess = word is None and GRID not in lost
    try:
        world = World(GRIDS.get(word or "", DEFAULT_GRID), is_guess, failed=set(lost))
        return _Elaboration(spec, program, world).run()
    except HasLayers:
        return _Elaboration(spec, program, World(DEFAULT_SOLID_GRID, failed=lost)).run()


def _setting(node: syntax.Setting) -> str:
    word, choices = node.value.name, SETTINGS[node.keyword]
    if word not in choices:
        help = suggestion(word, choices) or f"it can be: {', '.join(choices)}"
        raise error(f"`{node.keyword}` cannot be `{word}`", node.value.span, help)
    return word


class _Elaboration:
    def __init__(self, spec: syntax.Spec, program: Program, world: World) -> None:
        self.spec, self.program, self.world = spec, program, world
        self.evaluator = Evaluator(program, world)
        self.expander = Expander(self.evaluator)
        self.faults = list(program.faults)
        self.stated: dict[str, Span] = {}
        self.settings = {keyword: choices[0] for keyword, choices in SETTINGS.items()}
        self.title: str | None = None
        self.rules: list[Rule] = []
        self.objective: Objective | None = None
        self.expectations: list[syntax.Expect] = []
        self._declares = False  # the statement under way sets a puzzle up
        self._lock = Lock()

    def run(self) -> Elaborated:
        world, declarations = self.world, Declarations(self.evaluator)
        self._pass({syntax.Setting: self._set, syntax.Region: self._region})
        world.grid_is_guess = False
        self._pass({syntax.Piece: declarations.piece, syntax.PieceSet: declarations.piece_set})
        self._attempt(declarations.add_generated_sets, Span(self.spec.source, 0, 0))
        self._pass({syntax.Variable: declarations.variable})
        if world.region:
            world.warnings += gather_cell_indices(world.variables, world.region, declarations.spans)
        self.evaluator.all_is_declared = True
        misplaced = dict.fromkeys([syntax.Import, syntax.Macro, syntax.Constant], _misplaced)
        others: Handlers = {
            syntax.Title: self._title,
            syntax.Expect: self._expect,
            syntax.Objective: self._objective,
            syntax.Interchangeable: declarations.interchangeable,
        }
        self._pass({**others, **misplaced}, with_rules=True)
        params = self._params()
        self._check_whole()
        self._raise_faults()
        definition = Definition(
            title=self.title,
            params=params,
            space=world.region,
            pieces=tuple(world.pieces.values()),
            partial=self.settings["cover"] == "partial",
            crossings=self.settings["crossings"] == "allowed",
            symmetries=self.settings["symmetries"],
            variables=tuple(world.variables),
            interchangeable=tuple(sorted(declarations.interchangeables)),
            rules=tuple(self.rules),
            objective=self.objective,
            expectations=tuple(self.expectations),
            warnings=tuple(dict.fromkeys(world.warnings)),
            sources=tuple(self.program.sources),
            marks=tuple(own for text, own in world.marks.items() if text not in world.rooms),
            rooms=tuple(world.rooms.values()),
            spans=declarations.spans
            | ({"region": self.stated["the region"]} if world.region else {}),
        )
        return Elaborated(definition, self._more_rules)

    def _raise_faults(self) -> None:
        faults = Faults()
        faults.add(*self.faults)
        faults.raise_any()

    def _more_rules(self, text: str) -> list[Rule]:
        statements = spec_from_text(text, GIVEN).statements
        with self._lock:
            self.rules, self.faults, self.world.steps = [], [], 0
            self.expander = Expander(self.evaluator)  # it knows statements by their addresses
            self.evaluator.forget_syntax()
            others = set(syntax.Statement.__subclasses__()) - {
                syntax.Rule,
                syntax.For,
                syntax.Block,
            }
            self._pass(dict.fromkeys(others, _not_a_rule), with_rules=True, statements=statements)
            self._raise_faults()
            return self.rules

    def _attempt(self, work: Callable[[], object], span: Span) -> bool:
        if self.world.steps > self.world.step_limit or len(self.faults) > 10 * MOST_FAULTS:
            return False
        try:
            work()
        except (Fault, PuzzleError) as fault:
            self.faults += located(fault, span).diagnostics
        except RecursionError:
            help = f"the limit on macro calls also bounds this: {limits.MACRO_DEPTH.how_to_raise}"
            self.faults.append(Diagnostic("macros and constants nest too deeply here", span, help))
        else:
            return True
        return False

    def _pass(
        self,
        handlers: Handlers,
        with_rules: bool = False,
        statements: Sequence[syntax.Statement] | None = None,
    ) -> None:
        wanted = frozenset([*handlers, syntax.Rule] if with_rules else handlers)

        def run_all() -> None:
            faulty: set[int] = set()  # a rule in a loop is reported once, and its block goes on
            for here in self.expander.occurrences(statement, wanted):
                if faulty and id(here.statement) in faulty:
                    continue
                try:
                    self._run(here, handlers)
                except (Fault, PuzzleError) as fault:
                    placed = located(fault, here.statement.span)
                    if here.library_call:
                        placed = self.evaluator.outside_libraries(placed, here.library_call)
                    is_spent = self.world.steps > self.world.step_limit
                    if not with_rules or here.library_call or is_spent:
                        raise placed from None
                    self.faults += placed.diagnostics
                    faulty.add(id(here.statement))

        for statement in self.program.statements if statements is None else statements:
            self._declares = not _DECLARATIONS.isdisjoint(self.expander.kinds(statement))
            if not self._attempt(run_all, statement.span) and not with_rules:
                self.world.failed |= self._provided_by(statement)

    def _provided_by(self, statement: syntax.Statement) -> set[str]:
        if isinstance(statement, syntax.Piece):
            return {statement.name.name, f"{statement.name.name}'"}
        if isinstance(statement, syntax.Variable):
            return {statement.name.name}
        if isinstance(statement, syntax.PieceSet):
            return {PIECES}
        kinds = self.expander.kinds(statement)
        declares = kinds & {syntax.Piece, syntax.PieceSet, syntax.Variable}
        return ({REGION} if syntax.Region in kinds else set()) | (
            {PIECES, ANY_NAME} if declares else set()
        )

    def _run(self, here: Occurrence, handlers: Handlers) -> None:
        statement = here.statement
        if isinstance(statement, syntax.Rule):
            self._rule(statement, here)
        elif here.guard is ALWAYS:
            handlers[type(statement)](statement, here.scope)
            if isinstance(statement, syntax.Region) and here.library_call:
                self.stated["the region"] = here.library_call.span  # warnings point at it
        else:
            raise Fault("only a rule can stand in a loop that depends on the solution")

    def _once(self, what: str, node: syntax.Statement) -> None:
        if what in self.stated:
            raise Fault(f"{what} is given twice", f"it is first given at {self.stated[what]}")
        self.stated[what] = node.span

    def _set(self, node: syntax.Setting, scope: Scope) -> None:
        self._once(f"`{node.keyword}`", node)
        self.settings[node.keyword] = _setting(node)
        self.world.need_grid()
        if node.keyword == "grid" and node.value.name != self.world.grid.name:
            _misplaced(node, scope)
        if node.keyword == "crossings" and not self.world.grid.can_cross:
            raise Fault("only sticks can cross", "add `grid sticks`")

    def _region(self, node: syntax.Region, scope: Scope) -> None:
        self._once("the region", node)
        shape = self.evaluator.read(node.shape, scope, self.world.shape)
        if not shape.cells:
            raise error("this region has no cells", node.shape.span)
        self.world.region = Space(self.world.grid, shape)

    def _title(self, node: syntax.Title, scope: Scope) -> None:
        self._once("the title", node)
        self.title = node.text

    def _expect(self, node: syntax.Expect, scope: Scope) -> None:
        self._once(f"`expect {node.what}`", node)
        self.expectations.append(node)

    def _objective(self, node: syntax.Objective, scope: Scope) -> None:
        self._once("the objective", node)
        value = self.evaluator.read(node.value, scope, as_quantity)
        self.objective = Objective(value, node.sense == "maximize", node.span)

    def _rule(self, node: syntax.Rule, here: Occurrence) -> None:
        condition = self.evaluator.read(node.condition, here.scope, as_rule)
        span = (here.library_call or node).span
        is_of_genre = bool(here.library_call) and self._declares
        self.rules.append(Rule(for_every(here.guard, condition), span, here, is_of_genre))

    def _params(self) -> dict[str, str]:
        """Also evaluates the constants that nothing used, for their errors."""
        params: dict[str, str] = {}

        def evaluate() -> None:
            value = self.evaluator.defined(definition)
            if isinstance(definition, syntax.Constant) and is_param(definition):
                params[name] = _param_text(value, definition.value)

        for name, definition in self.program.definitions.items():  # noqa: B007
            self._attempt(evaluate, definition.span)
        return params

    def _check_whole(self) -> None:
        world = self.world
        if self.faults:
            return
        if not world.pieces and not world.variables:
            help = "add `pieces pentominoes`, `piece D = 1x2` or `var x in 1..9`, say"
            start = Span(self.spec.source, 0, 0)
            self.faults.append(Diagnostic("this spec has no pieces and no variables", start, help))
        elif world.pieces and world.region is None:
            span, help = next(iter(world.pieces.values())).span, "add one, as in `region 6x10`"
            self.faults.append(Diagnostic("pieces need a region", span, help))
        if "`expect optimum`" in self.stated and not self.objective:
            span, help = self.stated["`expect optimum`"], "add `minimize` or `maximize`"
            self.faults.append(Diagnostic("there is no objective to have an optimum", span, help))


def _param_text(value: Value, expression: syntax.Expression) -> str:
    """Its value if that can be written out, and otherwise the expression that gave it."""
    return written(value) if _is_plain_data(value) else expression_text(expression)


def _is_plain_data(value: Value) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain_data, value))
    return isinstance(value, int | str | range | Shape)


def _misplaced(node: syntax.Statement, scope: Scope) -> None:
    raise Fault("this statement cannot stand inside `for`, `if` or `def`")


def _not_a_rule(node: syntax.Statement, scope: Scope) -> None:
    raise Fault("only rules can be given", "put this in the spec, with a `param` if it varies")
