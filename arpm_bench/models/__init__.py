"""scikit-learn estimators, their numba kernels and sweeps. Imports nothing else from the package."""
