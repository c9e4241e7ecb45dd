"""A toy set on its way through the layers, after Figures 1 and 3 of the R² paper."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from arpm_bench.illustrations.toys import DEPTH, TOYS, Search
from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.report.plots.style import COLOURS, SHAPES
from arpm_bench.report.wording import counted

_MESH = 300
_MARGIN = 0.08


def draw_layers(toy: str, searches: Sequence[Search]) -> Figure:
    """For the best model of each search: the rows as each layer gets them, and the decision regions."""
    X, y = TOYS[toy].points()
    figure = Figure((8.8, 2.65 * len(searches)), layout="constrained")
    for part, search in zip(figure.subfigures(len(searches), squeeze=False).flat, searches, strict=True):
        model, panels = search.best, part.subplots(1, DEPTH + 1)
        part.suptitle(
            f"{columns_text(search).capitalize()}: the best of {counted(len(search.accuracies), 'run')} "
            f"(seed {model.random_state})",
            fontweight="bold",
        )
        stages = zip(panels, model.staged_transform(X), model.staged_predict(X), strict=False)
        for number, (axes, rows, predicted) in enumerate(stages, start=1):
            _layer(axes, rows, y, model.layers_[number - 1].classifier.decision_function)
            axes.set_title(f"Layer {number}: {100 * np.mean(predicted == y):.1f}% right")
            axes.set_xlabel(_space_text(number, search.copies))
        x_mesh, y_mesh, mesh = _mesh(X)
        decision = model.decision_function(mesh).reshape(x_mesh.shape)
        panels[-1].contourf(x_mesh, y_mesh, decision, [-np.inf, 0, np.inf], colors=COLOURS[:2], alpha=0.2)
        _dots(panels[-1], X, y)
        panels[-1].set(title="Decision regions", xlabel="the input")
    return figure


def columns_text(search: Search) -> str:
    return "one copy of the columns" if search.copies == 1 else f"{search.copies} copies of the columns"


def _space_text(layer: int, copies: int) -> str:
    if layer == 1:
        return "the input, scaled"
    return f"after layer {layer - 1}" + (f", {2 * copies} columns in 2" if copies > 1 else "")


def _layer(axes: Axes, rows: Floats, y: Indices, decide: Callable[[Floats], Floats]) -> None:
    """The rows and the layer's hyperplane, in a plane that shows on which side each row lies."""
    decision, originals = decide(rows), rows[:, :2]
    copies = rows.shape[1] // 2
    if np.array_equal(rows, np.tile(originals, copies)):
        x_mesh, y_mesh, mesh = _mesh(originals)
        surface = decide(np.tile(mesh, copies)).reshape(x_mesh.shape)
        axes.contour(x_mesh, y_mesh, surface, [0], colors="black", linewidths=0.8)
        _dots(axes, originals, y)
        return
    # Upwards is the hyperplane's normal; across, the direction within it in which the rows spread most.
    normal = decide(np.eye(rows.shape[1])) - decide(np.zeros((1, rows.shape[1])))
    within = rows - np.outer(rows @ normal, normal) / (normal @ normal or 1)
    axes.axhline(0, color="black", linewidth=0.8)
    _dots(axes, np.column_stack([PCA(1, svd_solver="full").fit_transform(within), decision]), y)


def _mesh(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The x and the y of a mesh around the points, and the same as rows."""
    least, most = points.min(axis=0), points.max(axis=0)
    x, y = np.meshgrid(
        *np.linspace(least - _MARGIN * (most - least), most + _MARGIN * (most - least), _MESH).T
    )
    return x, y, np.column_stack([x.ravel(), y.ravel()])


def _dots(axes: Axes, points: Floats, y: Indices) -> None:
    for code in (0, 1):
        look: dict[str, Any] = {
            "color": COLOURS[code],
            "marker": SHAPES[2 * code],
            "markersize": 2.4,
            "markeredgewidth": 0,
        }
        axes.plot(*points[y == code].T, linestyle="", **look)
    axes.set(xticks=[], yticks=[], box_aspect=1)
    axes.spines[:].set_visible(True)
    axes.spines[:].set_color("0.6")
