# The paper's footnote 2: random unit hyperplanes before the last layer.
title: The R2_random+SVM grid
extends: grid/r2svm
methods:
  R2SVM: null
  R2_random+SVM:
    estimator: arpm_bench.R2Classifier
    params: {middle: random}
    grid:
      recurrent: [true, false]
      scale: [true, false]
      fit_c: [true, false]
      alpha: {from: 0.1, to: 2.0, count: 8}
      depth: {from: 1, to: 10}
    select: best
    seeds: 3
published: {ignore: [SVM+RBF*]}
deviations:
  - {dataset: crashes, method: R2_random+SVM, verdict: higher, measured: 96.2, reason: Unexplained.}
  - {dataset: german, method: R2_random+SVM, verdict: higher, measured: 76.8, reason: Unexplained.}
  - {dataset: glass, method: R2_random+SVM, verdict: higher, measured: 65.4, reason: Unexplained.}
  - {dataset: liver, method: R2_random+SVM, verdict: higher, measured: 70.4, reason: Unexplained.}
  - {dataset: svmguide4, method: R2_random+SVM, verdict: higher, measured: 83.8, reason: Unexplained.}
  - {dataset: vehicle, method: R2_random+SVM, verdict: higher, measured: 79.6, reason: Unexplained.}
  - {dataset: vowel, method: R2_random+SVM, verdict: higher, measured: 52.0, reason: Unexplained.}
claims:
  - says: "Hypothesis 1: R2_random+SVM is weak where a linear model is weak"
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2_random+SVM` / `SVM+RBF`"}
  - says: "Hypothesis 2 as computed: R2_random+SVM does better on a low-dimensional manifold"
    spearman: {x: (d - M) / d, y: "`R2_random+SVM` / `SVM+RBF`"}
  - says: "Hypothesis 2 as worded: R2_random+SVM's accuracy rises with d - M"
    spearman: {x: d - M, y: "`R2_random+SVM`"}
    expect: fails
