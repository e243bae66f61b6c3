"""Lays out YAML and JSON. Only the white space between values changes, never a value's style."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import yaml

from puzzlec.basics.source import Source, Span
from puzzlec.grammar.formatting.language import comments_between
from puzzlec.grammar.yaml.surrogates import masked

_STEP = 2
_FLOW_STARTS = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken)
_FLOW_ENDS = (yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)


def yaml_comments(source: Source) -> list[Span]:
    """YAML's own comments, without those of the language inside its strings."""
    taken = []
    token: Any
    for token in yaml.scan(masked(source.text), yaml.CBaseLoader):
        start, end = token.start_mark.index, token.end_mark.index
        if _is_block(token):  # its first line may end in a comment
            start += len(source.text[start:end].partition("\n")[0])
        taken.append((start, end))
    return comments_between(source, taken)


def yaml_layout(source: Source) -> str:
    layout = _Layout(source.text)
    for token in yaml.scan(masked(source.text), yaml.CBaseLoader):
        layout.add(token)
    return "\n".join(layout.lines).lstrip("\n")


@dataclass
class _Collection:
    old_column: int
    is_list: bool
    column: int | None = None  # known once its first entry is written
    is_unindented_list: bool = False  # the scanner marks neither the start nor the end of these


class _Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = [""]
        self.position = 0
        self.previous: Any = None
        self.starts_entry = False
        self.blocks: list[_Collection] = []
        self.flow_margins: list[int] = []

    def add(self, token: Any) -> None:
        self._track_blocks(token)
        start, end = token.start_mark.index, token.end_mark.index
        if isinstance(token, yaml.StreamEndToken):
            self._write_gap(self.text[self.position :] + "\n", 0)
            if self.lines[-2:] == ["", ""]:
                self.lines.pop()
        elif start < end:
            self._write(token, self.text[self.position : start], self.text[start:end])
            self.position, self.previous, self.starts_entry = end, token, False
            if _is_block(token):  # the blank lines after it are part of the next gap
                self.position = start + len(_without_blank_end(self.text[start:end]))

    def _track_blocks(self, token: Any) -> None:
        column = token.start_mark.column
        if self.flow_margins:
            return
        ends_list = isinstance(token, yaml.KeyToken | yaml.BlockEndToken)
        if ends_list and self.blocks and self.blocks[-1].is_unindented_list:
            self.blocks.pop()
        if isinstance(token, yaml.BlockMappingStartToken | yaml.BlockSequenceStartToken):
            self.blocks.append(_Collection(column, isinstance(token, yaml.BlockSequenceStartToken)))
        elif isinstance(token, yaml.BlockEndToken):
            self.blocks.pop()
        elif isinstance(token, yaml.KeyToken | yaml.BlockEntryToken):
            self.starts_entry = True
            if isinstance(token, yaml.BlockEntryToken) and not self.blocks[-1].is_list:
                self.blocks.append(_Collection(column, True, is_unindented_list=True))

    def _write(self, token: Any, gap: str, written: str) -> None:
        if "\n" in gap or not self.previous:
            margin = self._margin(token)
            self._write_gap(gap, margin)
            self.lines[-1] = " " * margin
        elif not _touch(self.previous, token):
            self.lines[-1] += " "
        if self.blocks and self.blocks[-1].column is None:
            self.blocks[-1].column = len(self.lines[-1])
        if isinstance(token, _FLOW_STARTS):
            self.flow_margins.append(_indentation(self.lines[-1].replace("- ", "  ")))
        elif isinstance(token, _FLOW_ENDS):
            self.flow_margins.pop()
        first, *rest = (_without_blank_end(written) if _is_block(token) else written).split("\n")
        self.lines[-1] += first.rstrip() if _is_block(token) else first
        shift = self._shift(token, first, rest) if rest else 0
        self.lines += [_shifted(line, shift) for line in rest]

    def _margin(self, token: Any) -> int:
        if self.flow_margins:
            return self.flow_margins[-1] + (0 if isinstance(token, _FLOW_ENDS) else _STEP)
        placed = [block.column for block in self.blocks if block.column is not None]
        if not placed:
            return 0
        is_sibling = self.starts_entry and len(placed) == len(self.blocks)
        return placed[-1] + (0 if is_sibling else _STEP)

    def _shift(self, token: Any, first: str, rest: list[str]) -> int:
        """How far the later lines of a scalar move. They move as one, which keeps a picture."""
        if not self.blocks:
            return 0
        parent = self.blocks[-1]
        column = parent.column or 0
        if _is_block(token) and not re.match(r"[|>][+-]?[0-9]", first):
            return column + _STEP - _indentation(next(filter(str.strip, rest), ""))
        return column - parent.old_column

    def _write_gap(self, gap: str, margin: int) -> None:
        """Ends the line, copies the comments before the next token, and starts its line."""
        *lines, _ = gap.split("\n")
        if self.previous and (comment := lines.pop(0).strip()):
            self.lines[-1] += f"  {comment}"
        for line in lines:
            if line.startswith("#"):  # at the margin it may be a divider, or a disabled key
                self.lines.append(line.rstrip())
            elif line.strip():
                self.lines.append(" " * margin + line.strip())
            elif self.lines[-1]:
                self.lines.append("")
        self.lines.append("")


def _is_block(token: Any) -> bool:
    return isinstance(token, yaml.ScalarToken) and token.style in ("|", ">")


def _touch(left: Any, right: Any) -> bool:
    if isinstance(right, yaml.ValueToken):
        return not isinstance(left, yaml.AliasToken | yaml.AnchorToken)
    return isinstance(left, _FLOW_STARTS) or isinstance(right, (yaml.FlowEntryToken, *_FLOW_ENDS))


def _without_blank_end(block: str) -> str:
    kept = len(block.rstrip())
    return block[:kept] + block[kept:].partition("\n")[0]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _shifted(line: str, shift: int) -> str:
    return line and " " * max(0, _indentation(line) + shift) + line.lstrip(" ")
