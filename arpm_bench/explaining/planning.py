"""From a cell's job to its trials: under a reading of any kind, and under other seeds."""

from dataclasses import replace

from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.config.experiment import Column, Experiment
from arpm_bench.config.grids import drawn_points
from arpm_bench.config.schema import Reading
from arpm_bench.config.stock_readings import STOCK_READINGS
from arpm_bench.engine.fingerprints import method_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.job_checks import check_job
from arpm_bench.engine.plan import make_plan
from arpm_bench.errors import InputError
from arpm_bench.explaining.stock import TRIALS
from arpm_bench.explaining.trials import Trial, on_other_data, split_otherwise
from arpm_bench.method import Method

OTHER_SEEDS = 3


def comparable_sets(experiment: Experiment, method: str) -> list[str]:
    """Name the config's data sets on which the method has a published figure to be held to."""
    published = experiment.config.published
    other_data = published.not_comparable if published else {}
    return [name for name, column in experiment.figures if column == method and name not in other_data]


def reading_names(experiment: Experiment, method: str) -> list[str]:
    """Name a method's readings: its own, and then the stock ones."""
    return list(dict.fromkeys([*experiment.config.methods[method].readings, *STOCK_READINGS]))


def entry_of(experiment: Experiment, method: str, reading: str) -> Reading:
    """Return what the config says of a reading, which for a stock one may be nothing."""
    return experiment.config.methods[method].readings.get(reading) or Reading()


def is_stock(experiment: Experiment, method: str, reading: str) -> bool:
    """Whether a reading is a stock one. An entry with its name may add `source` or `costly` to that."""
    entry = entry_of(experiment, method, reading)
    return reading in STOCK_READINGS and not entry.model_extra and entry.cv is None


def reading_trial(experiment: Experiment, job: Job, reading: str) -> Trial | None:
    """Plan a cell as a reading has it. None if that is a stock reading which does not apply here."""
    if not is_stock(experiment, job.name, reading):
        method = experiment.reading(job.name, reading).on(job.dataset.name, job.dataset.kind)
        if cv := entry_of(experiment, job.name, reading).cv:
            return Trial(_planned_anew(experiment, job, method, cv))
        own = replace(job, method=method, code=method_code(method))
        with experiment.code_importable():
            check_job(own)
        return Trial(own)
    with experiment.code_importable():
        try:
            if trial := TRIALS[reading](job):
                trial.job.check()
        except InputError:  # Such as unshuffled folds that leave too few rows of a class to tune on.
            return None
    return trial


def seed_trials(experiment: Experiment, job: Job) -> list[Trial]:
    """Plan a cell as configured, but with each of the next seeds."""
    trials = []
    for step in range(1, OTHER_SEEDS + 1):
        try:
            trials.append(Trial(_reseeded(experiment, job, (job.splits.cv.seed + step) % 2**32)))
        except InputError:  # This seed's splits cannot be tuned on, so the config's own stands in.
            trials.append(Trial(job))
    return trials


def _reseeded(experiment: Experiment, job: Job, seed: int) -> Job:
    """Change all that the seed decides: splits, models, generated rows and a random search's points."""
    method = job.method
    entry = experiment.columns[job.name].entries[job.method]
    if entry.draws:
        method = replace(method, points=drawn_points(entry.grid, entry.draws, seed))
    if experiment.source(job.dataset.name).generator:
        return _planned_anew(experiment, job, method, CrossValidation(seed=seed))
    with experiment.code_importable():
        other = split_otherwise(replace(job, method=method), seed=seed)
        other.check()
    return other


def _planned_anew(experiment: Experiment, job: Job, method: Method, cv: CrossValidation) -> Job:
    """Load the job's data set again under another protocol, which may replace its splits or draw new rows."""
    source = experiment.source(job.dataset.name)
    source = source.model_copy(update={"cv": source.cv.under(cv) if source.cv else cv})
    config = experiment.config.model_copy(update={"datasets": (source,)})
    (planned,) = make_plan(
        replace(experiment, config=config, columns={job.name: Column(method)}), job.sweeps
    ).jobs
    return (
        planned if planned.dataset.digest == job.dataset.digest else on_other_data(planned, planned.dataset)
    )
