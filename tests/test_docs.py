"""The manual's examples work, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import puzzlec
from puzzlec.cli import COMMANDS
from puzzlec.expectations import findings

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


@pytest.mark.parametrize("name", PAGES)
def test_page(tmp_path, program, name):
    """A page's blocks run in order, in one folder. A spec may name its file in its first line."""
    page = PAGES[name].read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", page):
        assert (PAGES[name].parent / target).exists(), target
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if language in ("puzzle", "yaml"):
            named = re.match(r"# (\S+)\n", text)
            (path := tmp_path / (named[1] if named else f"example.{language}")).write_text(text)
            found = list(findings(puzzlec.load(path)))
            assert found and all(finding.holds for finding in found), text
        elif language in ("sh", "python"):
            for solver in re.findall(r"\b(cadical|clasp|picosat) ", text):
                program(solver)
            command = ["sh", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
            result = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert result.returncode == 0, text + result.stderr


def test_every_command_is_in_the_reference():
    reference = PAGES["commands.md"].read_text()
    assert [name for name in COMMANDS if not re.search(rf"`{name}\b", reference)] == []
