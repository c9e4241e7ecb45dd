import shutil

import pytest

from arpm_bench.report.folder import write_results
from tests import made_up
from tests.report import studies


@pytest.fixture(scope="session")
def mixed():
    return studies.mixed()


@pytest.fixture(scope="session")
def awkward():
    """A run with awkward names, a deviation, a failed cell, a missing set, a grid and a claim."""
    markup, formula = made_up.AWKWARD_NAMES
    scores = {
        "iris": [91, 70, 80],
        "wine": [70, 75, 72],
        "glass": [60, 66, 61],
        "sonar": [88, 80, "failed"],
        "splice": ["unavailable"] * 3,
    }
    return made_up.results(
        scores,
        [markup, formula, "C"],
        {"iris": [91, 71, None], "wine": [80, 75, 72]},
        control="C",
        entries={formula: {"grid": {"p": [1, 2, 3], "q": ["$a$", "<i>"]}, "select": "best"}},
        deviations=[{"dataset": "wine", "method": markup, "verdict": "lower", "reason": "-1 & <script>x"}],
        claims=[{"says": "@both rise", "spearman": {"x": f"`{markup}`", "y": f"`{formula}`"}}],
    )


@pytest.fixture(scope="session")
def written(awkward, tmp_path_factory):
    """Its folder, not to be changed."""
    folder = tmp_path_factory.mktemp("written")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARPM_BENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        write_results(awkward, folder)
    return folder


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "copy")


@pytest.fixture
def shown(capsys, monkeypatch):
    """What a function prints on 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")

    def shown(function, *values, **options):
        function(*values, **options)
        return capsys.readouterr().out

    return shown
