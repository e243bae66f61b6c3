"""`interchangeable`."""

from __future__ import annotations

from puzzlec.basics.diagnostics import error, suggestion, warning
from puzzlec.basics.source import Span
from puzzlec.compiler.evaluation.world import World
from puzzlec.compiler.facts import LARGEST_DIRECT_DOMAIN
from puzzlec.compiler.variable_motions import VariableMotions


def check_interchangeable(world: World, name: str, span: Span) -> None:
    """Raises unless this is an array whose values can be renamed."""
    variables = [variable for variable in world.variables if variable.array == name]
    if not variables:
        arrays = dict.fromkeys(variable.array for variable in world.variables)
        help = suggestion(name, arrays) or "name an array that `var` declares"
        raise error(f"`{name}` is not an array of variables", span, help)
    first = variables[0]
    if first.is_hidden:
        help = "hidden values never tell solutions apart; drop this statement, or `hidden`"
        raise error(f"`{name}` is hidden, so it cannot be interchangeable", span, help)
    if any(len(variable.domain) > LARGEST_DIRECT_DOMAIN for variable in variables):
        message = f"`{name}` has more than {LARGEST_DIRECT_DOMAIN} values, too many to interchange"
        raise error(message, span, "it needs no more values than it has variables")
    values = set(first.domain)
    for other in variables:
        if other.kind != first.kind or set(other.domain) != values:
            message = f"{first.name} and {other.name} have different domains"
            help = "declare the whole array with one domain, and narrow it with rules"
            raise error(f"`{name}` cannot be interchangeable: {message}", span, help)
    if world.region and (role := VariableMotions(world.region, variables).value_role(first)):
        message = f"`{name}` cannot be interchangeable: its values are {role}, which motions move"
        raise error(message, span, "use numbers or strings as labels")
    if len(values) == 1:
        world.warnings.append(warning(f"`{name}` has one value, so this has no effect", span))
