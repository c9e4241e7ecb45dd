title: Cortez and others (2009), Modeling wine preferences by data mining from physicochemical properties, Table 2

task: regression
metric: mae
datasets: [red, white]
cv: {folds: 5, repeats: 20}

# The paper searches each model's size or width in every fold, and drops an input or two. These are the
# averages that it reports, on all inputs.
control: SVM

methods:
  MR:
    estimator: sklearn.linear_model.LinearRegression
    scale: standard
  NN:
    estimator: sklearn.compose.TransformedTargetRegressor
    scale: standard
    params:
      transformer: {estimator: sklearn.preprocessing.StandardScaler}
      regressor:
        estimator: sklearn.neural_network.MLPRegressor
        params: {activation: logistic, solver: lbfgs, alpha: 0}
    per_dataset:
      red: {params: {regressor__hidden_layer_sizes: [1]}}
      white: {params: {regressor__hidden_layer_sizes: [2]}}
  SVM:
    estimator: sklearn.compose.TransformedTargetRegressor
    scale: standard
    params:
      transformer: {estimator: sklearn.preprocessing.StandardScaler}
      regressor: {estimator: sklearn.svm.SVR, params: {C: 3, epsilon: 0.01}}
    per_dataset:
      red: {params: {regressor__gamma: 1.1408}}  # 2^0.19
      white: {params: {regressor__gamma: 2.9282}}  # 2^1.55

published:
  path: published.csv
  source: Cortez and others (2009), Table 2, from the authors' preprint

quick:
  datasets: [red]
  methods: [MR, NN]

claims:
  - says: The SVM outperforms multiple regression and the neural network
    compare: {method: SVM, is: better, than: [MR, NN], across: all}
