title: Duan and others (2020), NGBoost, Table 3

task: regression
metric: rmse
datasets: [concrete, power, wine, yacht]

cv:
  splitter: {object: permutations.Permutations, params: {n_splits: 20}}
  inner: {holdout: 0.2}

control: NGBoost

methods:
  NGBoost:
    estimator: staged_ngboost.StagedNGBoost
    optional: true
  Elastic Net:
    estimator: sklearn.linear_model.ElasticNet
    scale: standard
    params: {max_iter: 10000}
    grid:
      l1_ratio: [0.01, 0.7, 0.99]
      alpha: [0.00005, 0.0001, 0.0005, 0.001, 0.005, 0.01]
  Random Forest:
    estimator: sklearn.ensemble.RandomForestRegressor
    params: {n_estimators: 500}
  Gradient Boosting:
    estimator: sklearn.ensemble.GradientBoostingRegressor
    grid:
      learning_rate: [0.01, 0.05, 0.1]
      max_depth: [3, 4]
      n_estimators: {from: 50, to: 1000, step: 50}

published:
  path: published.csv
  source: Duan and others (2020), Table 3, from the text on arXiv
  ignore: [boston, energy, kin8nm, naval, protein, year msd, GAMLSS, Distributional Forest]

quick:
  datasets: [concrete, wine, yacht]
  methods: [Elastic Net]

deviations:
  - {dataset: concrete, method: Elastic Net, verdict: lower, measured: 10.32, reason: Unexplained.}
  - {dataset: wine, method: Elastic Net, verdict: higher, measured: 0.6541, reason: Unexplained.}
  - {dataset: wine, method: Random Forest, verdict: higher, measured: 0.5678, reason: Unexplained.}
  - {dataset: wine, method: Gradient Boosting, verdict: higher, measured: 0.5943, reason: Unexplained.}
  - {dataset: yacht, method: Elastic Net, verdict: higher, measured: 8.946, reason: Unexplained.}

claims:
  - says: NGBoost's point estimates are competitive with those of methods made for them
    compare: {method: NGBoost, is: not_worse, than: [Elastic Net, Random Forest, Gradient Boosting], across: most}
