"""Checking the names by which one part of a config refers to another."""

from collections.abc import Collection
from functools import partial

from arpm_bench.config.claims import Claim
from arpm_bench.config.expressions import FACTS, names_in
from arpm_bench.config.mistakes import Mistakes
from arpm_bench.config.places import Place
from arpm_bench.config.schema import Config
from arpm_bench.config.stock_readings import AS_CONFIGURED, STOCK_READINGS
from arpm_bench.data import catalogue
from arpm_bench.errors import suggest


def check_references(
    config: Config, datasets: Collection[str], methods: Collection[str], found: Mistakes
) -> None:
    """Check all names but those that may be a rival's. The names given include those of extended configs."""
    require = partial(_require, found)
    if not isinstance(config.curves, bool):
        for name in config.curves:
            require(("curves",), "method", name, methods)
    for name, entry in config.methods.items():
        for dataset in entry.per_dataset:
            require(("methods", name, "per_dataset", dataset), "data set", dataset, datasets)
        if AS_CONFIGURED in entry.readings:
            found.add(("methods", name, "readings", AS_CONFIGURED), "that is the method itself. Rename it.")
    for index, source in enumerate(config.datasets):
        with found.at("datasets", index):
            cv = config.cv_of(source)
            for name, entry in config.methods.items():
                for key, reading in entry.readings.items():
                    with found.at("methods", name, "readings", key):
                        cv.under(reading.cv)
    cells = set()
    for index, deviation in enumerate(config.deviations):
        if deviation.dataset is not None:
            require(("deviations", index, "dataset"), "data set", deviation.dataset, datasets)
        require(("deviations", index, "method"), "method", deviation.method, methods)
        if deviation.reading and deviation.method in config.methods:
            known = [*config.methods[deviation.method].readings, *STOCK_READINGS]
            require(
                ("deviations", index, "reading"), f"reading of {deviation.method}", deviation.reading, known
            )
        if (deviation.dataset, deviation.method) in cells:
            what = "column" if deviation.dataset is None else "cell"
            found.add(("deviations", index), f"this {what} is listed twice under deviations. Remove one.")
        cells.add((deviation.dataset, deviation.method))
    catalogues = [source.catalogue for source in config.datasets]
    for index, claim in enumerate(config.claims):
        here = ("claims", index)
        for name in claim.datasets or ():
            if name in datasets:
                continue
            for member in catalogue.expand_among(name, catalogues):
                require((*here, "datasets"), "data set", member, datasets)


def check_columns_named(config: Config, methods: Collection[str], found: Mistakes) -> None:
    """Check the names of the control, the anchor and the claims. `methods` includes the rivals."""
    require = partial(_require, found)
    if config.control is not None:
        require(("control",), "method", config.control, methods)
    if config.published and config.published.anchor is not None:
        require(("published", "anchor"), "method", config.published.anchor, methods)
    for index, claim in enumerate(config.claims):
        here = ("claims", index)
        for place, name in _methods_named(claim):
            require((*here, *place), "method", name, methods)
        if not claim.spearman:
            continue
        for axis in ("x", "y"):
            with found.at(*here, "spearman", axis):
                for name in sorted(names_in(getattr(claim.spearman, axis))):
                    require((*here, "spearman", axis), "method or fact", name, [*methods, *FACTS])


def _require(found: Mistakes, place: Place, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        found.add(place, f'the config has no {kind} "{name}". {suggest(name, known)}')


def _methods_named(claim: Claim) -> list[tuple[Place, str]]:
    if claim.compare:
        others: list[tuple[Place, str]] = [(("compare", "than"), name) for name in claim.compare.than]
        return [(("compare", "method"), claim.compare.method), *others]
    return [(("threshold", "method"), claim.threshold.method)] if claim.threshold else []
