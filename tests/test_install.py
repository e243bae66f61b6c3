"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]


def test_a_built_wheel_solves_a_bundled_spec(tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests")
    shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=ignored)
    subprocess.run([*PIP, "--target", tmp_path / "site", tmp_path / "source"], check=True)
    shutil.rmtree(tmp_path / "source")
    installed = {
        path.relative_to(tmp_path / "site/puzzlec")
        for path in (tmp_path / "site/puzzlec").rglob("*")
    }
    for folder, home in [
        ("puzzlec", ""),
        *((name, name) for name in ("backends", "compiler", "grammar", "specs")),
    ]:
        files = [p for p in (ROOT / folder).rglob("*.*") if "__pycache__" not in p.parts]
        assert {Path(home) / path.relative_to(ROOT / folder) for path in files} <= installed
    script = "import puzzlec.cli as cli; print(cli.__file__); cli.main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "solve", "fleet"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.startswith(str(tmp_path / "site")) and ". 4 . 3 3 3" in result.stdout


def test_the_manuals_back_end_installs_through_the_entry_point(tmp_path):
    section = (ROOT / "docs/architecture.md").read_text().partition("## Adding a back end")[2]
    (source := tmp_path / "source").mkdir()
    for name, language in (("brute.py", "python"), ("pyproject.toml", "toml")):
        (source / name).write_text(section.partition(f"```{language}\n")[2].partition("```")[0])
    subprocess.run([*PIP, "--target", tmp_path / "site", source], check=True)
    (spec := tmp_path / "s.puzzle").write_text("region 2x4\npiece D = 1x2 copies any")

    def command(*arguments, site="site"):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / site)}
        full = [sys.executable, "-m", "puzzlec", *arguments, spec, "--backend", "brute", "--json"]
        return subprocess.run(full, env=environment, capture_output=True, text=True)

    assert '"total": 5, "distinct": 4' in command("count", "--distinct").stdout
    assert command("solve", "--all").stdout.count('"pieces"') == 5
    assert "there is no back end `brute`" in command("count", site="elsewhere").stderr
