title: A decision tree on iris, against the figure on Weka's wiki
datasets: [iris]
cv: {folds: 10, repeats: 10}
methods:
  Tree:
    estimator: sklearn.tree.DecisionTreeClassifier
    params: {criterion: entropy}
published:
  path: weka-iris-published.csv
  source: Weka's wiki, for J48
