"""The grids of the linear SVM and the ELM."""

import numpy as np
from sklearn.base import clone

from arpm_bench.models import elm, linear_svm
from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import winners
from arpm_bench.models.sweeps import Points, group_by, values_of


def sweep_linear_svm(
    svm: linear_svm.LinearSVM, points: Points, X: Floats, y: Indices, X_test: Floats
) -> Indices:
    """Solve at each C from a cold start, as a lone fit does: a warm one would end elsewhere within tol."""
    solutions = [linear_svm.solve_path(svm, X, y, [C])[0] for C in values_of(svm, points, "C")]
    return np.array([winners(planes.decision_function(X_test)) for planes in solutions])


def sweep_elm(model: elm.ELMClassifier, points: Points, X: Floats, y: Indices, X_test: Floats) -> Indices:
    """One hidden layer and one SVD serve every C."""
    labels = np.empty((len(points), len(X_test)), np.int64)
    costs = values_of(model, points, "C")
    for (n_hidden,), places in group_by(model, points, "n_hidden").items():
        sized = clone(model).set_params(n_hidden=n_hidden)
        hidden = elm.draw_hidden(sized, X.shape[1], sized.random_state)
        inputs = elm.features(sized, hidden, X_test)
        solutions = elm.solve_path(sized, hidden, X, y, [costs[place] for place in places])
        labels[places] = [winners(planes.decision_function(inputs)) for planes in solutions]
    return labels
