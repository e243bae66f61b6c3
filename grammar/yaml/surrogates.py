"""JSON writes an emoji as two escapes, `\\ud83e\\udde9`, and libyaml refuses each of them.

So libyaml reads a text of the same length without them, which keeps every place true.
"""

from __future__ import annotations

import json
import re

import yaml

PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_ESCAPE = re.compile(rf"({PAIR})|\\.")


def masked(text: str) -> str:
    """Only between double quotes is a backslash an escape."""
    if not re.search(PAIR, text):
        return text
    blanked = _ESCAPE.sub(lambda escape: "_" * len(escape[0]) if escape[1] else escape[0], text)
    characters = list(text)
    for token in yaml.scan(blanked, yaml.CBaseLoader):
        if isinstance(token, yaml.ScalarToken) and token.style == '"':
            assert token.start_mark and token.end_mark
            place = slice(token.start_mark.index, token.end_mark.index)
            characters[place] = blanked[place]
    return "".join(characters)


def restore(node: yaml.Node, text: str) -> None:
    """Gives the strings under a node the characters that were masked."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            restore(item, text)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            restore(key, text)
            restore(value, text)
    elif isinstance(node, yaml.ScalarNode) and node.style == '"':
        written = text[node.start_mark.index : node.end_mark.index]
        if re.search(PAIR, written):
            node.value = yaml.load(_ESCAPE.sub(_joined, written), yaml.CBaseLoader)


def _joined(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[0]
    character = json.loads(f'"{escape[1]}"')
    return f"\\U{ord(character):08x}"
