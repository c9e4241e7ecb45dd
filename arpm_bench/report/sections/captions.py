"""What captions and headings say of a run: its title, its metrics, its protocols and its source."""

from collections import Counter
from collections.abc import Sequence

from arpm_bench.metrics import Metric
from arpm_bench.report.wording import capitalised, counted, listed
from arpm_bench.results.tables import Results

_MOST_PROTOCOLS = 3


def title(results: Results) -> str:
    return results.record.config.title or results.record.name


def citation(results: Results) -> str:
    """Say where the published figures come from, if the run has any."""
    published = results.record.config.published
    source = published and (published.source or published.path)
    return f"Published figures: {source.rstrip('.')}." if source else ""


def metrics_heading(metrics: Sequence[Metric]) -> str:
    """Name metrics, each with its unit, and with its direction if that is not the usual one."""
    names = []
    for metric in metrics:
        unit = " in percent" if metric.percent else ""
        direction = "" if metric.higher_is_better else " (lower is better)"
        names.append(metric.title + unit + direction)
    return listed(names) if metrics[0].own else capitalised(listed(names))


def metric_label(metric: Metric) -> str:
    """Name a metric briefly, with an arrow to its better side: "ROC AUC (%) ↑"."""
    return f"{axis_label(metric)} {'↑' if metric.higher_is_better else '↓'}"


def axis_label(metric: Metric, qualifier: str = "") -> str:
    """Name a metric with its unit: "Accuracy (%)", or with a qualifier, "Mean accuracy (%)"."""
    name = f"{metric.title} ({metric.unit})" if metric.unit else metric.title
    if qualifier:
        return f"{qualifier} {name}"
    return name if metric.own else capitalised(name)


def protocols(results: Results) -> Counter[str]:
    """Count the data sets that each protocol has."""
    return Counter(dataset.protocol for dataset in results.record.datasets.values() if dataset.facts)


def caption(results: Results) -> str:
    """Name the metrics and the protocol, the data sets that have another, and those with weights."""
    heading = metrics_heading(results.record.main_metrics)
    counts = protocols(results)
    if not counts:
        return f"{heading}."
    (usual, _), *others = counts.most_common()
    if len(counts) > _MOST_PROTOCOLS:
        usual = "each data set's own protocol"
    elif others:
        usual += (
            f" ({'; '.join(f'for {_users(results, protocol)}, by {protocol}' for protocol, _ in others)})"
        )
    return f"{heading}, by {usual}, {_seeds(results)}.{_weights(results)}"


def _seeds(results: Results) -> str:
    """Name the seed, and the data sets that have their own."""
    usual, datasets = results.record.config.cv.seed, results.record.datasets.values()
    own = [f"{dataset.own_seed} for {dataset.label}" for dataset in datasets if dataset.own_seed is not None]
    return f"seed {usual} ({listed(own, 4)})" if own else f"seed {usual}"


def _weights(results: Results) -> str:
    weighted = [dataset.label for dataset in results.record.datasets.values() if dataset.weight]
    if not weighted:
        return ""
    where = "" if len(weighted) == len(results.record.datasets) else f" of {listed(weighted, 4)}"
    return f" The rows{where} are weighted, in fitting and in scoring."


def _users(results: Results, protocol: str) -> str:
    labels = [dataset.label for dataset in results.record.datasets.values() if dataset.protocol == protocol]
    return listed(labels) if len(labels) <= 4 else counted(len(labels), "data set")
