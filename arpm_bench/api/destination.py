"""The results folder of a run: whether it may be written, and what writing it replaces."""

import logging
from collections.abc import Mapping
from pathlib import Path

from arpm_bench.config.experiment import Experiment
from arpm_bench.data.describing.inputs import files_read
from arpm_bench.errors import InputError
from arpm_bench.report.folder import write_results
from arpm_bench.report.wording import listed
from arpm_bench.results.folder import check_writable, read_results
from arpm_bench.results.manifest import Manifest
from arpm_bench.results.tables import Results
from arpm_bench.text import printable
from arpm_bench.writing import require_unread

log = logging.getLogger(__name__)


def inputs_of(experiment: Experiment) -> list[Path]:
    """List the configs, the published table and the data files that an experiment reads."""
    data = [path for source in experiment.config.datasets for path in files_read(source)]
    return [*experiment.files, *data]


def require_destination(out: Path | None, experiment: Experiment, against: Path | None = None) -> None:
    """Refuse, before any work, a folder that cannot take the results, or that holds an input."""
    if out is not None:
        check_writable(out, against)
        require_unread(out, inputs_of(experiment))


def store(results: Results, out: Path, predictions: bool, study: Mapping[str, bytes]) -> None:
    """Write the results folder, and say so if that replaced the results of another config."""
    try:
        earlier = read_results(out).record
    except InputError:
        earlier = None
    write_results(results, out, predictions, study=study)
    if earlier is not None:
        _say_replaced(out, earlier, results.record)


def _say_replaced(out: Path, earlier: Manifest, record: Manifest) -> None:
    cells = f"{listed(earlier.config.methods, 4)} on {listed(earlier.datasets, 4)}"
    text = printable(f"Replaced the results of {earlier.config_name} in {out}: {cells}.")
    lost_methods = earlier.config.methods.keys() - record.config.methods.keys()
    lost_datasets = earlier.datasets.keys() - record.datasets.keys()
    if earlier.config_name != record.config_name or lost_methods or lost_datasets:
        log.warning("%s To keep two runs, give each its own --out.", text)
    elif earlier.config != record.config:
        log.info("%s Their config was not the same.", text)
