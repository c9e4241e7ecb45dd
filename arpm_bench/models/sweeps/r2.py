"""The grid of the recursive model: all depths from one fit, and each distinct layer fitted once."""

from dataclasses import replace

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import winners
from arpm_bench.models.layers import Fits, apply_layers, draw_layers, fit_layers
from arpm_bench.models.r2 import R2Classifier, recipe_of
from arpm_bench.models.sweeps import Points, group_by, values_of


def sweep_r2(model: R2Classifier, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices:
    base, depths = recipe_of(model), values_of(model, points, "depth")
    draws = draw_layers(model.random_state, max(depths), int(y.max()) + 1, X.shape[1] * model.copies)
    labels = np.empty((len(points), len(X_test)), np.int64)
    fits: Fits = {}
    chains = group_by(model, points, "fit_c", "scale", "alpha", "recurrent")
    for (fit_c, scale, alpha, recurrent), places in sorted(chains.items(), reverse=True):
        recipe = replace(base, fit_c=fit_c, scale=scale, alpha=alpha, recurrent=recurrent)
        layers = fit_layers(recipe, draws[: max(depths[place] for place in places)], X, y, fits)
        stages = [winners(decision) for _, decision in apply_layers(recipe, layers, X_test)]
        labels[places] = [stages[depths[place] - 1] for place in places]
    return labels
