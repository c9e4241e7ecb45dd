"""Going on from a shorter random search, whose points are the first of a longer one."""

from dataclasses import replace

from arpm_bench.engine.job import Job
from arpm_bench.engine.runner import Runner
from arpm_bench.engine.task.batches import is_exact
from arpm_bench.method import digest_of


def resumed(job: Job, runner: Runner) -> Job:
    """Give a random search the cached outcomes of the longest shorter one, and note its own length."""
    if not job.method.drawn or job.select not in ("nested", "once", "best") or None not in runner.cached(job):
        return job
    # What a stand-in predicts for a point depends a little on the other points.
    if job.sweeps and not is_exact(job.method):
        return job
    key = digest_of(["lengths of the search", _first(job, 2).key])
    length = len(job.method.points)
    lengths = runner.cache.read_note(key) or []
    runner.cache.write_note(key, sorted({*lengths, length}))
    for shorter in sorted((other for other in lengths if other < length), reverse=True):
        if any(earlier := runner.cached(_first(job, shorter))):
            return replace(job, earlier=earlier)
    return job


def _first(job: Job, points: int) -> Job:
    return replace(job, method=replace(job.method, points=job.method.points[:points]))
