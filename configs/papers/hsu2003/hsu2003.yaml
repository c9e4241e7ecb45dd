title: Hsu, Chang and Lin (2003), A Practical Guide to Support Vector Classification

datasets: [svmguide1, svmguide2, svmguide3]

# For svmguide2. The other two have test files.
cv: {folds: 5}

control: Scaled tuned

methods:
  Raw default:
    estimator: sklearn.svm.SVC
    params: {C: 1, gamma: auto}
  Scaled default:
    estimator: sklearn.svm.SVC
    params: {C: 1, gamma: auto}
    scale: minmax
  # The points that the grid search found, as reported. The search itself is not run again.
  Scaled tuned:
    estimator: sklearn.svm.SVC
    scale: minmax
    per_dataset:
      svmguide1: {params: {C: 2, gamma: 2}}
      svmguide2: {params: {C: 2, gamma: 0.5}}
      svmguide3: {params: {C: 128, gamma: 0.125}}

published:
  path: published.csv
  source: >-
    Hsu, Chang and Lin (2003), second-hand. The default columns of svmguide2 and svmguide3, and their tuned
    points, are a translator's rerun

quick:
  datasets: [svmguide1, svmguide3]

claims:
  - says: Scaling the features improves the default SVM
    compare: {method: Scaled default, is: better, than: [Raw default], across: all}
  - says: Tuning C and gamma improves it further
    compare: {method: Scaled tuned, is: better, than: [Scaled default], across: all}
