"""The `plot_` methods, as an author uses them."""

import io
from dataclasses import replace

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from arpm_bench.errors import InputError
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.report.plots.charts import Dot
from arpm_bench.report.plots.painters.scatter import pareto_front
from tests import made_up
from tests.report import studies

ARGUMENTS = {"plot_claim": [1], "plot_grid": ["=1+1"], "plot_curve": ["SVM"]}


def texts(artist):
    return [text for text in artist.findobj(Text) if text.get_text()]


@pytest.mark.parametrize("name", [name for name in dir(ReportedResults) if name.startswith("plot_")])
def test_every_plot_draws_on_the_given_axes_in_the_users_style(name, awkward, mixed):
    results = mixed if name in ("plot_curve", "plot_search") else ReportedResults.of(awkward)
    figure = Figure()
    with matplotlib.rc_context({"font.size": 14, "font.family": "serif"}):
        untouched, ax = figure.subplots(1, 2)
        assert getattr(results, name)(*ARGUMENTS.get(name, []), ax=ax) is figure
        assert {text.get_fontfamily()[0] for text in texts(ax)} == {"serif"}
        assert min(text.get_fontsize() for text in texts(ax)) > 12
    assert ax.has_data()
    assert not untouched.has_data()
    assert list(figure.get_size_inches()) == matplotlib.rcParams["figure.figsize"]


def test_a_new_figure_has_the_users_size_and_colours_and_names_stay_text(awkward):
    style = {"figure.figsize": [5, 2], "axes.prop_cycle": "cycler(color=['red', 'blue'])"}
    svg = io.StringIO()
    with matplotlib.rc_context(style | {"svg.fonttype": "none"}):
        figure = ReportedResults.of(awkward).plot_leaderboard()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    assert list(figure.get_size_inches()) == [5, 2]
    assert "$x_1$ 50% [red]" in svg.getvalue()
    assert "#ff0000" in svg.getvalue()


@pytest.mark.parametrize("name", ["plot_leaderboard", "plot_ranks", "plot_time"])
def test_the_control_stands_out(mixed, name):
    figure = getattr(mixed, name)()
    bold = {text.get_text().split()[0] for text in texts(figure) if text.get_fontweight() == "bold"}
    assert bold == {"Mine"}


def test_the_margins_are_drawn_as_published_and_as_measured():
    results = studies.rerun(better_in_print=2.5)
    ax = Figure().subplots()
    results.plot_margins(ax=ax)
    row = [label.get_text() for label in ax.get_yticklabels()].index("SVM")
    drawn = [list(line.get_xdata()) for line in ax.lines if set(line.get_ydata()) == {row}]
    margin = results.margins.set_index("rival").loc["SVM"]
    assert drawn == [[margin.low, margin.high], [margin.measured], [margin.published]]


def test_rivals_with_published_times_are_plotted_by_their_elo():
    results = studies.rerun(printed={"Slow": 9, "Quick": -9})
    seconds = results.rivals["method"].map({"Slow": 900.0, "Quick": 0.01})
    results = replace(results, rivals=results.rivals.assign(seconds=seconds))
    assert results.plot_time().axes[0].get_ylabel() == "Elo"
    assert results.plot_time("total").axes[0].get_ylabel() == "Mean accuracy (%)"


def test_the_pareto_front_has_the_dots_that_nothing_quicker_matches():
    dots = [Dot(x, y) for x, y in [(3, 9), (1, 5), (2, 4), (1, 6), (4, 9), (5, 10)]]
    assert pareto_front(dots, "higher") == [Dot(1, 6), Dot(3, 9), Dot(5, 10)]
    assert pareto_front(dots, "lower") == [Dot(1, 5), Dot(2, 4)]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda results: results.plot_curve("kNN"), "`curves: true`"),
        (lambda results: results.plot_curve("SVM", "c"), 'Did you mean "C"'),
        (lambda results: results.plot_search(dataset="yaht"), 'Did you mean "yacht"'),
        (lambda results: results.plot_time("training"), "fitting"),
        (lambda results: results.plot_bias(metric="mae"), 'no metric "mae"'),
        (lambda results: results.to_latex("ablations"), 'Did you mean "ablation"'),
        (lambda results: results.to_latex("ablation", methods=["No gate"]), 'Did you mean "No gates"'),
        (lambda results: results.to_latex("ablation", methods="Mine"), "is the control"),
        (lambda results: results.to_latex(methods=["SVM"]), "ablation alone"),
        (lambda results: results.to_latex(decimals=-1), "from 0 to 8"),
        (lambda _: ReportedResults.of(made_up.results({"a": [1, 2]})).to_latex("ablation"), "`control`"),
    ],
)
def test_what_cannot_be_made_says_why(mixed, ask, words):
    with pytest.raises(InputError, match=words):
        ask(mixed)
