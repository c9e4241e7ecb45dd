"""When a reading is the cause of a column, and when only a lead.

Every figure here is a gap: measured minus published, in tolerances. benchmarks/planted.py measures the rule.
"""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Literal

import numpy as np

from arpm_bench.analysis.readings import closes_gap
from arpm_bench.scoring import Floats

Standing = Literal["cause", "lead", ""]

FEWEST_CELLS = 3
"""Among a dozen readings, one will fit fewer cells by luck."""

_LUCK = 1.6
"""A cause must gain this many standard errors of the distance, as a change of seed shows them."""
_LEAST_GAIN = 0.2
_LEAST_CLOSED = 0.8
"""With two cells, a cause must close this share of the config's distance. With more it is less."""


def distance(gaps: Floats) -> float:
    """Give the mean size of a column's gaps."""
    return float(np.abs(gaps).mean())


def mended(gaps: Floats, configured: Floats) -> np.ndarray:
    """Mark the cells that did not match, and that a reading brings within 2T and at least half way."""
    pairs = zip(gaps, configured, strict=True)
    return np.array([abs(before) > 1 and closes_gap(left, before, 1) for left, before in pairs])


def spoilt(gaps: Floats, configured: Floats) -> np.ndarray:
    """Mark the cells that a reading leaves beyond 2T, and further off than they were by more than T."""
    return np.asarray((np.abs(gaps) > 2) & (np.abs(gaps) > np.abs(configured) + 1))


def seed_distance(seeds: Floats) -> float:
    """Give the mean distance between the columns of two seeds. `seeds` is (seeds, cells)."""
    return float(np.mean([distance(one - other) for one, other in combinations(seeds, 2)]))


def _scarcity(seeds: Floats) -> float:
    """Give 1 / sqrt(n - 1) for n cells. One does not count, since the reading was picked to fit it."""
    return 1 / math.sqrt(max(seeds.shape[1] - 1, 1))


def margin(seeds: Floats) -> float:
    """Give the least difference between two distances that is more than luck."""
    return max(_LEAST_GAIN, _LUCK * seed_distance(seeds) * _scarcity(seeds))


def judge_on_column(gaps: Floats, seeds: Floats) -> Standing:
    """Judge a reading against the column as configured, whose own seed is the first of `seeds`."""
    mends = mended(gaps, seeds[0])
    if not mends.any():
        return ""
    if _fits(gaps, seeds) and _is_beyond_luck(gaps, seeds):
        return "cause" if len(gaps) >= FEWEST_CELLS else "lead"
    always_deviates = (np.abs(seeds) > 2).all(axis=0)
    return "lead" if (mends & always_deviates).any() else ""


def _fits(gaps: Floats, seeds: Floats) -> bool:
    """Whether a reading gives the whole column."""
    before = np.abs(seeds[0])
    # A mean over many matching cells can hide that the deviating ones stay where they were.
    stay = (np.abs(gaps) > np.maximum(2, before / 2))[before > 2]
    if spoilt(gaps, before).any() or (stay.any() and stay.mean() >= 0.5):
        return False
    # A noisy figure, such as a best fold, may stay outside the tolerance and yet close most of a wide gap.
    limit = max(1, distance(seeds) / 2, 1.5 * seed_distance(seeds))
    return distance(gaps) <= min(limit, 2)


def _is_beyond_luck(gaps: Floats, seeds: Floats) -> bool:
    """Whether a reading is clearly nearer than the config is under any seed."""
    left, usual = distance(gaps), distance(seeds)
    needed = max(margin(seeds), _LEAST_CLOSED * usual * _scarcity(seeds))
    return left < min(map(distance, seeds)) and usual - left > needed


def standings(readings: Mapping[str, Floats], seeds: Floats) -> dict[str, Standing]:
    """Judge all readings, and order them best first. One that another cause clearly beats is only a lead."""
    distances = {name: round(distance(gaps), 9) for name, gaps in readings.items()}
    judged = {
        name: judge_on_column(readings[name], seeds) for name in sorted(readings, key=distances.__getitem__)
    }
    causes = [name for name, found in judged.items() if found == "cause"]
    for name in causes[1:]:
        if distances[name] > distances[causes[0]] + margin(seeds):
            judged[name] = "lead"
    return judged
