# What commit 8ba87a0 added to the interface.
commands:
  arpm-bench run: [--all-readings, --no-sweeps, --predictions, --quick, --verbose, -v]
  arpm-bench grid: [--all-readings, --no-sweeps, --predictions, --quick, --verbose, -v]
  arpm-bench check: [--all-readings, --no-sweeps, --predictions, --quick, --verbose, -v]
  arpm-bench explain: [--dataset, --dry-run, --figure, --fresh, --jobs, --json, --method, --no-sweeps, --reading,
    --repeats, --scheduler, --seed, --timeout]
  arpm-bench papers: [--json]
  arpm-bench report: [--out, --verbose, -v]
  arpm-bench stats: [--keep, --methods-in-columns, --out, --part, --table]
  arpm-bench table: [--column, --ignore, --keep, --methods-in-columns, --methods-in-rows, --part, --table]
  arpm-bench init: [--column, --from, --ignore, --keep, --methods-in-columns, --methods-in-rows, --part, --table]
  arpm-bench datasets describe: [--features, --member, --task]
  arpm-bench datasets export: [--features, --member, --task]
calls:
  arpm_bench.ARPMClassifier: [readout='wta', margin=True, eta=None, 'eta_scales=(1,)', min_gain=0.01, 'directions=(''border'',
      ''uniform'')', patience=20, max_directions=None, purity=1.0, tie=1e-09, kernel='gaussian', sigmas=None, sigma_unit='absolute',
    support=0.01, kernels_first=False, candidates='all', max_candidates=256, intervals_in_h=True, C=None, random_state=None,
    min_correlation=None, one_per_direction=False]
  arpm_bench.R2Classifier: [estimator=None, depth=3, alpha=0.1, recurrent=True, scale=True, fit_c=False, c_values=None,
    middle='fitted', copies=1, random_state=None, use_prev=False]
  arpm_bench.check: [config, against=None, max_drift=None, allow_better=False, skip_unavailable=False, junit=None,
    out=None, predictions=False, all_readings=False, progress=None]
  arpm_bench.explain: [config, method, readings=(), progress=None]
  arpm_bench.read_results: [folder]
  arpm_bench.run: [config, datasets=(), methods=(), target=None, repeats=None, seed=None, metric=None, out=None,
    jobs=None, scheduler=None, fresh=False, timeout=None, quick=False, sweeps=True, predictions=False, all_readings=False,
    progress=None]
attributes:
  arpm_bench.report.notebook.ReportedResults: [cells, claims, fold_scores, folds, grid, make_predictions, manifest,
    metric, metrics, of, plot_bias, plot_claim, plot_differences, plot_grid, plot_published, plot_ranks, plot_time,
    predictions, readings, record, summary, times, wide]
  arpm_bench.report.explanation.ReportedExplanation: [alike, cause, conclusion, configured, failed, gaps, leads,
    method, metric, notes, of, plot, published, reading, readings, seeds, to_dict, tolerances, tried, verdicts,
    yaml]
  arpm_bench.api.Checked: [judgement, passed, raise_if_failed, results]
  arpm_bench.analysis.gate.Judgement: [changes, checks, drifts, having, name, passed]
keys: [task, datasets.member, datasets.catalogue, datasets.openml_task, datasets.generator, datasets.generator.object,
  datasets.generator.params, datasets.generator.train, datasets.generator.test, datasets.splits, datasets.tuning_splits,
  datasets.features, datasets.classes, datasets.cv, datasets.cv.folds, datasets.cv.holdout, datasets.cv.splitter,
  datasets.cv.repeats, datasets.cv.stratified, datasets.cv.shuffle, datasets.cv.pooled, datasets.cv.inner_folds,
  datasets.cv.inner, datasets.cv.inner.folds, datasets.cv.inner.holdout, datasets.cv.inner.splitter, datasets.cv.inner.object,
  datasets.cv.inner.params, datasets.cv.seed, datasets.cv.object, datasets.cv.params, cv.holdout, cv.splitter, cv.shuffle,
  cv.pooled, cv.inner, cv.inner.folds, cv.inner.holdout, cv.inner.splitter, cv.inner.object, cv.inner.params, cv.object,
  cv.params, also, methods.input, methods.grid.uniform, methods.grid.loguniform, methods.grid.randint, methods.draws,
  methods.per_dataset, methods.readings, methods.readings.cv, methods.readings.cv.folds, methods.readings.cv.holdout,
  methods.readings.cv.splitter, methods.readings.cv.repeats, methods.readings.cv.stratified, methods.readings.cv.shuffle,
  methods.readings.cv.pooled, methods.readings.cv.inner_folds, methods.readings.cv.inner, methods.readings.cv.inner.folds,
  methods.readings.cv.inner.holdout, methods.readings.cv.inner.splitter, methods.readings.cv.inner.object, methods.readings.cv.inner.params,
  methods.readings.cv.seed, methods.readings.cv.object, methods.readings.cv.params, methods.readings.source, methods.readings.costly,
  methods.optional, published.table, published.part, published.keep, deviations.measured, deviations.reading, claims.threshold.at_most,
  quick, quick.datasets, quick.methods, terms]
configs: [arpm-boolean, breiman2001, cortez2009, delgado2014, delgado2014/nested, duan2020, esl2009, esl2009/prostate,
  hsu2003]
