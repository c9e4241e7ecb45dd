title: Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, Tables 4.1, 12.3 and 12.4

datasets:
  - vowel
  - name: waveform
    generator: {object: waves.waveform, train: 300, test: 500}
    cv: {repeats: 10}

metric: error

methods:
  # Least squares on the indicators of the classes.
  Linear regression:
    estimator: sklearn.linear_model.RidgeClassifier
    params: {alpha: 1.0e-9}
  LDA:
    estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  QDA:
    estimator: sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis
  # scikit-learn's, with C in every version. So large a C is no penalty.
  Logistic regression:
    estimator: arpm_bench.models.standard.Logistic
    params: {C: 1.0e+12, max_iter: 5000, tol: 1.0e-7}
  CART:
    estimator: sklearn.tree.DecisionTreeClassifier
  Nearest neighbor:
    estimator: sklearn.neighbors.KNeighborsClassifier
    params: {n_neighbors: 1}

published:
  path: published.csv
  source: >-
    Hastie, Tibshirani and Friedman (2009), Tables 4.1, 12.3 and 12.4, from two conversions of the book's text
    (one for Table 12.3)
  values: error
  unit: fraction
  ignore: [Single-layer perceptron, MLP (88 hidden)]

quick:
  datasets: [vowel, waveform]

claims:
  - says: Masking hurts linear regression on the vowels, so that LDA beats it
    compare: {method: LDA, is: better, than: [Linear regression]}
    datasets: [vowel]
