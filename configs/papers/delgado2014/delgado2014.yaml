title: >-
  Fernández-Delgado and others (2014), Do we Need Hundreds of Classifiers to Solve Real World Classification
  Problems?

# Each set comes standardised, with one half split to tune on and four splits to score.
datasets: [delgado-all]

methods:
  lda_R:
    estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
    readings:
      # The default solver ignores an input that is constant within every class, though it may part them.
      slight-shrinkage: {params: {solver: lsqr, shrinkage: 0.0001}}
  knn_R:
    estimator: sklearn.neighbors.KNeighborsClassifier
    grid:
      n_neighbors: {from: 1, to: 37, step: 2}
    select: once
    # No more neighbours than the tuning has training rows.
    per_dataset:
      balloons: {grid: {n_neighbors: {from: 1, to: 7, step: 2}}}
      lenses: {grid: {n_neighbors: {from: 1, to: 11, step: 2}}}
      lung-cancer: {grid: {n_neighbors: {from: 1, to: 15, step: 2}}}
      trains: {grid: {n_neighbors: {from: 1, to: 5, step: 2}}}
  svm_C:
    estimator: sklearn.svm.SVC
    grid:
      C: {base: 2, from: -5, to: 14}
      gamma: {base: 2, from: -16, to: 8}
    select: once
  rforest_R:
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 500}
  parRF_caret:
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 500}
    grid:
      max_features: [2, 4, 6, 8]
    select: once

published:
  path: published.csv
  source: >-
    Fernández-Delgado and others (2014), from a public copy of the authors' results file, whose five column
    means agree with the paper

quick:
  datasets: [balance-scale, ecoli, glass, ionosphere, iris, seeds, statlog-heart, wine]
  methods: [lda_R, knn_R, svm_C]

deviations:
  - {dataset: heart-va, method: knn_R, verdict: higher, measured: 39.50, reason: Unexplained.}
  - {dataset: pima, method: knn_R, verdict: lower, measured: 73.83, reason: Unexplained.}
  - {dataset: titanic, method: knn_R, verdict: lower, measured: 75.77, reason: Unexplained.}
  - {dataset: zoo, method: lda_R, verdict: lower, measured: 80.00, reading: slight-shrinkage,
      reason: "Some inputs of zoo are constant within every class, and scikit-learn's default solver ignores them."}
  - {dataset: energy-y1, method: rforest_R, verdict: higher, measured: 97.01, reason: Unexplained.}
  - {dataset: ionosphere, method: svm_C, verdict: lower, measured: 89.49, reason: Unexplained.}
  - {dataset: mammographic, method: rforest_R, verdict: lower, measured: 78.33, reason: Unexplained.}
  - {dataset: pittsburg-bridges-MATERIAL, method: svm_C, verdict: higher, measured: 91.35, reason: Unexplained.}
  - {dataset: pittsburg-bridges-TYPE, method: svm_C, verdict: lower, measured: 61.54, reason: Unexplained.}
  - {dataset: pittsburg-bridges-TYPE, method: rforest_R, verdict: lower, measured: 59.62, reason: Unexplained.}
  - {dataset: post-operative, method: rforest_R, verdict: lower, measured: 57.95, reason: Unexplained.}
  - {dataset: contrac, method: parRF_caret, verdict: lower, measured: 51.29, reason: Unexplained.}
  - {dataset: oocytes_merluccius_nucleus_4d, method: parRF_caret, verdict: lower, measured: 78.63,
      reason: Unexplained.}
  - {dataset: teaching, method: svm_C, verdict: higher, measured: 58.55, reason: Unexplained.}

claims:
  - says: A random forest is the best classifier
    compare: {method: parRF_caret, is: better, than: [lda_R, knn_R, svm_C], across: mean}
    expect: fails
  - says: The Gaussian SVM comes second
    compare: {method: svm_C, is: better, than: [lda_R, knn_R], across: mean}
  - says: The difference between the two is not significant
    compare: {method: svm_C, is: not_worse, than: [parRF_caret], across: mean}
