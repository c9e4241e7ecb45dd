import itertools

import pandas as pd
import pytest

from arpm_bench.analysis.merging import merge
from arpm_bench.errors import InputError
from arpm_bench.results.folder import read_results, require_whole, write_folder
from arpm_bench.results.tables import COLUMNS
from scripts.leaderboards import without_rivals
from tests import made_up

CLAIM = {"says": "A wins", "compare": {"method": "A", "is": "better", "than": ["C"]}}


def test_merged_runs_equal_one_run_of_all_their_methods(tmp_path):
    first = made_up.results({"a": [90, 80], "b": [70, 60]}, "AB", claims=[CLAIM])
    second = made_up.results({"a": [80, 50], "b": [60, "failed"]}, "BC", claims=[CLAIM])
    whole = made_up.results({"a": [90, 80, 50], "b": [70, 60, "failed"]}, "ABC", claims=[CLAIM])
    write_folder(merge([first, second]), tmp_path, {})
    merged = read_results(tmp_path)
    require_whole(merged, tmp_path)
    for table in COLUMNS:
        pd.testing.assert_frame_equal(getattr(merged, table), getattr(whole, table))
    assert merged.record.config == whole.record.config
    assert [run.methods for run in merged.record.merged] == [["A", "B"], ["C"]]


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ({"a": [80], "b": [80]}, {"splits": "other"}, "other splits of a"),
        ({"a": [80], "b": [80]}, {"metric": "mcc"}, "holds mcc, not accuracy"),
        ({"b": [80], "a": [80]}, {}, "the data of b differs"),
        ({"a": [80]}, {}, "only one of them has b"),
        ({"a": [80], "b": [81]}, {"methods": "A"}, 'both have a method "A", with other scores on b'),
    ],
)
def test_runs_that_do_not_compare_are_refused_by_name(scores, options, message):
    first, second = (
        made_up.results({"a": [80], "b": [80]}, "A"),
        made_up.results(scores, **{"methods": "B"} | options),
    )
    with pytest.raises(InputError, match=f"two cannot be merged with one: .*{message}"):
        merge([first, second], ["one", "two"])


def rows_of(results):
    return sorted(
        results.long.dropna(subset="figure")[["dataset", "method", "source", "figure"]].values.tolist()
    )


def test_in_either_order_a_merge_has_just_the_figures_that_count_in_their_own_runs():
    paper = {"a": [81, 71], "b": [61, 51]}
    plain = made_up.results({"a": [80, "unavailable"], "b": [60, "unavailable"]}, "AB", paper)
    whole = made_up.results({"a": [75], "b": [65]}, "C", rivals={"R": [70, 60]}, table={"anchor": "R"})
    partly = made_up.results(
        {"a": [78, "unavailable"], "b": ["failed", "unavailable"]},
        "DE",
        paper,
        rivals={"S": [72, 62]},
        table={"not_comparable": {"b": "other rows"}, "source": "Table 9"},
    )
    for first, second in itertools.permutations([plain, whole, partly], 2):
        assert rows_of(merge([first, second])) == sorted(rows_of(first) + rows_of(second))
    assert merge([plain, whole]).record.config.published.anchor == "R"
    assert merge([plain, partly]).record.config.published.source == "paper.csv; Table 9"


def test_a_run_that_was_stored_without_its_rivals_is_refused():
    stored = without_rivals(made_up.results({"a": [80]}, "A", rivals={"R": [70]}))
    with pytest.raises(InputError, match=r"two cannot be merged: .* published rivals"):
        merge([made_up.results({"a": [75]}, "B"), stored], ["one", "two"])


def test_a_claim_keeps_the_data_sets_of_its_own_config():
    claim = {"says": "A wins", "compare": {"method": "A", "is": "better", "than": ["B"], "across": "most"}}
    first = made_up.results({"a": [70, 80], "b": [70, 80]}, claims=[claim])
    second = made_up.results({"a": [60], "b": [60]}, "C", declared="abcdefgh")
    (row,) = merge([first, second]).claims.itertuples()
    assert (row.outcome, row.settled) == ("fails", True)
