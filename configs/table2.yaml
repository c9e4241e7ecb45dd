# T. Maszczyk and W. Duch, "Almost Random Projection Machine with Margin Maximization and Kernel Features",
# ICANN 2010, doi:10.1007/978-3-642-15822-3_5. docs/reproduction.md lists what we had to choose.
title: The aRPM paper, Table 2

datasets:
  - {name: appendicitis, label: Appendicitis}
  - {name: diabetes, label: Diabetes}
  - {name: glass, label: Glass}
  - {name: cleveland, label: Heart}
  - {name: liver, label: Liver}
  - {name: wine, label: Wine}
  - {name: parity8, label: Parity8}
  - {name: parity10, label: Parity10}

cv: {folds: 10, repeats: 10, inner_folds: 5, seed: 0}

control: aRPM(LDA)

methods:
  NB:
    estimator: arpm_bench.KernelNB
    scale: standard
    readings:
      no-scaling: {costly: true}
  kNN:
    estimator: sklearn.neighbors.KNeighborsClassifier
    scale: standard
    grid:
      n_neighbors: {from: 1, to: 25}
  SSV:
    estimator: arpm_bench.SSVTreeClassifier
    scale: standard
    grid:  # From a single leaf to the full tree, so that a tie goes to the smaller tree.
      leaf_cost: [1000000, 32, 16, 12, 8, 6, 4, 3, 2, 1.5, 1, 0.5, 0]
  SVM(L):
    estimator: sklearn.svm.SVC
    params: {kernel: linear}
    scale: standard
    grid:
      C: {base: 2, from: -5, to: 5, step: 2}
    readings:
      strict-one-against-rest:
        estimator: one_against_rest.StrictSVM
        params: {kernel: null}
        cv: {repeats: 1}
        costly: true
  SVM(G):
    estimator: sklearn.svm.SVC
    params: {kernel: rbf}
    scale: standard
    grid:
      C: {base: 2, from: -3, to: 7, step: 2}
      gamma: {base: 2, from: -9, to: 1, step: 2}
  # aRPM standardises its input itself.
  aRPM-no:
    estimator: arpm_bench.ARPMClassifier
    params: {margin: false}
    readings:
      correlation-filter:  # The paper gives no threshold.
        grid: {min_correlation: [0.1, 0.2, 0.3, 0.4, 0.5]}
        cv: {repeats: 1}
        source: the paper's section 1, on the earlier version
        costly: true
  aRPM(WTA):
    estimator: arpm_bench.ARPMClassifier
    readings:
      algorithm-1:  # As printed, it draws only uniform directions; the border points come from section 2.
        params: {directions: [uniform]}
        source: the paper's Algorithm 1
        costly: true
      one-per-direction:
        params: {one_per_direction: true}
        source: line 10 of the paper's Algorithm 1
        costly: true
      eta-searched: &eta_searched
        grid: {eta: {from: 4, to: 15}}
        cv: {repeats: 1}
        source: the paper, which chose eta by cross-validation
        costly: true
  aRPM(LDA):
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda}
    readings:
      no-intervals:
        params: {directions: [uniform], intervals_in_h: false, C: 1}
        costly: true
      eta-searched: *eta_searched

published:
  path: table2-published.csv
  source: Maszczyk and Duch (2010), Table 2

deviations:
  - dataset: diabetes
    method: NB
    verdict: higher
    measured: 73.5
    reading: no-scaling
    reason: Unexplained. The paper does not say which naive Bayes it used, or on what scale.
  - dataset: diabetes
    method: aRPM(WTA)
    verdict: higher
    measured: 72.4
    reason: Unexplained. The published figure is below what always answering the larger class gets.
  - dataset: glass
    method: SVM(L)
    verdict: higher
    measured: 63.4
    reading: strict-one-against-rest
    reason: >-
      The published figure is near that of one-against-rest SVMs that lose every unclaimed or disputed row.
      Ours votes one against one.
  - {dataset: glass, method: aRPM-no, verdict: lower, measured: 56.8, reason: &inferred
      "Unexplained. aRPM-no comes from an earlier paper, and our reading of it is an inference."}
  - {dataset: wine, method: aRPM-no, verdict: higher, measured: 92.4, reason: *inferred}
  - {dataset: liver, method: aRPM(WTA), verdict: lower, measured: 61.4, reason: Unexplained.}
  - dataset: liver
    method: aRPM(LDA)
    verdict: lower
    measured: 66.2
    reading: no-intervals
    reason: &intervals The published figure appears when H leaves out the interval nodes.
  - {dataset: parity8, method: SVM(G), verdict: higher, measured: 37.0, reason: &chance
      "Both figures are below chance, where the score depends on the grid and the folds."}
  - {dataset: parity10, method: SVM(G), verdict: lower, measured: 42.4, reason: *chance}
  - {dataset: parity10, method: SVM(L), verdict: lower, measured: 40.2, reason: *chance}
  - {dataset: parity8, method: aRPM(LDA), verdict: higher, measured: 100.0, reading: no-intervals,
      reason: *intervals}
  - {dataset: parity10, method: aRPM(LDA), verdict: higher, measured: 100.0, reading: no-intervals,
      reason: *intervals}

claims:
  - says: The margin test improves aRPM on every data set
    compare: {method: aRPM(WTA), is: better, than: [aRPM-no], across: all}
    expect: fails
  - says: aRPM(LDA) is the best method on every data set, or equivalent to it
    compare:
      method: aRPM(LDA)
      is: not_worse
      than: [NB, kNN, SSV, SVM(L), SVM(G), aRPM-no, aRPM(WTA)]
      across: all
    expect: fails
  - says: aRPM(LDA) beats both SVMs on most data sets
    compare: {method: aRPM(LDA), is: better, than: [SVM(L), SVM(G)], across: most}
    expect: fails
  - says: aRPM(WTA) solves parity
    threshold: {method: aRPM(WTA), at_least: 100}
    datasets: [parity8, parity10]
