"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_built_wheel_solves_a_bundled_spec(tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests")
    shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path / "site", tmp_path / "source"], check=True)
    shutil.rmtree(tmp_path / "source")
    installed = {
        path.relative_to(tmp_path / "site/puzzlec")
        for path in (tmp_path / "site/puzzlec").rglob("*")
    }
    for folder, home in [
        ("app", ""),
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
