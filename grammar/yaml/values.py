"""YAML nodes to expressions, names and statements."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import yaml

from puzzlec.basics.diagnostics import PuzzleError, error
from puzzlec.basics.faults import Faults
from puzzlec.basics.source import Source, Span
from puzzlec.grammar import syntax
from puzzlec.grammar.language import keywords
from puzzlec.grammar.language.parser import expression_from, piece_set_from, statements_from
from puzzlec.grammar.language.syntax_errors import keyword_as_name
from puzzlec.grammar.yaml.document import (
    QUOTE_FIX,
    cut_at_comma,
    is_cut_at_comma,
    is_plain,
    span_of,
)
from puzzlec.grammar.yaml.pictures import is_picture, picture_from_rows, picture_from_scalar
from puzzlec.grammar.yaml.strings import code_of, refuse_swallowed_item

_ENDS_IN_LIST = re.compile(r"\b(?:except|near|adjacent)(?: only)?(?: to)? \S+$")
_STARTS_WITH_NAME = re.compile(r"[\w']+(?:$| (?:copies|free|one-sided|fixed|with|suffix)\b)")


@dataclass(frozen=True)
class ValueReader:
    source: Source

    def span(self, node: yaml.Node) -> Span:
        return span_of(node, self.source)

    def expression(self, node: yaml.Node) -> syntax.Expression:
        return expression_from(*code_of(node, self.source))

    def piece_set(self, node: yaml.Node) -> syntax.PieceSet:
        refuse_swallowed_item(node, self.source)
        return piece_set_from(*code_of(node, self.source))

    def value(self, node: yaml.Node) -> syntax.Expression:
        """An expression, a picture, or a list of values."""
        if isinstance(node, yaml.ScalarNode):
            if is_picture(node):
                return picture_from_scalar(node, self.source)
            return self.expression(node)
        if not isinstance(node, yaml.SequenceNode):
            raise error("expected a value, not a mapping", self.span(node), QUOTE_FIX)
        if node.flow_style and any(map(is_cut_at_comma, node.value)):
            # YAML cut `[(1, 2), (3, 4)]` into four, but as written it is a list in the language.
            written = yaml.ScalarNode("", "", node.start_mark, node.end_mark)
            written.value = re.sub(r"^&[\w-]+\s*", "", self.span(node).text)
            return self.expression(written)
        self._refuse_swallowed_items(node)
        return syntax.List(self.span(node), tuple(map(self.value, node.value)))

    def shape(self, node: yaml.Node) -> syntax.Expression:
        """As a value, except that a list holds cells or the rows of a picture."""
        if not isinstance(node, yaml.SequenceNode):
            return self.value(node)
        if node.value and _is_row(node.value[0]):
            return picture_from_rows(node, self.source)
        cells = self.value(node)
        if not isinstance(cells, syntax.List):
            return cells
        return replace(cells, items=tuple(map(_as_cell, cells.items)))

    def domain(self, node: yaml.Node) -> syntax.Expression:
        """As a value, except that `["red", "green"]` holds strings, as it does in the language."""
        if not isinstance(node, yaml.SequenceNode) or any(map(is_cut_at_comma, node.value)):
            return self.value(node)
        self._refuse_swallowed_items(node)
        return syntax.List(self.span(node), tuple(map(self._domain_item, node.value)))

    def items(self, node: yaml.Node) -> list[yaml.Node]:
        """A list's items, or the one item written in its place."""
        if not isinstance(node, yaml.SequenceNode):
            return [node]
        if node.flow_style:
            for item, following in pairwise(node.value):
                if is_cut_at_comma(item) or _is_cut_list(item, following):
                    raise cut_at_comma(item, self.source)
        return list(node.value)

    def name(self, node: yaml.Node) -> syntax.Name:
        name = self._declared(node)
        if not isinstance(name, syntax.Name):
            raise error("expected a name", name.span, "use letters, digits and `_`")
        return name

    def indexed_name(self, node: yaml.Node) -> tuple[syntax.Name, tuple[syntax.Expression, ...]]:
        match self._declared(node):
            case syntax.Name() as name:
                return name, ()
            case syntax.Index(target=syntax.Name() as name, indices=indices):
                return name, indices
        raise error("expected a name", self.span(node), "for example: `x` or `x[1..9]`")

    def signature(self, node: yaml.Node) -> tuple[syntax.Name, tuple[syntax.Name, ...]]:
        call = self._declared(node)
        if isinstance(call, syntax.Call):
            names = tuple(item for item in call.arguments if isinstance(item, syntax.Name))
            if len(names) == len(call.arguments):
                return call.function, names
        raise error("expected a name and its parameters", call.span, "for example: `double(n)`")

    def statements(self, node: yaml.Node) -> tuple[syntax.Statement, ...]:
        if isinstance(node, yaml.ScalarNode):
            refuse_swallowed_item(node, self.source)
            found = statements_from(*code_of(node, self.source))
            if not found:
                raise error("expected a statement, but there is nothing here", self.span(node))
            return found
        statements: list[syntax.Statement] = []
        faults = Faults()
        if isinstance(node, yaml.MappingNode):
            for head, body in node.value:
                with faults.gathering():
                    statements.append(self._loop(head, body))
        else:
            for item in self.items(node):
                with faults.gathering():
                    if isinstance(item, yaml.SequenceNode):
                        raise error("expected a statement, not a list", self.span(item), QUOTE_FIX)
                    statements += self.statements(item)
        faults.raise_any()
        return tuple(statements)

    def body(self, node: yaml.Node) -> syntax.Statement:
        statements = self.statements(node)
        if len(statements) == 1 and not isinstance(node, yaml.SequenceNode):
            return statements[0]
        return syntax.Block(self.span(node), statements)

    def _refuse_swallowed_items(self, node: yaml.SequenceNode) -> None:
        for item in filter(is_plain, node.value):
            refuse_swallowed_item(item, self.source)

    def _domain_item(self, node: yaml.Node) -> syntax.Expression:
        is_quoted = isinstance(node, yaml.ScalarNode) and not is_plain(node)
        if is_quoted and not node.value.startswith(("(", '"')):
            return syntax.Text(self.span(node), node.value)
        return _as_cell(self.value(node))

    def _loop(self, head: yaml.Node, body: yaml.Node) -> syntax.Statement:
        """`for x in y: rule`, which YAML takes for a key and its value."""
        if not re.match(r"(for|if|def)\b", head.value):
            fix = f"if it belongs to the statement, {QUOTE_FIX}"
            raise error("YAML takes this for a key, because of the `:`", self.span(head), fix)
        text, locate = code_of(head, self.source)
        end = self.span(head).end

        def locate_in_head(first: int, last: int) -> Span:
            return locate(first, last) if first < len(text) else Span(self.source, end, end + 1)

        outlines = statements_from(text + ": {}", locate_in_head)
        if len(outlines) != 1 or _innermost(outlines[0]).span.start != end:
            raise error("expected `for ... in ...` before the `:`", self.span(head))
        return _with_body(outlines[0], self.body(body))

    def _declared(self, node: yaml.Node) -> syntax.Expression:
        text, locate = code_of(node, self.source)
        for word in re.finditer(r"[\w']+", text.partition("[")[0]):
            if word[0] in keywords.RESERVED:
                raise PuzzleError(keyword_as_name(word[0], locate(*word.span())))
        return expression_from(text, locate)


def _is_row(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.value.startswith("(")


def _as_cell(item: syntax.Expression) -> syntax.Expression:
    return syntax.Tuple(item.span, item.items) if isinstance(item, syntax.List) else item


def _is_cut_list(item: yaml.Node, following: yaml.Node) -> bool:
    """`[pentominoes except V, W]` would otherwise add W, rather than leave it out."""
    return (
        is_plain(item)
        and is_plain(following)
        and bool(_ENDS_IN_LIST.search(item.value) and _STARTS_WITH_NAME.match(following.value))
    )


def _innermost(statement: syntax.Statement) -> syntax.Statement:
    while isinstance(statement, syntax.For | syntax.If | syntax.Macro):
        statement = statement.body
    return statement


def _with_body(outline: syntax.Statement, body: syntax.Statement) -> syntax.Statement:
    if not isinstance(outline, syntax.For | syntax.If | syntax.Macro):
        return body
    span = replace(outline.span, end=max(outline.span.end, body.span.end))
    return replace(outline, span=span, body=_with_body(outline.body, body))
