import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Each test has its own cache, and an empty mirror keeps it away from the data sites."""
    monkeypatch.setenv("ARPM_BENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(tmp_path_factory.mktemp("mirror")))


@pytest.fixture(scope="session")
def outside():
    """Reference files that may not be redistributed. Tests that need them skip without them."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared folder")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's folder."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "arpm_bench", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run
