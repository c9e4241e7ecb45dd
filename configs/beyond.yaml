# aRPM+ on data that played no part in choosing it: the R² paper's sets, less the five that share rows with
# the aRPM paper's (diabetes, glass, heart, liver, wine4) and, for time, pendigits and satimage.
# docs/beyond.md has the results.
title: aRPM+ on 16 other data sets

datasets: [australian, bank, breast_cancer, crashes, fourclass, german, indian, ionosphere, iris, segment,
  sonar, splice, svmguide2, svmguide4, vehicle, vowel]

cv: {folds: 5, repeats: 5, inner_folds: 5, seed: 0}
control: aRPM+

methods:
  aRPM+:
    estimator: arpm_bench.ARPMPlusClassifier
  aRPM(LDA):
    estimator: arpm_bench.ARPMClassifier
    params: {readout: lda}
  SVM(G):  # Table 2's grid.
    estimator: sklearn.svm.SVC
    params: {kernel: rbf}
    scale: standard
    grid:
      C: {base: 2, from: -3, to: 7, step: 2}
      gamma: {base: 2, from: -9, to: 1, step: 2}
  Extra trees:
    estimator: sklearn.ensemble.ExtraTreesClassifier
  Boosting:
    estimator: sklearn.ensemble.HistGradientBoostingClassifier

claims:
  - says: aRPM+ beats the tuned Gaussian SVM on most data sets
    compare: {method: aRPM+, is: better, than: [SVM(G)], across: most}
  - says: aRPM+ beats the paper's aRPM(LDA) on most data sets
    compare: {method: aRPM+, is: better, than: [aRPM(LDA)], across: most}
