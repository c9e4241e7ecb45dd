# The standard methods, which `standard: NAME` stands for. Each is an ordinary entry under `methods`, and a
# config's own keys are laid over it. With `grid: null`, the estimator keeps its library's defaults.
methods:
  linear:
    scale: standard
    draws: 20
    per_task:
      classification:
        estimator: arpm_bench.models.standard.Logistic
        grid:
          C: {loguniform: [0.001, 1000]}
      regression:
        estimator: sklearn.linear_model.Ridge
        grid:
          alpha: {loguniform: [0.001, 1000]}

  knn:
    scale: standard
    draws: 20
    grid:
      n_neighbors: [1, 3, 5, 7, 11, 15, 21, 31]
      weights: [uniform, distance]
      p: [1, 2]
    per_task:
      classification: {estimator: sklearn.neighbors.KNeighborsClassifier}
      regression: {estimator: sklearn.neighbors.KNeighborsRegressor}

  # With a Gaussian kernel.
  svm:
    scale: standard
    draws: 20
    per_task:
      classification:
        estimator: arpm_bench.models.standard.CalibratedSVC
        grid:
          C: {loguniform: [0.5, 500]}
          gamma: {loguniform: [0.001, 0.5]}
      regression:
        # C and epsilon are in the target's unit, so the target is standardised too.
        estimator: sklearn.compose.TransformedTargetRegressor
        params:
          regressor: {estimator: sklearn.svm.SVR}
          transformer: {estimator: sklearn.preprocessing.StandardScaler}
        grid:
          regressor__C: {loguniform: [0.5, 100]}
          regressor__gamma: {loguniform: [0.001, 0.5]}
          regressor__epsilon: {loguniform: [0.01, 0.3]}

  forest:
    draws: 20
    grid:
      n_estimators: [200]
      max_features: [sqrt, 0.33, 0.6, 1.0]
      min_samples_leaf: [1, 2, 5]
    per_task:
      classification: {estimator: sklearn.ensemble.RandomForestClassifier}
      regression: {estimator: sklearn.ensemble.RandomForestRegressor}

  boosting:
    draws: 20
    grid:
      learning_rate: {loguniform: [0.03, 0.3]}
      max_leaf_nodes: [4, 8, 16, 31]
      min_samples_leaf: [2, 5, 10, 20]
      l2_regularization: {loguniform: [0.001, 10]}
      max_features: {uniform: [0.3, 1]}
    per_task:
      classification: {estimator: sklearn.ensemble.HistGradientBoostingClassifier}
      regression: {estimator: sklearn.ensemble.HistGradientBoostingRegressor}

  # The next three grow up to 1,000 rounds on four fifths of the training rows, and stop early on the rest.
  lightgbm:
    draws: 20
    grid:
      estimator__learning_rate: {loguniform: [0.02, 0.3]}
      estimator__num_leaves: [4, 8, 16, 31, 64]
      estimator__min_child_samples: [2, 5, 10, 20]
      estimator__colsample_bytree: {uniform: [0.4, 1]}
      estimator__reg_lambda: {loguniform: [0.001, 10]}
    per_task:
      classification:
        estimator: arpm_bench.models.standard.EarlyStoppedClassifier
        params:
          estimator:
            estimator: lightgbm.LGBMClassifier
            params: &lightgbm {n_estimators: 1000, n_jobs: 1, verbose: -1}
      regression:
        estimator: arpm_bench.models.standard.EarlyStoppedRegressor
        params:
          estimator: {estimator: lightgbm.LGBMRegressor, params: *lightgbm}

  xgboost:
    draws: 20
    grid:
      estimator__learning_rate: {loguniform: [0.02, 0.3]}
      estimator__max_depth: [2, 3, 4, 6, 8]
      estimator__min_child_weight: {loguniform: [0.1, 5]}
      estimator__subsample: {uniform: [0.6, 1]}
      estimator__colsample_bytree: {uniform: [0.4, 1]}
      estimator__reg_lambda: {loguniform: [0.001, 10]}
    per_task:
      classification:
        estimator: arpm_bench.models.standard.EarlyStoppedClassifier
        params:
          estimator:
            estimator: xgboost.XGBClassifier
            params: &xgboost {n_estimators: 1000, n_jobs: 1}
      regression:
        estimator: arpm_bench.models.standard.EarlyStoppedRegressor
        params:
          estimator: {estimator: xgboost.XGBRegressor, params: *xgboost}

  catboost:
    draws: 20
    grid:
      estimator__learning_rate: {loguniform: [0.02, 0.3]}
      estimator__depth: [4, 5, 6, 7, 8]
      estimator__l2_leaf_reg: {loguniform: [0.5, 10]}
    per_task:
      classification:
        estimator: arpm_bench.models.standard.EarlyStoppedClassifier
        params:
          estimator:
            estimator: catboost.CatBoostClassifier
            params: &catboost {iterations: 1000, thread_count: 1, verbose: 0, allow_writing_files: false}
      regression:
        estimator: arpm_bench.models.standard.EarlyStoppedRegressor
        params:
          estimator: {estimator: catboost.CatBoostRegressor, params: *catboost}
