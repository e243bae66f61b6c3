import os
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from puzzlec.backends.cover.native import loader
from puzzlec.cli import puzzlec

EXAMPLES = int(os.environ.get("PUZZLEC_TEST_EXAMPLES", 0))  # set it for a long, fresh run
settings.register_profile(
    "puzzlec",
    derandomize=not EXAMPLES,
    max_examples=EXAMPLES or 60,
    database=None,
    phases=[Phase.generate],  # the examples grow from seeds, which do not shrink
    report_multiple_bugs=False,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("puzzlec")


def pytest_sessionstart(session):
    loader.load()  # once, before the workers start


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder. `spec` is saved there first, as s.puzzle."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, spec=None, input=None):
        if spec is not None:
            (tmp_path / "s.puzzle").write_text(spec, encoding="utf-8")
        return CliRunner().invoke(puzzlec, list(map(str, arguments)), input, catch_exceptions=False)

    return invoke


@pytest.fixture
def program():
    """Finds an outside program. CI must have it; elsewhere the test is skipped."""

    def find(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find
