import pytest

from arpm_bench import InputError, api
from arpm_bench.engine.progress import Progress

BAYES = {"estimator": "sklearn.naive_bayes.GaussianNB"}
SEARCH = BAYES | {"grid": {"var_smoothing": [1e-9, 1e-3]}}


def plan(datasets, method=BAYES, **more):
    return api.dry_run({"datasets": datasets, "methods": {"M": method}, **more})[0].jobs


@pytest.fixture
def file(tmp_path):
    def write(labels):
        rows = (f"{(7 * row) % 11}.5,{row % 3},{label}" for row, label in enumerate(labels))
        (tmp_path / "t.csv").write_text("\n".join(["x,site,y", *rows]))
        return tmp_path / "t.csv"

    return write


def test_small_sets_go_first_and_fits_are_counted():
    jobs = plan(["vowel", "diabetes", "iris"], SEARCH | {"seeds": 3}, cv={"folds": 4, "repeats": 2})
    assert [job.dataset.name for job in jobs] == ["iris", "diabetes", "vowel"]
    assert (len(jobs[0]), jobs[0].fits) == (24, 24 * (2 * 5 + 1))


def test_a_class_smaller_than_the_folds_gets_one_note(caplog):
    with caplog.at_level("INFO", "arpm_bench"):
        plan(["glass"], SEARCH, cv={"repeats": 3})
    assert caplog.messages == ['glass: the class "6" has 9 rows, so some of the 10 test folds lack it.']


@pytest.mark.parametrize(
    ("labels", "entry", "more", "message"),
    [
        ("ababababc", {}, {"cv": {"folds": 2}}, 'the class "c" has one row'),
        ("abababab", {}, {}, "8 rows cannot fill 10 folds"),
        ("ab" * 6, {}, {}, "no class has 10 rows"),
        ("ab" * 20, {"group": "site"}, {}, "3 groups cannot fill 10 folds"),
        ("ab" * 6, {}, {"cv": {"folds": 2}, "method": SEARCH}, "Set cv.inner_folds to 3"),
        ("a" * 20 + "bb", {}, {"metric": "roc_auc"}, "roc_auc is undefined on a test fold"),
    ],
)
def test_splits_that_cannot_work_are_refused_before_any_fit(file, labels, entry, more, message):
    with pytest.raises(InputError, match=message):
        plan([{"path": file(labels), **entry}], **more)


def test_plans_past_the_limits_are_refused_with_their_count():
    wide = BAYES | {"grid": {"var_smoothing": {"from": 1, "to": 100_000}}}
    with pytest.raises(InputError, match="500,001,000 fits; the limit is 100,000,000"):
        plan(["iris"], wide, cv={"repeats": 100})
    with pytest.raises(InputError, match="3,000,000 tasks"):
        plan(["iris"], cv={"repeats": 300_000})
    with pytest.raises(InputError, match="10,000,000,000,000 fits"):
        plan(["iris"], cv={"repeats": 10**12})
    with pytest.raises(InputError, match="would take 3,276,800,000 bytes"):
        plan(["parity15"], wide | {"select": "best"})
    with pytest.raises(InputError, match="the grid has 1,000,000,000,000 points"):
        plan(["iris"], BAYES | {"grid": {"var_smoothing": {"from": 1, "to": 10**12}}})


def test_the_time_left_goes_by_the_rows_of_a_split_and_not_by_all_that_are_drawn():
    def drawn(name, repeats):
        generator = {"object": "sklearn.datasets.make_moons", "train": 300, "test": 300}
        return {"name": name, "generator": generator, "cv": {"repeats": repeats}}

    methods = {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB"}}
    plan, _ = api.dry_run({"datasets": [drawn("few", 1), drawn("many", 50)], "methods": methods})
    progress = Progress()
    for job in plan.jobs:
        progress.expect(job, cached=0)
    progress.succeed(plan.jobs[0], seconds=1000)
    assert progress.seconds_left() == pytest.approx(50 * 1000, rel=0.01)
