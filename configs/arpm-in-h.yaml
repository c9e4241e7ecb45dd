# The aRPM paper says that other classifiers improve "in all cases" in its space H, and prints no figures.
# Each classifier here has its default parameters, on the standardised input and then on H.
title: Other classifiers in aRPM's space H
datasets: [appendicitis, diabetes, glass, cleveland, liver, wine, parity8, parity10]
cv: {folds: 10, repeats: 3, seed: 0}

methods:
  NB: {estimator: arpm_bench.KernelNB, scale: standard}
  NB in H:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps: [&to_h [h, {estimator: arpm_bench.ARPMClassifier}], [nb, {estimator: arpm_bench.KernelNB}]]
  5NN: {estimator: sklearn.neighbors.KNeighborsClassifier, scale: standard}
  5NN in H:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps: [*to_h, [knn, {estimator: sklearn.neighbors.KNeighborsClassifier}]]
  SSV: {estimator: arpm_bench.SSVTreeClassifier, scale: standard}
  SSV in H:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps: [*to_h, [tree, {estimator: arpm_bench.SSVTreeClassifier}]]
  SVM: {estimator: sklearn.svm.SVC, scale: standard}
  SVM in H:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps: [*to_h, [svm, {estimator: sklearn.svm.SVC}]]
  MLP: {estimator: sklearn.neural_network.MLPClassifier, scale: standard}
  MLP in H:
    estimator: sklearn.pipeline.Pipeline
    params:
      steps: [*to_h, [network, {estimator: sklearn.neural_network.MLPClassifier}]]

claims:
  - says: Naive Bayes improves in H on every data set
    compare: {method: NB in H, is: better, than: [NB]}
    expect: fails
  - says: Nearest neighbours improve in H on every data set
    compare: {method: 5NN in H, is: better, than: [5NN]}
    expect: fails
  - says: The decision tree improves in H on every data set
    compare: {method: SSV in H, is: better, than: [SSV]}
    expect: fails
  - says: The Gaussian SVM improves in H on every data set
    compare: {method: SVM in H, is: better, than: [SVM]}
    expect: fails
  - says: The neural network improves in H on every data set
    compare: {method: MLP in H, is: better, than: [MLP]}
    expect: fails
