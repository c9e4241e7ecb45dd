"""This tool beside the plain scikit-learn way. docs/performance.md has the method and the current figures."""
