# What `audit` knows of a rival's estimator: whether it needs scaled input, and what to search where the
# paper searched nothing. The first family that fits counts. `standard` takes that standard method's grid.
- classes: [KNeighborsClassifier, KNeighborsRegressor]
  needs_scaling: true
  standard: knn

- classes: [SVC, SVR, NuSVC, NuSVR]
  when: {kernel: precomputed}

- classes: [SVC, CalibratedSVC]
  when: {kernel: rbf}
  needs_scaling: true
  standard: svm

# A large C takes these very long.
- classes: [SVC, LinearSVC, LinearSVM]
  needs_scaling: true
  grid: {C: {loguniform: [0.01, 10]}}

# C is in the target's unit here, which may be any.
- classes: [SVR]
  when: {kernel: rbf}
  needs_scaling: true
  grid: {C: {loguniform: [0.5, 500]}, gamma: {loguniform: [0.001, 0.5]}}

- classes: [SVR, LinearSVR]
  needs_scaling: true
  grid: {C: {loguniform: [0.01, 10]}}

- classes: [LogisticRegressionCV, RidgeCV, RidgeClassifierCV, LassoCV, ElasticNetCV]
  needs_scaling: true
  tunes_itself: true

# From scikit-learn 1.10 on, LogisticRegression has alpha in place of C.
- classes: [LogisticRegression]
  when: {C: deprecated}
  needs_scaling: true
  grid: {alpha: {loguniform: [0.001, 1000]}}

- classes: [LogisticRegression, Logistic]
  needs_scaling: true
  standard: linear

- classes: [Ridge, RidgeClassifier]
  needs_scaling: true
  grid: {alpha: {loguniform: [0.001, 1000]}}

- classes: [Lasso, ElasticNet, MLPClassifier, MLPRegressor]
  needs_scaling: true
  grid: {alpha: {loguniform: [0.0001, 1]}}

- classes: [ELMClassifier, GaussianProcessClassifier, GaussianProcessRegressor, KernelRidge, NearestCentroid,
            NuSVC, NuSVR, Perceptron, RadiusNeighborsClassifier, RadiusNeighborsRegressor, SGDClassifier,
            SGDRegressor]
  needs_scaling: true

- classes: [RandomForestClassifier, RandomForestRegressor, ExtraTreesClassifier, ExtraTreesRegressor]
  standard: forest

- classes: [HistGradientBoostingClassifier, HistGradientBoostingRegressor]
  standard: boosting

- classes: [GradientBoostingClassifier, GradientBoostingRegressor, XGBClassifier, XGBRegressor]
  grid: {learning_rate: {loguniform: [0.03, 0.3]}, max_depth: [2, 3, 4, 6], subsample: {uniform: [0.6, 1]}}

- classes: [LGBMClassifier, LGBMRegressor]
  grid:
    learning_rate: {loguniform: [0.03, 0.3]}
    num_leaves: [4, 8, 16, 31]
    min_child_samples: [2, 5, 10, 20]

- classes: [AdaBoostClassifier, AdaBoostRegressor]
  grid: {learning_rate: {loguniform: [0.1, 1.5]}}

- classes: [DecisionTreeClassifier, DecisionTreeRegressor]
  grid: {max_depth: [3, 5, 8, null], min_samples_leaf: [1, 2, 5, 10]}
