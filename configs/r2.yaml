# S. Jastrzębski and I. Sieradzki, "On Certain Limitations of Recursive Representation Model", Schedae
# Informaticae 25 (2016), doi:10.4467/20838476SI.16.003.6184. docs/reproduction.md lists our choices.
title: The R² paper, all eight columns

datasets: [r2-all]

cv: {folds: 5, repeats: 1, seed: 0}

control: R2SVM

methods:
  R2SVM: &r2
    estimator: arpm_bench.R2Classifier
    grid:
      recurrent: [true, false]
      scale: [true, false]
      fit_c: [true, false]
      alpha: {from: 0.1, to: 2.0, count: 8}
      depth: {from: 1, to: 10}
    select: best
    seeds: 3
    readings:
      use-prev: &use_prev  # The authors' grid had a switch that the paper omits, and five alphas.
        grid: &their_grid {use_prev: [false, true], alpha: [0.1, 0.5, 1, 1.5, 2]}
        source: &code the authors' code (github.com/gmum/r2-learner)
        costly: true
  R2ELM:
    <<: *r2
    params:
      estimator: {estimator: arpm_bench.ELMClassifier, params: {activation: linear, n_hidden: 60, C: 100}}
    readings:
      use-prev:
        <<: *use_prev
        grid: {<<: *their_grid, estimator__n_hidden: {from: 20, to: 100, step: 20}}
  # The paper does not mention class weights. The authors' code had them when these three columns were run.
  R2_1+SVM:
    <<: *r2
    params:
      estimator: &balanced {estimator: arpm_bench.LinearSVM, params: {class_weight: balanced}}
      middle: ones
    readings: &weighted_readings
      use-prev: *use_prev
      capped-liblinear:  # Their solver, which stops after 1,000 passes, on their grid.
        params:
          estimator:
            estimator: sklearn.svm.LinearSVC
            params: {loss: hinge, max_iter: 1000, class_weight: balanced}
        grid: *their_grid
        seeds: 1  # Even so, a cell takes up to half an hour.
        source: *code
        costly: true
  R2*SVM:
    <<: *r2
    params: {estimator: *balanced, copies: 3}
    readings: *weighted_readings
  R2*_1+SVM:
    <<: *r2
    params: {estimator: *balanced, copies: 3, middle: ones}
    readings: *weighted_readings
  SVM+RBF:
    estimator: sklearn.svm.SVC
    scale: minmax
    grid:
      C: {base: e, from: -7, to: 6}
      gamma: {base: e, from: -10, to: 10}
    select: best
  ELM+SIG:
    estimator: arpm_bench.ELMClassifier
    scale: minmax
    grid:
      n_hidden: {from: 20, to: 100, step: 20}
      C: {base: 10, from: 0, to: 6}
    select: best
  SVM:
    estimator: arpm_bench.LinearSVM
    scale: minmax
    grid:
      C: {base: e, from: -7, to: 6}
    select: best

terms:
  alpha: how far each layer displaces the input
  depth: the number of layers
  fit_c: whether each layer picks its own C, by training accuracy
  recurrent: whether all earlier layers displace the input, or only the last
  scale: whether the input is scaled to [-1, 1] before each layer
  use_prev: whether a layer displaces its own input, or the original one

published:
  path: r2-published.csv
  source: the authors' notebook (github.com/gmum/r2-learner, 2015)
  ignore: [R2_random+SVM, SVM+RBF*]
  not_comparable:
    satimage: the paper's 10870 rows repeat 4435 of them across folds, and we use the 6435 distinct ones

deviations:
  - {dataset: crashes, method: R2_1+SVM, verdict: lower, measured: 91.5, reading: capped-liblinear,
      reason: &capped "The authors' solver stopped after 1,000 passes, where ours converges."}
  - {dataset: crashes, method: R2*_1+SVM, verdict: lower, measured: 91.6, reading: capped-liblinear,
      reason: *capped}
  - {dataset: fourclass, method: R2*_1+SVM, verdict: lower, measured: 73.8,
      reason: "Unexplained. Both readings overshoot the published figure."}
  - {dataset: indian, method: R2_1+SVM, verdict: lower, measured: 61.9, reading: use-prev,
      reason: "The authors' grid had use_prev, with which the best score is about the largest class's share."}
  - {dataset: indian, method: R2*SVM, verdict: lower, measured: 65.4, reading: capped-liblinear,
      reason: *capped}
  - {dataset: indian, method: R2*_1+SVM, verdict: lower, measured: 61.4, reading: use-prev,
      reason: "The authors' grid had use_prev, with which the best score is about the largest class's share."}
  - {dataset: svmguide4, method: R2_1+SVM, verdict: higher, measured: 83.5,
      reason: "Unexplained. The reading capped-liblinear closes only about half of the gap."}
  - {dataset: svmguide4, method: R2*_1+SVM, verdict: higher, measured: 85.5, reading: capped-liblinear,
      reason: *capped}
  - {dataset: vowel, method: R2SVM, verdict: lower, measured: 59.3, reading: use-prev,
      reason: "The authors' grid had use_prev, which the paper omits."}
  - {dataset: vowel, method: R2ELM, verdict: lower, measured: 49.4,
      reason: "Unexplained. The reading use-prev overshoots the published figure."}
  - {dataset: vowel, method: R2_1+SVM, verdict: higher, measured: 53.6, reading: capped-liblinear,
      reason: *capped}
  - {dataset: vowel, method: R2*_1+SVM, verdict: higher, measured: 77.5, reading: capped-liblinear,
      reason: *capped}

claims:
  - says: "Hypothesis 1: R2SVM is weak where a linear model is weak (the authors' 20 sets)"
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2SVM` / `SVM+RBF`", paper: 0.9}
    datasets: [r2-small]
  - says: "Hypothesis 2 as computed: R2SVM does better on a low-dimensional manifold (20 sets)"
    spearman: {x: (d - M) / d, y: "`R2SVM` / `SVM+RBF`", paper: 0.7}
    datasets: [r2-small]
  - says: "Hypothesis 2 as worded: R2SVM's accuracy rises with d - M (20 sets)"
    spearman: {x: d - M, y: "`R2SVM`"}
    datasets: [r2-small]
    expect: fails
  - says: Hypothesis 1 on all 23 sets
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2SVM` / `SVM+RBF`"}
  - says: Hypothesis 2 as computed, on all 23 sets
    spearman: {x: (d - M) / d, y: "`R2SVM` / `SVM+RBF`"}
  - says: Hypothesis 2 as worded, on all 23 sets
    spearman: {x: d - M, y: "`R2SVM`"}
    expect: fails
  - says: Hypothesis 1 for R2ELM
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2ELM` / `SVM+RBF`"}
  - says: Hypothesis 2 as computed, for R2ELM
    spearman: {x: (d - M) / d, y: "`R2ELM` / `SVM+RBF`"}
  - says: Hypothesis 2 as worded, for R2ELM
    spearman: {x: d - M, y: "`R2ELM`"}
    expect: fails
  - says: R2SVM and R2ELM are no better than SVM+RBF on most sets
    compare: {method: SVM+RBF, is: not_worse, than: [R2SVM, R2ELM], across: most}
  - says: Tripling the columns helps R2SVM on most sets
    compare: {method: R2*SVM, is: better, than: [R2SVM], across: most}
  - says: Tripling the columns helps R2_1+SVM on most sets
    compare: {method: R2*_1+SVM, is: better, than: [R2_1+SVM], across: most}
  - says: R2*_1+SVM is comparable to R2SVM on most sets
    compare: {method: R2*_1+SVM, is: not_worse, than: [R2SVM], across: most}
