"""Whole reports for common mistakes. Each spec in golden/ has its expected stderr beside it."""

from pathlib import Path

import pytest

GOLDEN = Path(__file__).with_name("golden")
SPECS = sorted(path.name for path in GOLDEN.iterdir() if path.suffix in (".puzzle", ".yaml"))


def expected(name):
    return (GOLDEN / name).with_suffix(".stderr").read_text(encoding="utf-8").strip()


@pytest.mark.parametrize("name", SPECS)
def test_check_reports(name, run, monkeypatch):
    monkeypatch.chdir(GOLDEN)
    result = run("check", name)
    assert result.stderr.strip() == expected(name)
    assert result.exit_code == (0 if name.startswith("warnings") else 2)
