"""A(C|x) against A(not C|x), after Figures 1 and 2 of the aRPM paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder

from arpm_bench.data.dataset import Dataset
from arpm_bench.errors import InputError
from arpm_bench.models.arpm.machine import ARPMClassifier
from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.report.plots.labels import fitted
from arpm_bench.report.plots.style import COLOURS

FOLDS = 10
MAX_CLASSES = 30
_VECTOR_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Machine:
    """What one variant of aRPM makes of each row."""

    title: str
    activations: Floats
    """(N, K): A(C|x)."""
    nodes: float
    """The mean over the fits."""
    accuracy: float
    """In percent."""
    held_out: bool

    @property
    def rows(self) -> str:
        return "held-out rows" if self.held_out else "training rows"


def fit_machines(dataset: Dataset, seed: int = 0, held_out: bool = True) -> list[Machine]:
    """Without and with the margin test. A row is held out by cross-validation, or else trained on."""
    if len(dataset.classes) > MAX_CLASSES:
        raise InputError(
            f"{dataset.name}: {len(dataset.classes)} classes are too many for a row each; the most is "
            f"{MAX_CLASSES}. Check --target, or merge the rare classes."
        )
    X = dataset.X
    y = dataset.y
    machines = []
    splits = _splits(dataset, seed) if held_out else [(np.arange(len(y)), np.arange(len(y)))]
    for margin, title in ((False, "Without the margin test"), (True, "With the margin test")):
        activations = np.zeros((len(y), len(dataset.classes)))
        right = 0
        nodes = 0
        for train, test in splits:
            encoder = _encoder(dataset).fit(X[train])
            model = ARPMClassifier(margin=margin, random_state=seed).fit(
                encoder.transform(X[train]), y[train]
            )
            rows = encoder.transform(X[test])
            activations[test] = model.activations(rows)
            right += int(np.count_nonzero(model.predict(rows) == y[test]))
            nodes += len(model.network_.intervals) + len(model.network_.kernels)
        machines.append(Machine(title, activations, nodes / len(splits), 100 * right / len(y), held_out))
    return machines


def draw_scatterogram(dataset: Dataset, machines: Sequence[Machine]) -> Figure:
    """A row for each class C, and a column for each machine."""
    rows = len(dataset.classes)
    figure = Figure((3.0 * len(machines), 2.9 * rows + 0.7), layout="constrained")
    figure.suptitle(fitted(f"{dataset.name}, {machines[0].rows}", 60), fontweight="bold")
    panels = figure.subplots(rows, len(machines), squeeze=False)
    for (code, column), axes in np.ndenumerate(panels):
        machine = machines[column]
        own = machine.activations[:, code]
        others = np.delete(machine.activations, code, axis=1).sum(axis=1)
        _panel(axes, own, others, dataset.y == code)
        heading = f"{machine.title}\n" if code == 0 else ""
        axes.set_title(heading + fitted(f"C = {dataset.classes[code]}", 30))
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _splits(dataset: Dataset, seed: int) -> list[tuple[Indices, Indices]]:
    """No more folds than the smallest class has rows, so that every fit sees every class."""
    sizes = np.bincount(dataset.y)
    if sizes.min() < 2:
        raise InputError(
            f'{dataset.name}: the class "{dataset.classes[sizes.argmin()]}" has one row, which cannot be '
            "held out. Remove that row, or pass --training-rows."
        )
    folds = StratifiedKFold(min(FOLDS, int(sizes.min())), shuffle=True, random_state=seed)
    return list(folds.split(dataset.X, dataset.y))


def _encoder(dataset: Dataset) -> ColumnTransformer:
    text = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    numbers = SimpleImputer(strategy="median", keep_empty_features=True)
    return ColumnTransformer([("text", text, sorted(dataset.levels))], remainder=numbers)


def _panel(axes: Axes, own: Floats, others: Floats, members: NDArray[np.bool_]) -> None:
    """Rows with equal activations share a dot, whose area grows with their number."""
    for rows, label, colour, shape in (
        (members, "rows of class C", COLOURS[0], "o"),
        (~members, "rows of other classes", COLOURS[1], "x"),
    ):
        dots, counts = np.unique(np.column_stack([own, others])[rows].round(2), axis=0, return_counts=True)
        look: dict[str, Any] = (
            {"facecolors": "none", "edgecolors": colour} if shape == "o" else {"color": colour}
        )
        axes.scatter(
            dots[:, 0],
            dots[:, 1],
            s=np.minimum(9 * np.sqrt(counts), 90),
            marker=shape,
            linewidths=0.7,
            label=label,
            rasterized=len(own) > _VECTOR_ROWS,
            **look,
        )
    top = max(own.max(), others.max(), 1)
    limits = -0.05 * top, 1.05 * top
    axes.plot(limits, limits, color="0.4", linewidth=0.6, zorder=0)
    axes.set(xlim=limits, ylim=limits, xlabel="A(C|x)", ylabel="A(not C|x)", box_aspect=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))
