"""What a run stood on: its data, its time, and what repeats it."""

import math
import shlex

from arpm_bench.report.document import Block, Command, Items, Section, TextTable
from arpm_bench.report.sections.captions import metric_label, protocols
from arpm_bench.report.sections.glossary import glossary
from arpm_bench.report.sections.methods import methods_table
from arpm_bench.report.sections.repeating import how_to_repeat
from arpm_bench.results.study import study_of
from arpm_bench.results.tables import Results

_FACT_HEADINGS = {"N": "Rows", "d": "Features", "K": "Classes", "M": "M"}


def datasets_section(results: Results) -> Section:
    """Tabulate each data set's size and credit, and its protocol if they differ."""
    datasets = results.record.datasets
    facts = [fact for fact in _FACT_HEADINGS if any(dataset.facts.get(fact) for dataset in datasets.values())]
    columns = {"Data set": [_named(name, dataset.label) for name, dataset in datasets.items()]}
    for fact in facts:
        counts = [dataset.facts.get(fact) for dataset in datasets.values()]
        columns[_FACT_HEADINGS[fact]] = ["-" if count is None else f"{count:,}" for count in counts]
    if len(results.record.main_metrics) > 1:
        columns["Metric"] = [metric_label(results.metric_of(name)) for name in datasets]
    if any(dataset.weight for dataset in datasets.values()):
        columns["Weights"] = [dataset.weight or "-" for dataset in datasets.values()]
    if len(protocols(results)) > 1:
        columns["Protocol"] = [dataset.protocol for dataset in datasets.values()]
    if any(credits := [dataset.credit if dataset.facts else "Unavailable." for dataset in datasets.values()]):
        columns["Credit"] = credits
    header = list(columns)
    align = ("l" + "r" * len(facts)).ljust(len(columns), "l")
    table = TextTable(header, list(zip(*columns.values(), strict=True)), align)
    return Section("Data sets", [table, *glossary(results, header)])


def _named(name: str, label: str) -> str:
    return name if label == name else f"{label} ({name})"


def time_section(results: Results) -> Section:
    """Tabulate each method's processor time, with the final fits and their predictions apart."""
    columns = ["seconds", "fit_seconds", "predict_seconds"]
    totals = results.times.groupby("method", sort=False)[columns].sum(min_count=1)
    if totals["fit_seconds"].isna().all():
        return Section("Time", [])
    rest = totals["seconds"] - totals["fit_seconds"] - totals["predict_seconds"].fillna(0)
    parts = {
        "Final fits": totals["fit_seconds"],
        "Prediction": totals["predict_seconds"],
        "Tuning and the rest": rest.clip(lower=0),
        "In all": totals["seconds"],
    }
    parts = {heading: seconds for heading, seconds in parts.items() if seconds.notna().any()}
    rows = [[method, *(seconds_text(part[method]) for part in parts.values())] for method in totals.index]
    table = TextTable(["Method", *parts], rows, "l" + "r" * len(parts))
    return Section("Time", ["Processor time over all data sets and splits.", table])


def seconds_text(seconds: float) -> str:
    if math.isnan(seconds):
        return "-"
    decimals = 2 if seconds >= 1 else 3
    return f"{seconds:,.{decimals}f} s"


def repeat_section(results: Results) -> Section:
    """Give the commands, the methods, the software and the hardware of the run."""
    record = results.record
    versions = {"arpm-bench": record.arpm_bench, **record.libraries}
    lines = [f"Software: {', '.join(f'{name} {version}' for name, version in versions.items())}."]
    if record.hardware:
        lines.append(f"Hardware: {', '.join(f'{key} {value}' for key, value in record.hardware.items())}.")
    lines.append("manifest.json holds the whole config, and a digest of each data set and of its splits.")
    blocks: list[Block] = [*_commands(results), methods_table(results)]
    return Section("To repeat this run", [*blocks, Items(lines)])


def _commands(results: Results) -> list[Block]:
    """Say how to run the folder itself, where it holds its study, and which commands made it."""
    record, study = results.record, study_of(results.manifest)
    runs = [(run.config_name, run.flags) for run in record.merged] or [(record.config_name, record.flags)]
    made_by: list[Block] = [Command(shlex.join(["arpm-bench", "run", name, *flags])) for name, flags in runs]
    if study and study.config:
        return [*how_to_repeat(study), "It was made by:", *made_by]
    if study:
        return how_to_repeat(study)
    if _has_python_objects(results):
        return ["This run was given objects from Python, so only the code that made them can repeat it."]
    return made_by


def _has_python_objects(results: Results) -> bool:
    """Whether a data set or an estimator was given as itself, and not by a path."""
    has_frames = any(dataset.get("X") for dataset in results.manifest["config"].get("datasets", []))
    estimators = [method.estimator for method in results.record.config.methods.values()]
    return has_frames or any("(" in estimator for estimator in estimators)
