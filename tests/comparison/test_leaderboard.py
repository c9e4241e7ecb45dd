import itertools
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from arpm_bench.comparison import elo
from arpm_bench.comparison.leaderboard import leaderboard, place_of
from arpm_bench.comparison.long_table import Scale, Score, long_table
from tests.comparison.tables import ACCURACY, FAILED, RMSE, long_of

NAN = math.nan


def board(*arguments, anchor=None, **options):
    return leaderboard(long_of(*arguments, **options), anchor).set_index("method").sort_index()


def test_tabarenas_own_leaderboard_comes_out(outside):
    folder = outside / "leaderboards"
    rows = pd.read_csv(folder / "mirror/tabarena/results_per_split.csv", converters={"metric_error": float})
    long = long_table(
        Score(row.dataset, row.method, row.metric_error, Scale(row.metric, -1, 0), "published", row.imputed)
        for row in rows.itertuples()
    )
    ours = leaderboard(long, anchor="RF (default)").set_index("method")
    theirs = pd.read_csv(folder / "tabarena/authors_leaderboard.csv", index_col="method").loc[ours.index]
    assert len(ours) == 78
    for our_name, their_name in [("mean_rank", "rank"), ("win_rate", "winrate"), ("improvability",) * 2]:
        assert list(ours[our_name]) == pytest.approx(list(theirs[their_name]), abs=1e-6)
    assert list(ours["imputed"] / 51) == pytest.approx(list(theirs["imputed"]))
    assert (ours["elo"] - theirs["elo"]).abs().max() < 10
    widths = (ours["elo_high"] - ours["elo_low"]) / (theirs["elo+"] + theirs["elo-"])
    assert widths.median() == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_elo_is_the_logistic_regression_of_the_games(seed):
    random = np.random.default_rng(seed)
    scores = random.normal(80 + np.arange(5), 2, (9, 5)).round()
    scores[random.random(scores.shape) < 0.15] = NAN
    games, weights = [], []
    for first, second in itertools.permutations(range(5), 2):
        gaps = scores[:, first] - scores[:, second]
        games.append(np.eye(5)[first] - np.eye(5)[second])
        weights.append((gaps > 0).sum() + ((gaps == 0).sum() + 1 / 4) / 2)
    fit = LogisticRegression(fit_intercept=False, tol=1e-10, max_iter=1000).fit(
        [*games, *-np.array(games)], [1] * 20 + [0] * 20, sample_weight=1e6 * np.tile(weights, 2)
    )
    found = board(scores)
    assert list(found["elo"]) == pytest.approx(1000 + 400 * fit.coef_[0] / math.log(10), abs=0.01)
    assert list(found["mean_rank"]) == pytest.approx(list(pd.DataFrame(-scores).rank(axis=1).mean()))


def test_an_interval_comes_from_the_leaderboards_of_resampled_data_sets():
    scores = np.array([[3, 2, 1], [1, 3, 2]])
    each = [board(scores[rows])["elo"].round(3) for rows in ([0, 0], [0, 1], [1, 1])]
    samples = elo.resampled_ratings(scores - 1.0)
    assert set(map(tuple, samples.round(3))) == set(map(tuple, each))
    assert list(board(scores)["elo_low"]) == pytest.approx(np.min(each, axis=0), abs=1e-3)
    assert board(scores[:1])[["elo_low", "elo_high"]].isna().all(axis=None)


def test_an_interval_holds_the_estimate():
    found = board(np.random.default_rng(0).normal(np.arange(25), 0.6, (8, 25)))
    assert found["elo"].between(found["elo_low"], found["elo_high"]).all()


def test_a_clean_sweep_has_finite_odds_of_its_wins_and_one_tie():
    found = board([[2, 1]] * 4)
    assert found["elo"]["A"] - found["elo"]["B"] == pytest.approx(400 * math.log10(4.5 / 0.5))
    assert list(found["win_rate"]) == [1, 0]


def test_many_methods_in_one_order_on_every_data_set_are_rated_in_that_order():
    assert (np.diff(elo.ratings(np.tile(np.arange(400.0), (120, 1)))) > 0).all()


def test_an_anchor_moves_all_alike():
    scores = np.random.default_rng(0).normal(80, 2, (6, 3))
    columns = ["elo", "elo_low", "elo_high"]
    plain, anchored = board(scores)[columns], board(scores, anchor="C")[columns]
    assert (plain["elo"].mean(), anchored["elo"]["C"]) == pytest.approx((1000, 1000))
    assert np.ptp((plain - anchored).to_numpy()) < 1e-5


def test_the_order_of_the_rows_does_not_matter():
    long = long_of(np.random.default_rng(0).normal(80, 2, (7, 4)))
    pd.testing.assert_frame_equal(leaderboard(long), leaderboard(long.sample(frac=1, random_state=0)))


def test_each_data_set_has_its_own_direction_and_errors():
    found = board([[90, 80], [4, 1], [100, 100]], scale=[ACCURACY, RMSE, ACCURACY])
    assert list(found["mean_rank"]) == [1.5, 1.5]
    assert list(found["improvability"]) == pytest.approx([0.75 / 3, 0.5 / 3])
    assert board([[90, 80], [4, 1]], scale=[ACCURACY, Scale("own", -1)])["improvability"].isna().all()


@pytest.mark.parametrize("seed", range(5))
def test_failing_never_helps(seed):
    scores = np.random.default_rng(seed).normal(80, 2, (4, 4))
    before = board(scores).loc["A"]
    scores[seed % 4, 0] = FAILED
    after = board(scores).loc["A"]
    assert (after["datasets"], after["imputed"]) == (4, 1)
    assert after["elo"] <= before["elo"]
    assert after["mean_rank"] >= before["mean_rank"]
    assert after["improvability"] > before["improvability"]


def test_a_printed_column_plays_only_where_it_has_a_figure_and_only_if_it_was_not_run():
    found = board([[80, NAN], [80, NAN]], published=[[99, 90], [99, NAN]])
    assert found[["source", "datasets", "win_rate"]].to_numpy().tolist() == [
        ["measured", 1, 0],
        ["published", 1, 1],
    ]


def test_rounding_error_decides_no_game():
    assert list(board([[0.1 + 0.2, 0.3]], scale=RMSE)["elo"]) == [1000, 1000]


@pytest.mark.parametrize("scores", [[[80]], [[FAILED, FAILED]], [[80, NAN], [NAN, 80]], np.empty((0, 0))])
def test_without_a_game_there_is_no_leaderboard(scores):
    assert leaderboard(long_of(scores)).empty
    assert place_of(long_of(scores), "A") is None


def test_a_place_names_whom_a_method_beats_and_loses_to():
    scores = [[90, 80 + turn % 2, 80.5, 70, 60] for turn in range(12)]
    place = place_of(long_of(scores), "B")
    assert (place.of, place.best, place.worst) == (5, 2, 3)
    assert (place.loses_to, place.ties, place.beats) == (("A",), ("C",), ("D", "E"))


@pytest.mark.parametrize("datasets", range(2, 13))
def test_one_of_two_equal_methods_beats_the_other_at_most_one_time_in_twenty(datasets):
    chance = 0
    for wins in range(datasets + 1):
        place = place_of(long_of([[1, 0]] * wins + [[0, 1]] * (datasets - wins)), "A")
        assert (place.best == place.worst) == (not place.ties)
        chance += math.comb(datasets, wins) / 2**datasets * (not place.ties)
    assert chance <= 0.05
    assert (chance > 0) == (datasets >= 6)


def test_a_rival_with_few_figures_is_not_beaten():
    scores = [[90, 80, 70]] * 3 + [[90, 80, NAN]] * 9
    place = place_of(long_of(scores), "A")
    assert (place.beats, place.ties) == (("B",), ("C",))
