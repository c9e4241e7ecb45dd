# Each idea of the aRPM paper's future work, added alone to aRPM(LDA), on the paper's eight sets.
# aRPM+ was chosen on these sets; beyond.yaml tests it on others. docs/beyond.md has the results.
title: aRPM's future work, one idea at a time

datasets: [appendicitis, diabetes, glass, cleveland, liver, wine, parity8, parity10]

cv: {folds: 10, repeats: 3, inner_folds: 5, seed: 0}
control: aRPM(LDA)

methods:
  aRPM(LDA):
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda}
  Coarse to fine:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, eta_scales: [4, 2, 1]}
  Kernels first:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, kernels_first: true}
  Impure:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, purity: 0.8}
  Signed:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, directions: [border, signed]}
  Centre lines:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, directions: [border, centres]}
  Laplacian:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, kernel: laplacian}
  Data widths:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, sigma_unit: data}
  Border centres:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, candidates: border, max_candidates: 64}
  Sampled centres:
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda, candidates: sample, max_candidates: 64}
  Bagging:  # The interval nodes of aRPM+ alone.
    estimator: arpm_bench.ARPMPlusClassifier
    params: {max_centres: 0}
  Kernel banks:  # Its kernel nodes alone.
    estimator: arpm_bench.ARPMPlusClassifier
    params: {rounds: 0}
  aRPM+:
    estimator: arpm_bench.ARPMPlusClassifier
  SVM(G):
    estimator: sklearn.svm.SVC
    params: {kernel: rbf}
    scale: standard
    grid:
      C: {base: 2, from: -3, to: 7, step: 2}
      gamma: {base: 2, from: -9, to: 1, step: 2}

claims:
  - says: aRPM+ solves parity
    threshold: {method: aRPM+, at_least: 100}
    datasets: [parity8, parity10]
