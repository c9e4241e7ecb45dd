# What commit 59e8647 offers. A later version may add to it, but never takes anything away.
commands:
  arpm-bench: [--install-completion, --show-completion, --version]
  arpm-bench run: [--dataset, --dry-run, --fresh, --jobs, --method, --metric, --out, --repeats, --scheduler, --seed,
    --target, --timeout]
  arpm-bench grid: [--dataset, --dry-run, --fresh, --jobs, --method, --metric, --out, --repeats, --scheduler, --seed,
    --target, --timeout]
  arpm-bench check: [--against, --allow-better, --dataset, --dry-run, --fresh, --jobs, --junit, --max-drift, --method,
    --metric, --out, --repeats, --scheduler, --seed, --skip-unavailable, --target, --timeout]
  arpm-bench report: []
  arpm-bench stats: [--column, --control, --ignore, --json, --lower-is-better, --methods-in-rows]
  arpm-bench init: []
  arpm-bench datasets: []
  arpm-bench datasets list: []
  arpm-bench datasets describe: [--categorical, --decimal, --drop, --encoding, --format, --group, --header, --json,
    --missing, --no-header, --separator, --sheet, --skip, --target]
  arpm-bench datasets export: [--categorical, --decimal, --drop, --encoding, --format, --group, --header, --missing,
    --no-header, --separator, --sheet, --skip, --target]
  arpm-bench datasets fetch: []
  arpm-bench figure: []
  arpm-bench figure scatterogram: [--dataset, --drop, --out, --seed, --target, --training-rows]
  arpm-bench figure spirals: [--copies, --cost, --out, --runs, --seed]
  arpm-bench figure moons: [--copies, --cost, --out, --runs, --seed]
  arpm-bench cache: []
  arpm-bench cache info: []
  arpm-bench cache clear: []
calls:
  arpm_bench.ARPMClassifier: [readout='wta', margin=True, eta=None, 'eta_scales=(1,)', min_gain=0.01, 'directions=(''border'',
      ''uniform'')', patience=20, max_directions=None, purity=1.0, tie=1e-09, kernel='gaussian', sigmas=None, sigma_unit='absolute',
    support=0.01, kernels_first=False, candidates='all', max_candidates=256, intervals_in_h=True, C=None, random_state=None]
  arpm_bench.ARPMPlusClassifier: [rounds=4, max_centres=800, max_rows=3000, random_state=None]
  arpm_bench.ELMClassifier: [n_hidden=60, C=100.0, activation='sigmoid', random_state=None]
  arpm_bench.KernelNB: [bandwidth=1.0]
  arpm_bench.LinearSVM: [C=1.0, class_weight=None, tol=0.001, max_steps=500]
  arpm_bench.R2Classifier: [estimator=None, depth=3, alpha=0.1, recurrent=True, scale=True, fit_c=False, c_values=None,
    middle='fitted', copies=1, random_state=None]
  arpm_bench.SSVTreeClassifier: [leaf_cost=1.0]
  arpm_bench.run: [config, datasets=(), methods=(), target=None, repeats=None, seed=None, metric=None, out=None,
    jobs=None, scheduler=None, fresh=False, timeout=None]
  arpm_bench.report.folder.read_results: [folder]
  arpm_bench.illustrations.toys.search_seeds: [toy, runs=1000, copies=3, cost=1000.0, seed=0]
classes: [arpm_bench.errors.InputError, arpm_bench.models.arpm.banks.IntervalBank, arpm_bench.models.arpm.banks.KernelBank,
  arpm_bench.models.arpm.machine.ARPMClassifier, arpm_bench.models.arpm.nodes.IntervalNode, arpm_bench.models.arpm.nodes.KernelNode,
  arpm_bench.models.arpm.nodes.Network, arpm_bench.models.arpm.plus.ARPMPlusClassifier, arpm_bench.models.arpm.stretch.ByRelevance,
  arpm_bench.models.arpm.stretch.ByScatter, arpm_bench.models.elm.ELMClassifier, arpm_bench.models.hyperplanes.Hyperplanes,
  arpm_bench.models.layers.Draw, arpm_bench.models.layers.Layer, arpm_bench.models.layers.Recipe, arpm_bench.models.linear_svm.LinearSVM,
  arpm_bench.models.naive_bayes.KernelNB, arpm_bench.models.r2.R2Classifier, arpm_bench.models.scaling.MinMax, arpm_bench.models.scaling.Standard,
  arpm_bench.models.ssv.SSVTreeClassifier, arpm_bench.models.ssv.Tree]
keys: [title, note, extends, datasets, datasets.format, datasets.encoding, datasets.separator, datasets.decimal,
  datasets.header, datasets.skip, datasets.sheet, datasets.missing, datasets.categorical, datasets.name, datasets.label,
  datasets.path, datasets.url, datasets.checksum, datasets.openml, datasets.test, datasets.target, datasets.drop,
  datasets.group, datasets.positive, datasets.expect, cv, cv.folds, cv.repeats, cv.stratified, cv.inner_folds, cv.seed,
  metric, control, methods, methods.estimator, methods.params, methods.scale, methods.grid, methods.grid.from, methods.grid.to,
  methods.grid.step, methods.grid.count, methods.grid.base, methods.select, methods.seeds, published, published.path,
  published.source, published.values, published.unit, published.column, published.methods_in, published.rename,
  published.ignore, published.not_comparable, published.tolerance, published.test_rows, deviations, deviations.dataset,
  deviations.method, deviations.verdict, deviations.reason, claims, claims.says, claims.compare, claims.compare.method,
  claims.compare.is, claims.compare.than, claims.compare.across, claims.compare.within, claims.threshold, claims.threshold.method,
  claims.threshold.at_least, claims.spearman, claims.spearman.x, claims.spearman.y, claims.spearman.paper, claims.datasets,
  claims.expect]
configs: [arpm-ideas, arpm-in-h, arpm-readings, beyond, grid/r2elm, grid/r2svm, grid/r2svm-fixed, grid/r2svm-random,
  grid/r2svm-tripled, grid/r2svm-tripled-fixed, r2, table2, weka-iris]
