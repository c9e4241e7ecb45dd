"""What a run stood on: its data, its time, and what repeats it."""

import math
import shlex

from arpm_bench.report.document import Block, Command, Items, Section, TextTable
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.scores import protocols
from arpm_bench.report.wording import counted, listed
from arpm_bench.results.manifest import StoredMethod
from arpm_bench.results.tables import Results
from arpm_bench.text import value_text

_FACT_HEADINGS = {"N": "Rows", "d": "Features", "K": "Classes", "M": "M"}
_SELECTIONS = {
    "nested": "chosen on the training rows",
    "best": "the best on the test rows",
    "oob": "chosen by out-of-bag error",
    "once": "chosen once for all splits",
}


def datasets_section(results: Results) -> Section:
    """Tabulate each data set's size and credit, and its protocol if they differ."""
    datasets = results.record.datasets
    facts = [fact for fact in _FACT_HEADINGS if any(dataset.facts.get(fact) for dataset in datasets.values())]
    columns = {"Data set": [_named(name, dataset.label) for name, dataset in datasets.items()]}
    for fact in facts:
        counts = [dataset.facts.get(fact) for dataset in datasets.values()]
        columns[_FACT_HEADINGS[fact]] = ["-" if count is None else f"{count:,}" for count in counts]
    if len(protocols(results)) > 1:
        columns["Protocol"] = [dataset.protocol for dataset in datasets.values()]
    if any(credits := [dataset.credit if dataset.facts else "Unavailable." for dataset in datasets.values()]):
        columns["Credit"] = credits
    header, align = list(columns), ("l" + "r" * len(facts)).ljust(len(columns), "l")
    table = TextTable(header, list(zip(*columns.values(), strict=True)), align)
    return Section("Data sets", [table, *glossary(results, header)])


def _named(name: str, label: str) -> str:
    return name if label == name else f"{label} ({name})"


def time_section(results: Results) -> Section:
    """Tabulate each method's processor time, with the final fits apart from the rest."""
    totals = results.times.groupby("method", sort=False)[["seconds", "fit_seconds"]].sum(min_count=1)
    if totals["fit_seconds"].isna().all():
        return Section("Time", [])
    rows = [
        [method, seconds_text(fits), seconds_text(max(total - fits, 0)), seconds_text(total)]
        for method, total, fits in totals.itertuples()
    ]
    header = ["Method", "Final fits", "Tuning and the rest", "In all"]
    return Section("Time", ["Processor time over all data sets and splits.", TextTable(header, rows, "lrrr")])


def seconds_text(seconds: float) -> str:
    return "-" if math.isnan(seconds) else f"{seconds:,.{2 if seconds >= 1 else 3}f} s"


def repeat_section(results: Results) -> Section:
    """Give the commands, the methods, the software and the hardware of the run."""
    record = results.record
    runs = [(run.config_name, run.flags) for run in record.merged] or [(record.config_name, record.flags)]
    commands: list[Block] = [Command(shlex.join(["arpm-bench", "run", name, *flags])) for name, flags in runs]
    if _has_python_objects(results):
        commands = ["This run was given objects from Python, so only the code that made them can repeat it."]
    rows = [
        [name, method.estimator, _settings(method), _tuning(method)]
        for name, method in record.config.methods.items()
    ]
    versions = {"arpm-bench": record.arpm_bench, **record.libraries}
    lines = [f"Software: {', '.join(f'{name} {version}' for name, version in versions.items())}."]
    if record.hardware:
        lines.append(f"Hardware: {', '.join(f'{key} {value}' for key, value in record.hardware.items())}.")
    lines.append("manifest.json holds the whole config, and a digest of each data set and of its splits.")
    blocks: list[Block] = [*commands, TextTable(["Method", "Estimator", "Settings", "Tuning"], rows, "llll")]
    return Section("To repeat this run", [*blocks, Items(lines)])


def _has_python_objects(results: Results) -> bool:
    """Whether a data set or an estimator was given as itself, and not by a path."""
    has_frames = any(dataset.get("X") for dataset in results.manifest["config"].get("datasets", []))
    estimators = [method.estimator for method in results.record.config.methods.values()]
    return has_frames or any("(" in estimator for estimator in estimators)


def _settings(method: StoredMethod) -> str:
    settings = [f"{key}={value_text(value)}" for key, value in method.params.items()]
    if method.scale != "none":
        settings.append(f"{method.scale} scaling")
    if method.input == "raw":
        settings.append("the table as read")
    if method.seeds > 1:
        settings.append(f"{method.seeds} seeds")
    if method.per_dataset:
        settings.append(f"other settings on {listed(method.per_dataset, 4)}")
    return ", ".join(settings) or "-"


def _tuning(method: StoredMethod) -> str:
    if not method.varied:
        return "-"
    settings = counted(method.n_points, "random draw" if method.draws else "setting")
    return f"{settings} of {listed(method.varied)}; {_SELECTIONS.get(method.select, method.select)}"
