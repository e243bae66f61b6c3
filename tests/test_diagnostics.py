"""Whole reports for common mistakes. Each spec in golden/ has its expected stderr beside it."""

from pathlib import Path

import pytest

from puzzlec.compiler.evaluation.elaboration import with_later_faults
from puzzlec.grammar.reading import read_spec
from puzzlec.grammar.recovery import PartlyRead

GOLDEN = Path(__file__).with_name("golden")
SPECS = sorted(path.name for path in GOLDEN.iterdir() if path.suffix in (".puzzle", ".yaml"))


def expected(name):
    return (GOLDEN / name).with_suffix(".stderr").read_text(encoding="utf-8").strip()


@pytest.mark.parametrize("name", [name for name in SPECS if not name.startswith("syntax")])
def test_check_reports(name, run, monkeypatch):
    monkeypatch.chdir(GOLDEN)
    result = run("check", name)
    assert result.stderr.strip() == expected(name)
    assert result.exit_code == (0 if name.startswith("warnings") else 2)


@pytest.mark.parametrize("name", [name for name in SPECS if name.startswith("syntax")])
def test_syntax_errors_hide_no_others(name, monkeypatch):
    monkeypatch.chdir(GOLDEN)
    with pytest.raises(PartlyRead) as caught:
        read_spec(Path(name))
    assert str(with_later_faults(caught.value)) == expected(name)
