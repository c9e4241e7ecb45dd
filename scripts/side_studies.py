"""Measure what the papers say that is not a table of scores, and write it as JSON.

Usage: python -m scripts.side_studies FILE

The results of r2 and grid/r2svm-random must be in the folders r2 and grid-r2svm-random beside FILE.
"""

import json
import sys
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold

import arpm_bench
from arpm_bench import ARPMClassifier
from arpm_bench.config.loading import load_experiment
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.loading import load
from arpm_bench.engine.job import model_seed
from arpm_bench.illustrations.toys import TOYS, search_seeds
from arpm_bench.locations import CONFIGS
from arpm_bench.results.tables import Results
from scripts.papers import shipped_tables

_CHEAP = ("best-fold", "balanced-accuracy", "majority-class")
EXPLAINED = {
    "NB": (),
    "SVM(L)": ("strict-one-against-rest", *_CHEAP),
    "SVM(G)": (),
    "aRPM-no": (),
    "aRPM(WTA)": ("algorithm-1", "one-per-direction", "eta-searched", *_CHEAP),
    "aRPM(LDA)": ("no-intervals", "eta-searched", *_CHEAP),
}
"""The readings to try on Table 2's columns: all, or the config's own and those that are nearly free."""
TRIED = {
    "use-prev": [
        ("fourclass", "R2*_1+SVM"),
        ("indian", "R2_1+SVM"),
        ("indian", "R2*SVM"),
        ("indian", "R2*_1+SVM"),
        ("vowel", "R2SVM"),
        ("vowel", "R2ELM"),
    ],
    "capped-liblinear": [
        ("crashes", "R2_1+SVM"),
        ("crashes", "R2*_1+SVM"),
        ("fourclass", "R2*_1+SVM"),
        ("indian", "R2*SVM"),
        ("svmguide4", "R2_1+SVM"),
        ("svmguide4", "R2*_1+SVM"),
        ("vowel", "R2_1+SVM"),
        ("vowel", "R2*_1+SVM"),
    ],
}
"""The deviating cells of the R² paper on which to try each reading."""
WHOLE_COLUMNS = ("lda_R", "knn_R", "Elastic Net")
"""The library's columns that are cheap enough to explain on all their data sets."""
TOO_COSTLY = ("Gradient Boosting",)
"""Its one deviating cell takes minutes, and explaining a cell takes several times that."""
RECOVERY = 5
"""The points by which a model must beat its weakest layer to count as having recovered."""


def first_repeat(data: Dataset) -> list[Any]:
    """Table 2's first ten splits."""
    with warnings.catch_warnings(action="ignore"):
        return list(RepeatedStratifiedKFold(n_splits=10, n_repeats=1, random_state=0).split(data.X, data.y))


def node_counts(data: Dataset) -> dict[str, float]:
    networks = [
        ARPMClassifier(random_state=model_seed(0, 0, fold, 0)).fit(data.X[train], data.y[train]).network_
        for fold, (train, _) in enumerate(first_repeat(data))
    ]
    return {
        kind: float(np.mean([len(getattr(n, kind)) for n in networks])) for kind in ("intervals", "kernels")
    }


def explanation(config: str, method: str, **options: Any) -> dict[str, Any]:
    found = arpm_bench.explain(config, method, **options).to_dict()
    return {key: found[key] for key in ("cause", "conclusion", "published", "readings", "seeds", "notes")}


def library_explanations(table: str) -> dict[str, Any]:
    """Explain each of a table's deviating columns: whole if it is cheap, or else on its deviating cells."""
    deviating = defaultdict(list)
    for entry in load_experiment(table).config.deviations:
        deviating[entry.method].append(entry.dataset)
    return {
        method: explanation(table, method, datasets=[] if method in WHOLE_COLUMNS else datasets)
        for method, datasets in deviating.items()
        if method not in TOO_COSTLY
    }


def reading_of(dataset: str, method: str, reading: str) -> dict[str, Any]:
    """Run one deviating cell of the R² paper, as if its deviation named this reading."""
    listed = load_experiment("r2").config.deviations
    (entry,) = (entry for entry in listed if (entry.dataset, entry.method) == (dataset, method))
    config = {"extends": "r2", "deviations": [entry.model_dump() | {"reading": reading}]}
    results = arpm_bench.run(config, datasets=dataset, methods=method, all_readings=True)
    cell = results.cells[dataset, method]
    (row,) = results.readings.to_dict("records")
    return row | {"configured": cell.mean, "published": cell.published, "tolerance": cell.tolerance}


def grid_means(results: Results, method: str) -> pd.DataFrame:
    """Spread a column's grid into a table: dataset, each parameter, and mean."""
    rows = results.grid[results.grid["method"] == method].reset_index(drop=True)
    return pd.DataFrame(map(json.loads, rows["point"])).join(rows[["dataset", "mean"]])


def layer_statements(results: Results, method: str) -> dict[str, float]:
    """Test what the R² paper says of layers, on a stored grid."""
    grid = grid_means(results, method)
    best = grid.groupby(["dataset", "recurrent"])["mean"].max().unstack()
    # With one seed a shallower model is a prefix of a deeper one, so a depth's score is that layer's own.
    stacks = grid.pivot(
        index=["dataset", "recurrent", "scale", "fit_c", "alpha"], columns="depth", values="mean"
    )
    pairs = pd.DataFrame({"weakest": stacks.iloc[:, :-1].min(axis=1), "last": stacks.iloc[:, -1]})
    correlations = pairs.groupby("dataset").corr("spearman").xs("weakest", level=1)["last"]
    means = results.wide()
    facts = pd.DataFrame({name: one.facts for name, one in results.record.datasets.items()}).T
    relative = means[method] / means["SVM+RBF"]
    return {
        "last layer alone": (best[False] - best[True]).mean(),
        "weakest layer": correlations.median(),
        "recovering": 100 * (pairs["last"] > pairs["weakest"] + RECOVERY).mean(),
        "hypothesis 1": relative.corr(means["SVM"] / means["SVM+RBF"], "spearman"),
        "hypothesis 2 as computed": relative.corr((facts["d"] - facts["M"]) / facts["d"], "spearman"),
        "hypothesis 2 as worded": means[method].corr(facts["d"] - facts["M"], "spearman"),
    }


def random_against_fixed(r2: Results, random: Results) -> dict[str, dict[str, float]]:
    """Compare the two columns of the R² paper's footnote 2, in the authors' figures and in ours."""
    published = pd.read_csv(CONFIGS / "r2-published.csv", na_values="-")
    gains = {
        "published": (published["R2_random+SVM"] - published["R2_1+SVM"]).dropna(),
        "measured": (random.wide()["R2_random+SVM"] - r2.wide()["R2_1+SVM"]).dropna(),
    }
    return {
        source: {"sets": len(gain), "mean": gain.mean(), "worse": int((gain < 0).sum())}
        for source, gain in gains.items()
    }


def toy_runs(toy: str) -> list[dict[str, float]]:
    return [
        {
            "copies": search.copies,
            "runs": len(search.accuracies),
            "separating": search.separating,
            "best": round(100 * float(search.accuracies.max()), 2),
        }
        for search in search_seeds(toy)
    ]


def main(out: Path) -> None:
    datasets = {source.name: load(source) for source in load_experiment("table2").config.datasets}
    r2 = arpm_bench.read_results(out.parent / "r2")
    studies = {
        "nodes": {name: node_counts(data) for name, data in datasets.items()},
        "explained": {
            method: explanation("table2", method, readings=readings, repeats=1)
            for method, readings in EXPLAINED.items()
        },
        "causes": [reading_of(*cell, reading) for reading, cells in TRIED.items() for cell in cells],
        "library": {table: library_explanations(table) for table in shipped_tables()},
        "layers": {method: layer_statements(r2, method) for method in ("R2SVM", "R2ELM")},
        "footnote": random_against_fixed(r2, arpm_bench.read_results(out.parent / "grid-r2svm-random")),
        "toys": {toy: toy_runs(toy) for toy in TOYS},
    }
    rounded = json.loads(json.dumps(studies), parse_float=lambda text: round(float(text), 3))
    out.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
