"""What a table says of its figures' metric and scale is heeded, wherever it says so."""

from decimal import Decimal

import pytest

from arpm_bench.errors import InputError
from arpm_bench.metrics import METRICS, from_description
from arpm_bench.published.cells import parse
from arpm_bench.published.matching import read_published
from arpm_bench.published.multipliers import power_in
from arpm_bench.published.options import Published
from arpm_bench.published.scores import read_directed_scores

X = "\u00d7"
ROWS = "yacht,1.5,9.1\nboston,3.1,4.4\n"


@pytest.fixture
def read(tmp_path):
    """Gives the figure of A on yacht."""

    def read(text, metric="rmse", **keys):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        own = {"name": metric, "needs": "values", "better": "lower", "perfect": 0}
        published = Published(path=tmp_path / "t.csv", **keys)
        metric = METRICS.get(metric) or from_description(own)
        return (
            read_published(published, ["yacht", "boston"], ["A", "B"], {}, metric).figures["yacht", "A"].mean
        )

    return read


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("MAE,A,B\n" + ROWS, {}),
        ("Test MAE,A,B\n" + ROWS, {}),
        ("No.,MAE,A,B\n1,yacht,1.5,9.1\n2,boston,3.1,4.4\n", {}),
        ("MAE,Nets,Nets\nset,A,B\n" + ROWS, {}),
        ("MAPE,A,B\n" + ROWS, {}),
        ("Mean squared error,A,B\n" + ROWS, {}),
        ("Error (MAE),A,B\n" + ROWS, {}),
        ("MAE,yacht,boston\nA,1.5,3.1\nB,9.1,4.4\n", {}),
        (",Test MAE,Test MAE\nset,A,B\n" + ROWS, {}),
        (",Train,Train,Test,Test\nMAE,A,B,A,B\nyacht,1.1,1.2,1.5,9.1\n", {"part": "Test"}),
        ("dataset,method,test_mae\nyacht,A,1.5\n", {}),
        ("set,A,B\nyacht (MAE),1.5,9.1\n", {"rename": {"yacht (MAE)": "yacht"}}),
    ],
)
def test_figures_of_another_metric_are_refused(read, text, keys):
    with pytest.raises(InputError, match="but the config measures rmse"):
        read(text, **keys)


@pytest.mark.parametrize(
    ("text", "metric", "keys"),
    [
        ("RMSE,A,B\n" + ROWS, "rmse", {}),
        ("Root mean squared error,A,B\n" + ROWS, "rmse", {}),
        ("MAPE,A,B\n" + ROWS, "mean_absolute_percentage_error", {}),
        ("MAE,RMSE,dataset,method\n7.5,1.5,yacht,A\n", "rmse", {}),
        ("MAE,A,B\nyacht,7.5,8.5\nboston,7.1,8.1\nRMSE,A,B\n" + ROWS, "rmse", {}),
        ("dataset,method,MAE\nyacht,A,1.5\n", "rmse", {"column": "MAE"}),
        (f"Table 1: Test error over 10 {X} 10 folds with standard errors\nset,A,B\n" + ROWS, "rmse", {}),
        ("Table 1: RMSE and not MAE\nset,A,B\n" + ROWS, "rmse", {}),
        ("Table 1: Trained on the MSE\nRMSE,A,B\n" + ROWS, "rmse", {}),
        (f"set,A,Net ({X}10)\n" + ROWS, "rmse", {"rivals": True}),
        (f"Error ({X}100),A,B\n" + ROWS, "error", {}),
    ],
)
def test_what_agrees_with_the_config_draws_no_warning(read, caplog, text, metric, keys):
    assert read(text, metric, **keys) == 1.5
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    ("header", "metric", "warning"),
    [
        ("F1", "f1_macro", "the figures are F1"),
        ("Error", "rmse", "the figures are Error"),
        ("RMSE", "mine", "the figures are RMSE"),
        ("Table 1: Test MSE\nset", "rmse", "the caption names mse"),
        ("Table 1: RMSE in units of $10^{-2}$\nset", "rmse", "the caption has a multiplier"),
    ],
)
def test_what_may_disagree_draws_a_warning(read, caplog, header, metric, warning):
    assert read(f"{header},A,B\n{ROWS}", metric) == 1.5
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (f"RMSE ({X}100),A,B\n" + ROWS, {}),
        (f"Data set ({X}10⁻²),A,B\n" + ROWS, {}),
        (",RMSE x100,RMSE x100\nset,A,B\n" + ROWS, {}),
        (f",RMSE ({X}100),MAE\nset,A,A\n" + ROWS, {"part": "RMSE"}),
        ("dataset,method,RMSE (10^-2)\nyacht,A,1.5\n", {}),
        (f"set,Scale,A,B\nyacht,{X}10⁻²,1.5,9.1\nboston,{X}10⁻²,3.1,4.4\n", {}),
        ("set,A,B\nyacht (x100),1.5,9.1\n", {"rename": {"yacht (x100)": "yacht"}}),
    ],
)
def test_a_multiplier_of_100_needs_its_unit(read, text, keys):
    with pytest.raises(InputError, match=r"published\.unit: percent"):
        read(text, **keys)
    assert read(text, unit="percent", **keys) == 0.015


def test_no_unit_accounts_for_another_multiplier(read):
    with pytest.raises(InputError, match="in the metric's own unit"):
        read(f"RMSE ({X}1000),A,B\n{ROWS}", unit="percent")


def test_the_csv_of_a_starter_config_keeps_the_multiplier(read, clean, caplog):
    with pytest.raises(InputError, match="scales the figures"):
        read(clean(f"RMSE ({X}1000),A,B\n{ROWS}"))
    assert read(clean(f"Table 1: RMSE in units of 10⁻³\nset,A,B\n{ROWS}")) == 1.5
    assert "the caption has a multiplier" in caplog.text


@pytest.mark.parametrize(
    ("text", "power"),
    [
        (r"MSE ($\times 10^{-3}$)", -3),
        (f"R² {X} 10²", 2),
        (f"F1 {X}100", 2),
        (f"100 {X} RMSE", 2),
        ("RMSE*1,000", 3),
        ("MAE [1e-4]", -4),
        ("Errors are multiplied by 100.", 2),
        ("RMSE in units of 0.01", -2),
        ("RMSE in thousands", 3),
        (f"10{X}10-fold accuracy", 0),
        ("RMSE of 5 runs x 10 folds", 0),
        (f"Error with a step of 3{X}10⁻⁴, p < 10⁻³", 0),
        (f"Test error, 10{X} faster", 0),
        ("CIFAR10/100 accuracy", 0),
        ("gauss (10^4)", 0),
        ("x10", 0),
    ],
)
def test_multipliers(text, power):
    assert power_in(text) == power


@pytest.mark.parametrize(
    "cell",
    [
        f"1.23 ± 0.04 {X}10⁻³",
        r"$1.23 \pm 0.04 \times 10^{-3}$",
        "1.23 ± 0.04e-3",
        "5.2 ± 1.3e-3",
        f"12 ± 4{X}10⁻³",
        f"5.2 ± 1.3{X}10³",
        f"1.2 ({X}10⁻³)",
        r"1.2 ($\times 10^{-3}$)",
        "12 [x1000]",
        "1.2 (10⁻³)",
        "1.2 ± 0.1 (1e-3)",
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["set,A,B\nfirst,@,@\nwine,1.5,2.5\n", r"\begin{tabular}{lll}set&A&B\\first&@&@\\wine&1&2\end{tabular}"],
)
def test_a_power_that_may_scale_the_mean_is_no_figure(clean, layout, cell):
    assert parse(cell) is None
    with pytest.raises(InputError, match=r"\(first, A\) is not a figure"):
        clean(layout.replace("@", cell))


@pytest.mark.parametrize(
    ("cell", "mean", "sd"),
    [
        ("1.2e-3 ± 4e-5", "0.0012", "0.00004"),
        (f"1.2{X}10⁻³ ± 4{X}10⁻⁵", "0.0012", "0.00004"),
        ("0.0123 ± 4e-5", "0.0123", "0.00004"),
        (f"0.95 ± 1.2{X}10⁻³", "0.95", "0.0012"),
        ("3.5 ± 4.1e-05", "3.5", "0.000041"),
        ("2940 ± 1.2e2", "2940", "120"),
        (f"1.23 (4{X}10⁻³)", "1.23", "0.004"),
        ("0.95 (1e-3)", "0.95", "0.001"),
        ("1.2 ± 0.1 (p < 10⁻³)", "1.2", "0.1"),
        (f"1.2 ± 0.1 ({X}3.5)", "1.2", "0.1"),
    ],
)
def test_a_power_that_belongs_to_one_number_is_read(cell, mean, sd):
    numbers = parse(cell)
    assert (numbers.mean, numbers.sd or numbers.bracketed) == (Decimal(mean), Decimal(sd))


def test_a_column_of_spreads_keeps_its_powers(clean):
    assert clean("dataset,method,score,sd\niris,A,5.2,1.3e-3\n") == "dataset,A\niris,5.2 ± 0.0013\n"


def test_a_metric_in_a_name_gives_the_direction(tmp_path, caplog):
    names = {
        "yacht (RMSE)": True,
        "wine (Acc)": False,
        "b [log loss]": True,
        "c (R²)": False,
        "d (red)": False,
    }
    (tmp_path / "t.csv").write_text("dataset,A,B\n" + ",1.5,9.1\n".join([*names, ""]), encoding="utf-8")
    scores = read_directed_scores(tmp_path / "t.csv")
    assert scores.lower_is_better == names
    assert list(scores.metrics.values()) == ["RMSE", "Acc", "log loss", "R²"]
    assert "is taken as better" not in caplog.text
    read_directed_scores(tmp_path / "t.csv", lower_is_better=True)
    assert 'lower is taken as better on "wine (Acc)"' in caplog.text


def test_a_metric_in_one_name_leaves_the_others_in_doubt(tmp_path, caplog):
    (tmp_path / "t.csv").write_text("RMSE,A,B\nyacht (MAE),1.5,9.1\nboston,3.1,4.4\n")
    read_directed_scores(tmp_path / "t.csv")
    assert "seems to hold errors" in caplog.text
