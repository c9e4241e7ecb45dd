"""The grid of the recursive model: all depths from one fit, and each distinct layer fitted once."""

from dataclasses import replace

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import winners
from arpm_bench.models.layers import Trainer, apply_layers, draw_layers
from arpm_bench.models.r2 import R2Classifier, recipe_of
from arpm_bench.models.sweeps import Points, group_by, values_of

_SHAPING = ("fit_c", "scale", "alpha", "recurrent", "use_prev")
"""Points that agree on these are depths of one stack. Stacks with fit_c are fitted first, so it leads."""


def sweep_r2(model: R2Classifier, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices:
    """Fit each stack to its greatest depth, and read the shallower points from its stages."""
    base = recipe_of(model)
    depths = values_of(model, points, "depth")
    draws = draw_layers(model.random_state, max(depths), int(y.max()) + 1, X.shape[1] * model.copies)
    trainer = Trainer(base.estimator, X, y)
    labels = np.empty((len(points), len(X_test)), np.int64)
    for values, places in sorted(group_by(model, points, *_SHAPING).items(), reverse=True):
        recipe = replace(base, **dict(zip(_SHAPING, values, strict=True)))
        deepest = max(depths[place] for place in places)
        layers = trainer.fit(recipe, draws[:deepest])
        stages = [winners(decision) for _, decision in apply_layers(recipe, layers, X_test)]
        labels[places] = [stages[depths[place] - 1] for place in places]
    return labels
