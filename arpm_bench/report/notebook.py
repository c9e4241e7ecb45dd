"""Results as Python's users get them: a coloured table in Jupyter, and a method for each figure."""

import io
from dataclasses import fields
from typing import TYPE_CHECKING, Self

from arpm_bench.errors import InputError, suggest
from arpm_bench.report.page import render_notebook
from arpm_bench.report.plots import contents
from arpm_bench.report.plots.charts import CaptionedChart
from arpm_bench.report.sections.grids import surfaces_of
from arpm_bench.report.sections.statistics import ranking_of
from arpm_bench.report.terminal import print_results
from arpm_bench.results.tables import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ReportedResults(Results):
    """Results that show themselves. Each `plot_` method returns a new matplotlib figure."""

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(**{field.name: getattr(results, field.name) for field in fields(results)})

    def __repr__(self) -> str:
        text = io.StringIO()
        print_results(self, file=text)
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return render_notebook(self)

    def plot_published(self) -> "Figure":
        """Plot the measured figures against the published ones."""
        return _figure(contents.published_charts(self), "published", "two cells with a published figure")

    def plot_differences(self) -> "Figure":
        """Plot each method's differences from the published figures, in tolerances."""
        return _figure(contents.published_charts(self), "differences", "two cells with a published figure")

    def plot_ranks(self) -> "Figure":
        """Draw the critical-difference diagram."""
        needs = "three methods with differing scores on two data sets"
        return _figure(contents.rank_charts(ranking_of(self)), "ranks", needs)

    def plot_time(self) -> "Figure":
        """Plot each method's score against its processor time."""
        return _figure(contents.time_charts(self), "time", "two methods with scores")

    def plot_bias(self) -> "Figure":
        """Plot the best score on the grid against its bias-corrected estimate."""
        return _figure(contents.bias_charts(self), "bias", "two cells with `select: best`")

    def plot_claim(self, number: int) -> "Figure":
        """Plot the data sets of a `spearman` claim. Claims count from 1."""
        needs = f"claim {number} to be a `spearman` claim with a value"
        return _figure(contents.claim_charts(self), f"claim-{number}", needs)

    def plot_grid(self, method: str) -> "Figure":
        """Draw a method's score over the two parameters that matter most."""
        methods = list(self.record.config.methods)
        if method not in methods:
            raise InputError(f'no method "{method}". {suggest(method, methods)}')
        charts, name = contents.grid_charts(self, surfaces_of(self)), f"grid-{methods.index(method) + 1}"
        return _figure(charts, name, f"{method} to have a grid and `select: best`")


def _figure(charts: list[CaptionedChart], name: str, needs: str) -> "Figure":
    """Build the chart of that name, or say what it needs."""
    from arpm_bench.report.plots.drawing import build
    from arpm_bench.report.plots.style import house_style

    for captioned in charts:
        if captioned.name == name:
            with house_style():
                return build(captioned.chart)
    raise InputError(f"these results have no such figure: it needs {needs}.")
