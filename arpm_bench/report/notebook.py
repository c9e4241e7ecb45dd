"""Results as Python's users get them: a coloured table in Jupyter, plots, and LaTeX tables."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Self, get_args

from arpm_bench.errors import InputError, suggest
from arpm_bench.metrics import Metric
from arpm_bench.report.latex.layout import TableLayout
from arpm_bench.report.latex.tables import TABLES
from arpm_bench.report.page import render_notebook
from arpm_bench.report.plots import agreement, leaderboard, times, tuning
from arpm_bench.report.plots.charts import CaptionedChart
from arpm_bench.report.sections.grids import grids_of
from arpm_bench.report.sections.statistics import ranking_of
from arpm_bench.report.terminal import print_results
from arpm_bench.results.tables import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CURVES = "`curves: true` in its config"


class ReportedResults(Results):
    """The tables of a run as data frames, with plots and LaTeX tables of them.

    Each `plot_` method returns a matplotlib figure, and follows the current rcParams. It draws on `ax` if
    that is given. If the run lacks what a plot needs, it raises an `InputError` that says what that is.

    Attributes
    ----------
    summary, folds, grid, metrics, times, curves, claims, readings, predictions : DataFrame
        What was measured. docs/results.md describes each column.
    leaderboard, margins, leans : DataFrame
        Who wins, by how much the control leads, and whether a published column is off as a whole.
    manifest : dict
        The config, the data, the software and the hardware.

    Examples
    --------
    >>> results = arpm_bench.read_results("results/study")  # doctest: +SKIP
    >>> figure, (left, right) = plt.subplots(1, 2, layout="constrained")  # doctest: +SKIP
    >>> results.plot_leaderboard(ax=left)  # doctest: +SKIP
    >>> results.plot_time(ax=right)  # doctest: +SKIP
    >>> print(results.to_latex(decimals=2, transpose=True))  # doctest: +SKIP
    """

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(**{field.name: getattr(results, field.name) for field in fields(results)})

    def __repr__(self) -> str:
        text = io.StringIO()
        print_results(self, file=text)
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return render_notebook(self)

    def to_latex(
        self,
        table: str = "table",
        *,
        decimals: int | None = None,
        transpose: bool = False,
        wide: bool | None = None,
        bare: bool = False,
        spread: bool = True,
        means: bool = True,
        methods: Sequence[str] | str = (),
    ) -> str:
        """Write one of the tables as LaTeX, which needs only booktabs.

        Parameters
        ----------
        table : {"table", "leaderboard", "margins", "ablation", "methods"}
            As the files of a results folder are named. "table" has the scores.
        decimals : int, optional
            Of every score. By default each data set has as many as its figures need.
        transpose : bool
            Make the methods the rows of the scores or the ablation.
        wide : bool, optional
            Whether the float is a `table*`. By default it is one if it would not fit a column.
        bare : bool
            Write the `tabular` alone.
        spread : bool
            Give each score its standard deviation.
        means : bool
            Add the mean rank, and the mean over data sets that have one metric in percent.
        methods : list of str, optional
            Those that the ablation sets against the control. By default it has all.

        Examples
        --------
        >>> Path("scores.tex").write_text(results.to_latex(spread=False, bare=True))  # doctest: +SKIP
        """
        _require_among(table, TABLES, "table")
        variants = (methods,) if isinstance(methods, str) else tuple(methods)
        if variants and table != "ablation":
            raise InputError('`methods` is for the ablation alone: to_latex("ablation", methods=[...]).')
        text = TABLES[table](self, TableLayout(decimals, transpose, wide, bare, spread, means, variants))
        if not text:
            control = "" if table == "leaderboard" else ", one of which is the `control`"
            sets = "" if table == "ablation" else " on two data sets"
            raise InputError(f"these results have no {table}: that needs two methods{sets}{control}.")
        return text

    def plot_leaderboard(self, *, top: int | None = 20, ax: "Axes | None" = None) -> "Figure":
        """Plot the Elo and its interval for the `top` methods (None for all), and for the control."""
        if top is not None and top < 1:
            raise InputError(f"top is {top}. Give 1 or more, or None for all methods.")
        board, control = self.leaderboard, self.record.config.control
        charts = [] if board.empty else [leaderboard.leaderboard_chart(board, control, most=top)]
        return _plot(charts, ax, "two methods with scores")

    def plot_margins(self, *, ax: "Axes | None" = None) -> "Figure":
        """Plot the control's margin over each rival, as published and as measured."""
        return _plot(leaderboard.margin_charts(self), ax, "a `control` and a rival on two data sets")

    def plot_ranks(self, *, ax: "Axes | None" = None) -> "Figure":
        """Draw the critical-difference diagram."""
        needs = "three methods, and at most 40, with differing scores on two data sets"
        return _plot(leaderboard.rank_charts(ranking_of(self)), ax, needs)

    def plot_time(self, part: times.TimePart | None = None, *, ax: "Axes | None" = None) -> "Figure":
        """Plot each method's score against its processor time, with the Pareto front.

        `part` is "fitting", "prediction" or "total". By default the first two are shown apart.
        """
        if part is not None:
            _require_among(part, get_args(times.TimePart), "part")
        return _plot(
            times.time_charts(self, part), ax, f"two methods with scores and a {part or 'total'} time"
        )

    def plot_search(self, *, dataset: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Plot the test score against the number of points searched, on one data set or over all."""
        charts = tuning.search_charts(self, self._datasets(dataset))
        return _plot(charts, ax, f"a method with a nested search, and {_CURVES}{self._or_one(dataset)}")

    def plot_curve(
        self,
        method: str,
        parameter: str | None = None,
        *,
        dataset: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """Plot a method's test score against one parameter, on one data set or over all.

        The parameter may be left out if the method varies only one.
        """
        _require_among(method, self.record.config.methods, "method")
        parameters = tuning.parameters_of(self, method)
        if not parameters:
            return _plot([], ax, f"{method} to have a grid, and {_CURVES}")
        if parameter is None and len(parameters) > 1:
            raise InputError(f"{method} varies several parameters. Name one: {', '.join(parameters)}.")
        parameter = parameter or parameters[0]
        _require_among(parameter, parameters, "parameter")
        chart = tuning.parameter_chart(self, method, parameter, self._datasets(dataset))
        return _plot([chart], ax, f"two values of {parameter} with scores{self._or_one(dataset)}")

    def plot_grid(self, method: str, *, metric: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Draw a method's score over the two parameters that matter most, or as a curve over its only one.

        In a run with several metrics, `metric` chooses the data sets. It is the first by default.
        """
        _require_among(method, self.record.config.methods, "method")
        metrics = self._main_metrics(metric)
        grids = [grid for grid in grids_of(self) if grid.method == method and grid.metric in metrics]
        charts = [tuning.grid_chart(self, grid) for grid in grids]
        return _plot(charts, ax, f"{method} to have a grid and `select: best`")

    def plot_bias(self, *, metric: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Plot the best score on the grid against its bias-corrected estimate, for one metric."""
        charts = [agreement.bias_chart(self, one) for one in self._main_metrics(metric)]
        return _plot(charts, ax, "two cells with `select: best`")

    def plot_published(self, *, metric: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Plot the measured figures against the published ones, for one metric."""
        charts = [agreement.published_chart(self, one) for one in self._main_metrics(metric)]
        return _plot(charts, ax, "two cells with a published figure")

    def plot_differences(self, *, ax: "Axes | None" = None) -> "Figure":
        """Plot each method's differences from the published figures, in tolerances."""
        return _plot(agreement.difference_charts(self), ax, "two cells with a published figure")

    def plot_claim(self, number: int, *, ax: "Axes | None" = None) -> "Figure":
        """Plot the data sets of a `spearman` claim. Claims count from 1."""
        charts = [chart for chart in agreement.claim_charts(self) if chart.name == f"claim-{number}"]
        return _plot(charts, ax, f"claim {number} to be a `spearman` claim with a value")

    def _main_metrics(self, name: str | None) -> list[Metric]:
        """Give the main metric of that name, or without a name all of them."""
        metrics = {metric.name: metric for metric in self.record.main_metrics}
        if name is None:
            return list(metrics.values())
        _require_among(name, metrics, "metric")
        return [metrics[name]]

    def _datasets(self, name: str | None) -> list[str]:
        """Give the data set of that name, or without a name all of them."""
        if name is None:
            return list(self.record.datasets)
        _require_among(name, self.record.datasets, "data set")
        return [name]

    def _or_one(self, dataset: str | None) -> str:
        if dataset or self.curves.empty:
            return ""
        return ". Where the data sets cannot be averaged, choose one with `dataset`"


def _require_among(name: str, known: Iterable[str], kind: str) -> None:
    if name not in known:
        raise InputError(f'no {kind} "{name}". {suggest(name, list(known))}')


def _plot(charts: Iterable[CaptionedChart | None], ax: "Axes | None", needs: str) -> "Figure":
    """Draw the first chart that there is, or say what it needs."""
    from arpm_bench.report.plots.drawing import plot

    for captioned in filter(None, charts):
        return plot(captioned.chart, ax)
    raise InputError(f"these results have no such plot: it needs {needs}.")
