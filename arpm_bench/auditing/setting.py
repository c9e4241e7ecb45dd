"""What a review must say of how an audit was run: the table, the data sets, the splits and the stand-ins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arpm_bench.auditing.planning import AuditPlan, Entrant
from arpm_bench.method import Method
from arpm_bench.user_code.live import describe
from arpm_bench.user_code.modules import importable

_SCALING_WORDS = {"standard": " on standardised input", "minmax": " on input scaled to [-1, 1]"}


@dataclass(frozen=True)
class Setting:
    table: str
    """Where the published figures come from. Empty if there are none."""
    table_datasets: int
    """The data sets that the published table has, but for any that are ignored."""
    ignored: Sequence[str]
    """The table's rows and columns that the config lists under `ignore`."""
    labels: Mapping[str, str]
    """Each data set's name as tables print it."""
    splits: Sequence[str]
    """The protocols in words, the most usual first."""
    stand_ins: Mapping[str, str]
    """The estimator that was run for each of the paper's rivals, with its parameters."""
    unprinted: Sequence[str] = ()
    """The audit's data sets for which no published figure was read."""


def setting_of(planned: AuditPlan) -> Setting:
    experiment = planned.plan.experiment
    config, published = experiment.config, experiment.config.published
    table = ""
    if published:
        table = (
            published.source
            or config.title
            or (published.path.name if published.path else str(published.url))
        )
    protocols = Counter(splits.facts.description for splits in planned.splits.values())
    printed = {dataset for dataset, _ in experiment.figures}
    return Setting(
        table=table,
        table_datasets=experiment.table_datasets,
        ignored=published.ignore if published else (),
        labels={name: experiment.source(name).label or name for name in planned.splits},
        splits=[description for description, _ in protocols.most_common()],
        stand_ins={one.name: _stand_in(one) for one in planned.rivals if one.kind == "as-configured"},
        unprinted=[name for name in planned.splits if name not in printed] if published else (),
    )


def _stand_in(rival: Entrant) -> str:
    """Describe a rival as it runs on most data sets."""
    methods = Counter(trial.job.method for trial in rival.trials.values())
    texts = Counter[str]()
    for method, count in methods.items():
        texts[_in_words(method)] += count
    usual, _ = texts.most_common(1)[0]
    return usual if len(texts) == 1 else f"{usual}, with other settings on some data sets"


def _in_words(method: Method) -> str:
    """Write a method as in "SVC(kernel='linear') on standardised input, tuning C"."""
    is_tuned = len(method.points) > 1
    with importable(method.code):
        text = describe(method.build({} if is_tuned else method.points[0]))
    text += _SCALING_WORDS.get(method.scale, "")
    return f"{text}, tuning {' and '.join(sorted(method.varied))}" if is_tuned else text
