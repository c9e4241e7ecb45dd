"""Random studies equal plain scikit-learn, fold by fold. benchmarks/differential.py runs many more."""

from dataclasses import replace

import pytest

from arpm_bench.metrics import METRICS
from arpm_bench.models.sweeps import _SWEEPS
from tests.differential.comparison import compare, compare_mixed
from tests.differential.methods import KINDS
from tests.differential.studies import PROTOCOLS, TWISTS, draw_mixed, draw_study

SEEDS = range(len(METRICS))


@pytest.fixture(scope="module")
def studies():
    """To be quick, a study keeps only the estimators that no earlier one has, or else its first."""
    drawn = list(map(draw_study, SEEDS))
    # Whose turn it is depends on what is installed, so the first study takes those that get none.
    had_a_turn = {method.kind for study in drawn for method in study.methods}
    drawn[0] = draw_study(SEEDS[0], also=[name for name in KINDS if name not in had_a_turn])
    kept, seen = [], set()
    for study in drawn:
        methods = [method for method in study.methods if method.kind not in seen] or study.methods[:1]
        seen |= {method.kind for method in methods}
        kept.append(replace(study, methods=methods))
    return kept


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_study_equals_scikit_learn(seed, studies, measure, tmp_path):
    cells = compare(studies[seed], measure, tmp_path)
    assert [fault for cell in cells for fault in cell.faults] == []
    assert all(choice.regret <= 0.02 for cell in cells for choice in cell.choices)


def test_the_studies_leave_nothing_out(studies):
    assert {study.metric for study in studies} == set(METRICS)
    assert {study.protocol.name for study in studies} == set(PROTOCOLS)
    assert {study.select for study in studies} == {"nested", "best"}
    drawn = {method.kind for study in studies for method in study.methods}
    assert drawn == {name for name, kind in KINDS.items() if kind.installed}
    paths = [path for kind in KINDS.values() for path in (kind.classifier, kind.regressor) if path]
    assert set(_SWEEPS) <= {(path.partition(".")[0], path.rpartition(".")[2]) for path in paths}


@pytest.mark.parametrize(("seed", "twists"), [(16, TWISTS[1]), (12, TWISTS[2]), (13, TWISTS[3])])
def test_a_study_with_weights_or_an_own_metric_equals_scikit_learn(seed, twists, measure, tmp_path):
    study = draw_study(seed, twists=twists)
    cells = compare(replace(study, methods=study.methods[:1]), measure, tmp_path)
    assert [fault for cell in cells for fault in cell.faults] == []


def test_a_mixed_study_equals_scikit_learn(measure, tmp_path):
    cells = compare_mixed(draw_mixed(1, TWISTS[3]), measure, tmp_path)
    assert [cell.faults for cell in cells] == [[], []]
