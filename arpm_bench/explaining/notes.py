"""What can be said of a published figure with no fit."""

from collections.abc import Iterator

from arpm_bench.analysis.recording import majority_share
from arpm_bench.analysis.verdicts import exact_decimals, is_exact
from arpm_bench.config.experiment import Experiment
from arpm_bench.engine.job import Job
from arpm_bench.published.figure import PublishedFigure


def notes_on(experiment: Experiment, job: Job) -> Iterator[str]:
    """Say what is odd about a cell's published figure, if that is a share of the rows."""
    if not job.metric.binomial:
        return
    figure = experiment.figures[job.dataset.name, job.name]
    decimals = exact_decimals(figure)
    printed = f"{figure.mean:g}" if decimals is None else f"{figure.mean:.{decimals}f}"
    label = experiment.source(job.dataset.name).label or job.dataset.name
    subject = f"{label}: the published {printed}"
    baseline = _majority_figure(job)
    if is_exact(baseline, figure):
        yield f"{subject} is just what always answering the largest class gets."
    elif job.metric.sign * (figure.mean - baseline) < 0:
        shown = job.metric.format(baseline, extra=max((decimals or 1) - 1, 0))
        yield f"{subject} is worse than the {shown} that always answering the largest class gets."
    published = experiment.config.published
    if rows := _fixed_test_rows(job):
        rows = (published and published.test_rows) or rows
        if not _is_a_count(figure, rows):
            yield (
                f"{subject} cannot come from one run on these {rows:,} test rows: no count of right answers "
                "rounds to it. It may be a mean of several runs, or be of other rows."
            )


def _majority_figure(job: Job) -> float:
    """Give the accuracy or the error rate of always answering the largest class."""
    right = majority_share(job.dataset) or 0.0
    return right if job.metric.higher_is_better else 100 - right


def _fixed_test_rows(job: Job) -> int:
    """Count the rows of which the figure must be a share, or give 0 if it is a mean of several shares."""
    facts = job.splits.facts
    one_score = len(job.splits.each) == 1 or (facts.kind == "leave-one-out" and facts.test_rows == 1)
    is_plain = job.method.seeds == 1 and job.dataset.weights is None
    return facts.scored_rows if one_score and is_plain else 0


def _is_a_count(figure: PublishedFigure, rows: int) -> bool:
    nearest = 100 * round(figure.mean * rows / 100) / rows
    return is_exact(nearest, figure) is not False
