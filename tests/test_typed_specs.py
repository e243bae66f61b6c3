"""Each spec in typed/ does what its first comment line and its `expect` lines say."""

import re
from pathlib import Path

import pytest

import puzzlec
from puzzlec.expectations import findings

TYPED = Path(__file__).with_name("typed")


@pytest.mark.parametrize("name", sorted(path.name for path in TYPED.glob("*.*")))
def test_spec(name, run):
    path = TYPED / name
    first_line = path.read_text(encoding="utf-8").partition("\n")[0]
    checked = run("check", path)
    if named := re.match(r"# (Refused|Warns), naming: (.*)", first_line):
        severity = "error" if named[1] == "Refused" else "warning"
        assert re.search(f"{severity}: .*{re.escape(named[2])}", checked.stderr)
    if checked.exit_code:
        assert first_line.startswith(("# Refused", "# May be refused")), checked.stderr
        assert checked.exit_code == 2 and re.search(
            r":\d+:\d+: error: (?s:.*)help: ", checked.stderr
        )
    else:
        assert not first_line.startswith("# Refused")
        found = list(findings(puzzlec.load(path)))
        assert found and all(finding.holds for finding in found)
