"""Writes measured results into a spec's `expect` lines, and leaves every other byte as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from puzzlec.basics.diagnostics import error
from puzzlec.basics.files import replacing
from puzzlec.basics.words import plural
from puzzlec.expectations import Finding
from puzzlec.grammar import syntax
from puzzlec.grammar.reading import is_yaml, spec_of

Edit = tuple[int, int, str]  # a start, an end and what replaces them


def corrections(spec: syntax.Spec, findings: Sequence[Finding]) -> Iterator[Edit]:
    """A claim that cannot be mended by a number, such as `solvable`, is left to fail."""
    for expect, found in findings:
        numbers = list(re.finditer(r"(?:-\s*)?[0-9]+", expect.span.text))
        if expect.value is not None and found is not None and found != expect.value and numbers:
            start, end = (expect.span.start + place for place in numbers[-1].span())
            if noun := re.match(r"[ \t]+solutions?\b", spec.source.text[end : expect.span.end]):
                yield start, end + noun.end(), plural(found, "solution")
            else:
                yield start, end, str(found)


def addition(spec: syntax.Spec, results: dict[str, int]) -> Edit:
    """For a spec that expects nothing yet."""
    text = spec.source.text
    if is_yaml(spec.source) and text.rstrip().endswith("}") and text.lstrip().startswith("{"):
        end, pairs = len(text.rstrip()[:-1].rstrip()), (f'"{k}": {v}' for k, v in results.items())
        return end, end, f',\n  "expect": {{{", ".join(pairs)}}}'
    opening = "" if text.endswith("\n") else "\n"
    if is_yaml(spec.source):
        pairs = (f"{what}: {value}" for what, value in results.items())
        return len(text), len(text), f"{opening}expect: {{{', '.join(pairs)}}}\n"
    claims = (Finding(syntax.Expect(spec.statements[0].span, k, v), v) for k, v in results.items())  # type: ignore[arg-type]
    lines = "".join(f"expect {claim}\n" for claim in claims)
    return len(text), len(text), opening + "\n" * (not text.endswith("\n\n")) + lines


def save(spec: syntax.Spec, edits: Sequence[Edit]) -> None:
    source, text = spec.source, spec.source.text
    assert source.path
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    spec_of(replace(source, text=text))  # it must still read
    old = source.path.read_bytes()
    if re.sub(r"\r\n?", "\n", old.decode("utf-8-sig", "replace")) != source.text:
        raise error(f"{source.name} changed during the test, so it is left as it is")
    encoding = "utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8"
    with replacing(source.path) as stream:
        stream.write(text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(encoding))
