import itertools
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np

from arpm_bench.locations import cache_folder
from arpm_bench.report.plots.agreement import claim_charts, published_charts
from arpm_bench.report.plots.cache import picture_of
from arpm_bench.report.plots.charts import CaptionedChart, Dot, RankDiagram, Scatter, Series
from arpm_bench.report.plots.drawing import plot
from arpm_bench.report.plots.style import house_style


def test_crowded_points_all_get_labels_that_do_not_overlap():
    cloud = [*np.random.default_rng(0).normal(1, 0.03, (22, 2)), (0.5, 0.6)]
    dots = tuple(Dot(x, y, f"data set {i}") for i, (x, y) in enumerate(cloud))
    with house_style():
        (axes,) = plot(Scatter("x", "y", (Series("measured", dots),))).axes
        boxes = [text.get_window_extent() for text in axes.texts]
    assert {text.get_text() for text in axes.texts} == {dot.label for dot in dots}
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_bars_join_the_largest_groups_within_the_critical_difference():
    with house_style():
        (axes,) = plot(RankDiagram(tuple(zip("ABCDE", [1, 1.5, 2, 2.6, 5], strict=True)), 1.2)).axes
    assert [list(line.get_xdata()) for line in axes.lines if line.get_linewidth() > 2] == [[1, 2], [1.5, 2.6]]


def test_the_dots_are_the_cells(awkward):
    (scores,) = published_charts(awkward)
    (lower,) = (series.dots for series in scores.chart.series if series.name == "lower (worse)")
    assert [(dot.x, dot.y, dot.bar) for dot in lower] == [(80, 70, 2)]
    (claim,) = claim_charts(awkward)
    assert Dot(60, 66, "glass") in claim.chart.series[-1].dots


RANKS = CaptionedChart("ranks", "", RankDiagram((("A", 1.0), ("B", 2.0), ("C", 3.0)), 1.2))


def test_a_cached_figure_needs_no_matplotlib():
    drawn = picture_of(RANKS)
    program = (
        "import pickle, sys; import arpm_bench.report.folder;"
        "from arpm_bench.report.plots.cache import picture_of;"
        "chart, drawn = pickle.load(sys.stdin.buffer);"
        "print(picture_of(chart) == drawn, 'matplotlib' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps((RANKS, drawn)))
    assert output.split() == [b"True", b"False"]


def test_no_state_of_the_cache_changes_a_figure(monkeypatch):
    drawn = picture_of(RANKS)
    (path,) = (cache_folder() / "figures").iterdir()
    path.write_bytes(path.read_bytes().replace(b"CD = 1.20", b"CD = 9.99"))
    assert picture_of(RANKS) == drawn
    assert "CD = 1.50" in picture_of(replace(RANKS, chart=replace(RANKS.chart, critical_difference=1.5))).svg
    monkeypatch.setenv("ARPM_BENCH_CACHE", str(path / "no folder"))
    assert picture_of(RANKS) == drawn
