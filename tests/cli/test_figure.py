import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from typer.testing import CliRunner

from arpm_bench import ARPMClassifier, LinearSVM, R2Classifier
from arpm_bench.cli import figure
from arpm_bench.errors import InputError
from arpm_bench.illustrations.scatterogram import draw_scatterogram, fit_machines
from arpm_bench.illustrations.toys import moons, search_seeds, spirals
from arpm_bench.report.plots.saving import destinations
from tests import made_up


def test_moons_prints_the_share_of_lone_fits_that_separate(tmp_path):
    done = CliRunner().invoke(
        figure.app, ["moons", "--runs=4", "--seed=2", f"--out={tmp_path}/new/moons.svg"]
    )
    X, y = moons()
    models = (R2Classifier(LinearSVM(1000), alpha=0.9, copies=3, random_state=seed) for seed in range(2, 6))
    separating = sum(model.fit(X, y).score(X, y) == 1 for model in models)
    assert 0 < separating < 4
    assert re.search(rf"3 copies of the columns +{separating} of 4", done.stdout), done.exception
    assert "The paper: about 1% of runs" in done.stdout
    assert (tmp_path / "new/moons.svg").read_text().count("Decision regions") == 2


def test_a_cost_that_is_no_number_is_bad_usage(cli):
    done = cli("figure", "spirals", "--cost", "nan")
    assert done.returncode == 2
    assert "give a number above 0" in done.stderr


def test_the_best_model_is_that_of_the_best_run():
    for search in search_seeds("spirals", runs=4, seed=7):
        assert search.best.score(*spirals()) == search.accuracies.max() > search.accuracies.min()


def test_each_spiral_makes_two_turns():
    X, y = spirals()
    angles = np.unwrap(np.arctan2(*X[y == 0].T))
    assert np.bincount(y).tolist() == [150, 150]
    assert np.ptp(angles) / (2 * np.pi) == pytest.approx(2, abs=0.02)


def test_a_scatterogram_of_a_file_with_text_and_holes(tmp_path, monkeypatch):
    rows = [
        f"{'$a$' if i % 2 else '<b>'},{'?' if i == 3 else i % 2 + i / 9},{'uvw'[i % 3]}" for i in range(12)
    ]
    (tmp_path / "mine.csv").write_text("\n".join(["kind,size,colour", *rows]))
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(figure.app, ["scatterogram", "--dataset", "mine.csv", "--target", "kind"])
    assert "held-out rows" in done.stdout, done.exception
    assert (tmp_path / "results/figures/scatterogram-mine.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "results/figures/scatterogram-mine.png").read_bytes().startswith(b"\x89PNG")


def test_held_out_rows_are_those_of_cross_validation():
    dataset = made_up.dataset("noise", rows=40)
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    expected = cross_val_score(ARPMClassifier(margin=False, random_state=1), dataset.X, dataset.y, cv=folds)
    assert fit_machines(dataset, seed=1)[0].accuracy == pytest.approx(100 * expected.mean())


def test_a_panel_plots_a_classes_activation_against_the_rest():
    dataset = replace(made_up.dataset("noise", rows=45), y=np.arange(45) % 3, classes=("a", "b", "c"))
    panels = draw_scatterogram(dataset, fit_machines(dataset, held_out=False)).axes
    A = ARPMClassifier(random_state=0).fit(dataset.X, dataset.y).activations(dataset.X)[dataset.y == 1]
    expected = np.unique(np.column_stack([A[:, 1], A[:, 0] + A[:, 2]]).round(2), axis=0)
    assert [axes.get_title()[-1] for axes in panels] == list("aabbcc")
    np.testing.assert_allclose(panels[3].collections[0].get_offsets(), expected)


@pytest.mark.parametrize(
    ("y", "message"), [([0, 0, 1], '"1" has one row'), (range(40), "40 classes are too many")]
)
def test_data_that_cannot_be_drawn(y, message):
    dataset = replace(made_up.dataset("odd", len(y)), y=np.array(y), classes=tuple(map(str, sorted(set(y)))))
    with pytest.raises(InputError, match=message):
        fit_machines(dataset)


@pytest.mark.parametrize("out", ["a.jpg", "file", "file/a.pdf"])
def test_a_bad_destination_is_refused(tmp_path, out):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="--out"):
        destinations(tmp_path / out, "moons")
