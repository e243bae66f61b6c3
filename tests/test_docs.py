"""The manual's examples work."""

import re
from pathlib import Path

import pytest

import puzzlec
from puzzlec.expectations import findings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(*languages):
    return [
        pytest.param(found[1], found[2], id=f"{page.name}:{number}")
        for page in PAGES
        for number, found in enumerate(
            re.finditer(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text()), 1
        )
        if found[1] in languages
    ]


@pytest.mark.parametrize(("language", "text"), blocks("puzzle", "yaml"))
def test_specs(tmp_path, language, text):
    (path := tmp_path / f"example.{language}").write_text(text)
    found = list(findings(puzzlec.load(path)))
    assert found and all(finding.holds for finding in found), list(map(str, found))
