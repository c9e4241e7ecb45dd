"""The library of papers."""

import json
import runpy
import shutil

import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit

from arpm_bench import read_results, run
from arpm_bench.cli.papers import papers
from arpm_bench.config import extends, library
from arpm_bench.config.downloaded_tables import downloaded_tables
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import load_experiment
from arpm_bench.data.describing import inventory
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import UnavailableError
from arpm_bench.locations import CONFIGS, PAPERS
from scripts import leaderboards
from scripts.papers import REFERENCE


def quirk(file):
    return runpy.run_path(str(PAPERS / file))


def test_the_vowel_figures_that_depend_on_no_seed_are_exact(measure):
    summary = measure("esl2009", datasets=["vowel"]).summary.set_index("method").drop("CART")
    assert summary["published"].tolist() == [67, 56, 53, 51, 44]
    assert summary["mean"].round().tolist() == [67, 56, 53, 51, 44]
    assert summary["exact"].tolist() == [True] * 5


def test_the_figures_of_the_svm_guide_on_its_test_files_are_exact(measure):
    summary = measure("hsu2003", datasets=["svmguide1", "svmguide3"]).summary
    right_answers = summary["mean"] / 100 * np.repeat([4000, 41], 3)
    assert right_answers.round(6).tolist() == [2677, 3846, 3875, 1, 5, 36]
    assert summary["exact"].tolist() == [True] * 6


@pytest.mark.parametrize("name", library.folder_tables())
def test_a_table_has_notes_a_quick_part_and_a_source_for_its_figures(name, request, monkeypatch):
    if name in downloaded_tables():
        monkeypatch.setenv(
            "ARPM_BENCH_MIRROR", str(request.getfixturevalue("outside") / "leaderboards/mirror")
        )
    experiment = load_experiment(name, Flags(quick=True))
    assert {source.name for source in experiment.config.datasets} <= set(experiment.declared_datasets)
    assert "**Source.**" in (experiment.folder / "notes.md").read_text(encoding="utf-8")
    assert not experiment.figures or experiment.config.published.source


def test_a_papers_names_hold_in_configs_that_extend_it_and_nowhere_else():
    def glass(base):
        experiment = load_experiment({"extends": base, "datasets": ["glass"]})
        return load(experiment.config.datasets[0]), experiment.config.published.not_comparable

    (plain, refused), (scaled, _) = glass("breiman2001"), glass("table2")
    assert (plain.X.max(), scaled.X.max(), refused) == (75.41, 1, {})


def test_a_flag_takes_a_papers_suite():
    small = load_experiment("delgado2014", Flags(datasets=["delgado-small"], methods=["lda_R"]))
    assert (len(small.config.datasets), len(small.declared_datasets)) == (66, 90)


def test_downloads_have_the_recorded_content_and_the_authors_splits(outside, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(outside / "library" / "mirror"))
    assert [result.message for result in inventory.fetch([Source(name="esl2009")])] == [
        "vowel: nothing to download",
        "prostate: cached, 97 rows",
    ]
    balloons = load(Source(name="balloons", catalogue=PAPERS / "delgado2014" / "datasets.yaml"))
    assert [split.test.tolist() for split in balloons.splits[::3]] == [[6, 11, 15, 2], [6, 7, 15, 2]]
    assert balloons.tuning_splits[0].train.tolist() == [5, 6, 10, 9, 3, 8, 4, 0]


def test_the_permutations_are_those_of_shuffle_split_cut_at_the_other_end():
    X = np.zeros((308, 1))
    ours = list(quirk("duan2020/permutations.py")["Permutations"]().split(X))
    theirs = ShuffleSplit(20, test_size=277, random_state=1).split(X)
    assert [(a.tolist(), b.tolist()) for a, b in ours] == [(b.tolist(), a.tolist()) for a, b in theirs]


def triangle(peak):
    return np.array([max(6 - abs(j - peak), 0) for j in range(1, 22)])


A = 2 / 20**0.5
PAIRS = [(triangle(one), triangle(other)) for one, other in [(11, 15), (11, 7), (15, 7)]]
WAVES = [((one + other) / 2, 1 + (one - other) ** 2 / 12) for one, other in PAIRS]


@pytest.mark.parametrize(
    ("file", "function", "moments"),
    [
        ("breiman2001/synthetic.py", "twonorm", [(A, 1), (-A, 1)]),
        ("breiman2001/synthetic.py", "threenorm", [(0, 1 + A**2), ([A, -A] * 10, 1)]),
        ("breiman2001/synthetic.py", "ringnorm", [(0, 4), (A / 2, 1)]),
        ("breiman2001/synthetic.py", "waveform", WAVES),
        ("esl2009/waves.py", "waveform", WAVES),
    ],
)
def test_a_generator_has_the_means_and_variances_of_its_definition(file, function, moments):
    X, y = quirk(file)[function](30_000, random_state=0)
    np.testing.assert_allclose(np.bincount(y) / len(y), 1 / len(moments), atol=0.01)
    for label, (mean, variance) in enumerate(moments):
        np.testing.assert_allclose(X[y == label].mean(axis=0), mean, atol=0.07)
        np.testing.assert_allclose(X[y == label].var(axis=0), variance, rtol=0.06)


def test_adding_a_folder_is_all_that_it_takes(tmp_path, monkeypatch, capsys, request):
    copy = shutil.copytree(CONFIGS, tmp_path / "configs")
    (copy / "papers" / "new2030").mkdir()
    (copy / "papers" / "new2030" / "new2030.yaml").write_text(
        "datasets: [iris, bank]\nmethods: {Far: {estimator: faraway.Model, optional: true}}"
    )
    monkeypatch.setattr(extends, "CONFIGS", copy)
    monkeypatch.setattr(library, "PAPERS", copy / "papers")
    extends.bundled_configs.cache_clear()
    request.addfinalizer(extends.bundled_configs.cache_clear)

    papers(as_json=True)
    listed = {paper["name"]: paper for paper in json.loads(capsys.readouterr().out)}
    assert {"table2", "r2", "esl2009/prostate"} < listed.keys()
    assert [listed["new2030"][key] for key in ("downloads", "packages", "reference")] == [
        1,
        ["faraway"],
        None,
    ]
    assert (listed["duan2020"]["packages"], listed["table2"]["reference"]["cells"]) == (["ngboost"], 64)

    papers(as_json=False)
    text = capsys.readouterr().out
    assert "new2030 no stored run new2030 (needs: 1 set to download, faraway)" in " ".join(text.split())
    assert max(map(len, text.splitlines())) < 80


def test_sets_that_lack_one_download_are_named_in_one_line():
    with pytest.raises(
        UnavailableError, match=r"available.\nabalone and 89 more: .*holds delgado/data.tar.gz.$"
    ):
        run("delgado2014", methods=["lda_R"])


def test_tabarenas_forest_gives_the_authors_errors_to_six_digits(outside, monkeypatch, measure):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(outside / "leaderboards" / "mirror"))
    summary = measure("tabarena", datasets=["diabetes", "website_phishing"]).summary
    assert summary["mean"].tolist() == pytest.approx(summary["published"].tolist(), rel=1e-6)


@pytest.mark.parametrize("name", leaderboards.RUNS)
def test_a_stored_run_has_a_leaderboard_but_no_figure_of_a_rival(name):
    results = read_results(REFERENCE / name)
    assert len(results.leaderboard) > 70
    assert set(results.long["method"]) == set(results.summary["method"])
    assert results.margins.empty
