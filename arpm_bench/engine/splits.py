"""A data set's protocol and its splits: the outer ones, and those on which a method is tuned."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np

from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.split import Split
from arpm_bench.engine import split_checks
from arpm_bench.engine.splitters import draw
from arpm_bench.engine.task.protocol import Folds, Holdout, LeaveOneOut, Listed, Protocol
from arpm_bench.engine.task.selection import scored_together
from arpm_bench.errors import InputError
from arpm_bench.method import digest_of
from arpm_bench.metrics import Metric
from arpm_bench.results.cells import SplitFacts, SplitKind
from arpm_bench.text import quoted

log = logging.getLogger(__name__)

_ALIKE = 1.5
"""The corrected t-test takes training sets to be of one size. Up to this ratio, they pass for that."""


@dataclass(frozen=True, eq=False)
class Splits:
    """A data set's outer splits, which every method shares."""

    dataset: Dataset
    cv: CrossValidation
    metric: Metric
    protocol: Protocol
    each: Sequence[Split]
    _inner: dict[Split, Protocol] = field(default_factory=dict)

    def scored_together(self, metric: Metric) -> list[list[int]]:
        """Group the places of the splits that give one score."""
        return scored_together(self.each, self.protocol, metric, self.cv.pooled)

    @cached_property
    def size(self) -> int:
        """A number that is roughly proportional to the cost of a fit. A split may use few of the rows."""
        columns, classes = self.dataset.X.shape[1], len(self.dataset.classes)
        return 15_000 + self.each[0].n_train * (columns + 20) * max(classes - 1, 1)

    @cached_property
    def all_rows(self) -> Split:
        """What `select: once` tunes on."""
        return Split(0, 0, np.arange(0), len(self.dataset.y))

    def inner(self, split: Split) -> Protocol:
        """Return how a split's training rows are split for tuning. A splitter is drawn only once."""
        if split not in self._inner:
            self._inner[split] = self._inner_protocol(split)
        return self._inner[split]

    def _inner_protocol(self, split: Split) -> Protocol:
        dataset = self.dataset
        cv = self.cv
        inner = self.cv.inner
        if split is self.all_rows and dataset.tuning_splits:
            return Listed(dataset.tuning_splits)
        if inner and inner.splitter is not None:
            drawn = draw(inner.splitter, dataset, cv.seed, split.train)
            if dataset.groups is not None and not self._inner:
                split_checks.warn_of_shared_groups(
                    dataset, dataset.groups[split.train], drawn.splits, "inner splitter"
                )
            return drawn
        if inner and inner.holdout:
            holdout = Holdout(inner.holdout, cv.seed, stratified=cv.stratified and bool(dataset.classes))
            return split_checks.workable_inner_holdout(dataset, holdout, split.train)
        folds = Folds((inner and inner.folds) or cv.inner_folds, cv.seed, stratified=bool(dataset.classes))
        split_checks.require_inner_folds(dataset, folds, split.train)
        return folds

    @cached_property
    def ordered_in_time(self) -> bool:
        """Whether every split trains on rows that come before its test rows, as a forecast's do."""
        listed = isinstance(self.protocol, Listed) and len(self.each) > 1 and not self.dataset.drawn_anew
        return listed and all(split.train.max() < split.test.min() for split in self.each)

    @cached_property
    def facts(self) -> SplitFacts:
        tested = np.concatenate([split.test for split in self.each])
        scores = len(self.scored_together(self.metric))
        pooled = scores < len(self.each)
        no_t_test = self._why_no_t_test(scores)
        # Fresh draws share no rows, so their scores need no correction.
        share = 0.0 if self.dataset.drawn_anew else len(tested) / sum(split.n_train for split in self.each)
        description = self.protocol.describe(grouped=self.dataset.groups is not None)
        return SplitFacts(
            digest=digest_of([split.digest for split in self.each])[:16],
            description=f"{description}, pooled" if pooled and self.cv.pooled else description,
            scored_rows=len(np.unique(tested)),
            test_share=None if no_t_test else share,
            kind=cast(SplitKind, self.protocol.kind),
            count=scores,
            test_rows=len(tested) / len(self.each),
            pooled=pooled,
            no_t_test=no_t_test,
        )

    def _why_no_t_test(self, scores: int) -> str:
        sizes = [split.n_train for split in self.each]
        if scores < len(self.each) or self.cv.pooled:
            return "the test rows are pooled, so there are no fold scores to compare"
        if scores == 1:
            return "there is only one split"
        if self.ordered_in_time:
            return "the splits follow the order of the rows, so they are no random samples"
        if isinstance(self.protocol, Listed) and max(sizes) > _ALIKE * min(sizes):
            return "the training sets differ much in size"
        return ""


def outer_protocol(dataset: Dataset, cv: CrossValidation) -> Protocol:
    """Choose the data set's own splits if it has any, and else those that `cv` asks for."""
    stratified = cv.stratified and bool(dataset.classes)
    if dataset.drawn_anew:
        first = dataset.splits[0]
        sizes = f"{first.n_train:,} training and {len(first.test):,} test rows"
        return Listed(dataset.splits, f"{len(dataset.splits)} fresh draws of {sizes}", "drawn")
    if dataset.splits:
        several = len(dataset.splits) > 1
        return Listed(
            dataset.splits, f"{len(dataset.splits)} given splits" if several else "a fixed test set"
        )
    if cv.splitter is not None:
        return draw(cv.splitter, dataset, cv.seed)
    if cv.holdout:
        return Holdout(cv.holdout, cv.seed, cv.repeats, stratified)
    if isinstance(cv.folds, str):
        return LeaveOneOut()
    return Folds(cv.folds, cv.seed, cv.repeats if cv.shuffle else 1, stratified, cv.shuffle)


def outer_splits(
    dataset: Dataset, cv: CrossValidation, protocol: Protocol, metric: Metric, also: Sequence[Metric] = ()
) -> Splits:
    """Make the splits, and refuse those that cannot work."""
    if cv.repeats > 1 and getattr(protocol, "repeats", 1) == 1 and not dataset.drawn_anew:
        log.info("%s: its splits are fixed, so they are not repeated.", dataset.name)
    splits = Splits(dataset, cv, metric, protocol, split_checks.checked_splits(dataset, protocol))
    for scored in (metric, *also):
        _check_metric(splits, scored)
    return splits


def _check_metric(splits: Splits, metric: Metric) -> None:
    """Refuse a metric that these splits leave undefined, and warn where its figure could be mistaken."""
    dataset, together = splits.dataset, splits.scored_together(metric)
    metric.require_classes(dataset.name, len(dataset.classes), dataset.positive)
    if dataset.weights is not None and not metric.takes_weights:
        raise InputError(
            f"{dataset.name}: the metric {metric.name} cannot take the weights. Give its function a "
            "parameter sample_weight, or leave out the data set's `weight`."
        )
    if metric.of_one_class and dataset.positive is None and dataset.class_index(1) != 1:
        message = (
            "%s: %s is of the class %s, the last in sorted order. `positive` on the data set names another."
        )
        log.warning(message, dataset.name, metric.name, quoted(dataset.classes[-1]))
    if metric.needs == "scores":
        tests = [np.concatenate([splits.each[place].test for place in places]) for places in together]
        split_checks.require_both_sides(dataset, metric, tests)
        if len(together) < len(splits.each):
            message = "%s: pooled scoring ranks scores from different fits, which biases %s low."
            log.warning(message, dataset.name, metric.name)
