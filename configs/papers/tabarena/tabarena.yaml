title: Erickson and others (2025), TabArena-Lite

task: mixed
datasets: [tabarena-all]
metric:
  binary: roc_auc
  multiclass:
    {object: tabarena_lite.log_loss32, name: log_loss32, needs: probabilities, better: lower, perfect: 0}
  regression: rmse

methods:
  RF (default):
    estimator: tabarena_lite.ForestClassifier
    input: raw
    per_task:
      regression: {estimator: tabarena_lite.ForestRegressor}

published:
  url: https://raw.githubusercontent.com/autogluon/tabarena/29bdbf9c16e8d7363a365ab619c5ba0311691dc7/packages/tabflow_slurm/experiments/eval_output/example_tabarena_v0pt1_local/subsets/lite/results_per_split.csv
  checksum: sha256:1f6c9a570c74d1b216cc83c1361edb28165f37d0c5e75afabfee5c4f2107e301
  mirror: tabarena/results_per_split.csv
  reader: read_results.py
  source: >-
    Erickson and others (2025), as of June 2026, from example output that one of the authors committed to a pull
    request of autogluon/tabarena (Apache-2.0)
  rivals: true
  anchor: RF (default)
  # The least tolerance of log_loss, since a metric of one's own has no default.
  tolerance: {anneal: 0.01, maternal_health_risk: 0.01, website_phishing: 0.01, MIC: 0.01, splice: 0.01,
    hiva_agnostic: 0.01, students_dropout_and_academic_success: 0.01, SDSS17: 0.01}
  benchmark:
    name: TabArena
    caveat: Most of the stored methods were tuned or bagged, so one plain fit ranks low.
    well_known: [TA-TABPFN-3 (default), TABPFNV2_GPU (default), REALMLP_GPU (default), REALMLP_GPU (tuned),
      TABM_GPU (default), CAT (default), CAT (tuned), GBM (default), GBM (tuned), XGB (default), XGB (tuned),
      RF (default), RF (tuned), XT (default), LR (default), KNN (default), "AutoGluon 1.5 (extreme, 4h)"]

quick:
  datasets: [blood-transfusion-service-center, diabetes, anneal, QSAR_fish_toxicity]

terms:
  CAT: CatBoost
  GBM: LightGBM
  XGB: XGBoost
  RF: random forest
  XT: extra trees
  LR: a linear model
