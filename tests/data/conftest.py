from types import SimpleNamespace

import pytest

from arpm_bench.data.loading import load
from arpm_bench.data.remote import http_download
from arpm_bench.data.source import Source
from tests.data import loopback


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and load it."""

    def save_and_load(content, file="mine.csv", **options):
        path = tmp_path / file
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(Source(path=path, **options))

    return save_and_load


@pytest.fixture(scope="session")
def mirror(outside):
    return outside / "datasets" / "mirror"


@pytest.fixture
def nowhere(monkeypatch):
    """A dead address. It is also the https proxy, so that no mistake in a test can reach a real site."""
    monkeypatch.setattr(http_download, "_dead_hosts", {})
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    with loopback.refusing() as address:
        monkeypatch.setenv("https_proxy", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield address


@pytest.fixture
def server(tmp_path_factory, nowhere):
    with loopback.serving(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture
def point_client_at(tmp_path, monkeypatch):
    """Send the openml client to an address, and use no mirror."""

    def configure(address):
        for folder in (tmp_path / "openml", tmp_path / ".openml"):
            folder.mkdir()
            (folder / "config").write_text(f"server = {address}/api/v1/xml\n")
        for variable in ("XDG_CONFIG_HOME", "HOME", "USERPROFILE", "OPENML_CACHE_DIR"):
            monkeypatch.setenv(variable, str(tmp_path))
        monkeypatch.delenv("ARPM_BENCH_MIRROR")

    return configure
