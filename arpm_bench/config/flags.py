"""What a command's flags do to a config."""

import hashlib
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from pydantic import ValidationError

from arpm_bench.config.cross_validation import CrossValidation
from arpm_bench.config.mapping import plain_metric
from arpm_bench.config.metric_entries import OwnMetric
from arpm_bench.config.schema import Config, DatasetEntry, Quick
from arpm_bench.data import catalogue
from arpm_bench.data.source import Source, source_from_flags
from arpm_bench.errors import InputError, suggest

Words = Sequence[str | PurePath] | str | PurePath

_LONGEST_SUFFIX = 60


@dataclass(frozen=True)
class Flags:
    datasets: Sequence[str] = ()
    methods: Sequence[str] = ()
    target: str | None = None
    repeats: int | None = None
    seed: int | None = None
    metric: str | OwnMetric | None = None
    quick: bool = False

    @classmethod
    def of(
        cls,
        datasets: Words = (),
        methods: Words = (),
        target: str | None = None,
        repeats: int | None = None,
        seed: int | None = None,
        metric: Any = None,
        quick: bool = False,
    ) -> "Flags":
        """Make flags from arguments as Python gives them, such as one name for a list, or a NumPy integer."""
        repeats, seed = (None if number is None else operator.index(number) for number in (repeats, seed))
        return cls(_listed(datasets), _listed(methods), target, repeats, seed, _metric(metric), quick)

    def pairs(self) -> list[tuple[str, str]]:
        single = {"target": self.target, "repeats": self.repeats, "seed": self.seed, "metric": self.metric}
        return [
            *(("dataset", name) for name in self.datasets),
            *(("method", name) for name in self.methods),
            *((flag, str(value)) for flag, value in single.items() if value is not None),
        ]

    def words(self) -> tuple[str, ...]:
        return tuple(word for flag, value in self.pairs() for word in (f"--{flag}", value))

    def suffix(self) -> str:
        """For the results folder, so that a quick try never replaces the full table."""
        shown = {"repeats": "repeats{}", "seed": "seed{}"}
        parts = [shown.get(flag, "{}").format(value) for flag, value in self.pairs()]
        parts += ["quick"] if self.quick else []
        text = "".join(f"-{part}" for part in parts)
        safe = "".join(f"-{re.sub(r'[^A-Za-z0-9_.+-]+', '_', Path(part).name).strip('_.')}" for part in parts)
        if safe == text and len(safe) <= _LONGEST_SUFFIX:
            return safe
        return f"{safe[:_LONGEST_SUFFIX]}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def _listed(words: Words) -> list[str]:
    return [str(words)] if isinstance(words, str | PurePath) else [str(word) for word in words]


def _metric(given: Any) -> str | OwnMetric | None:
    """Take a metric's name as it is. A scorer, a function or a mapping is a metric of one's own."""
    if given is None or isinstance(given, str | OwnMetric):
        return given
    try:
        return OwnMetric.model_validate(plain_metric(given))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"metric: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def with_quick_part(flags: Flags, part: Quick | None) -> Flags:
    """Turn --quick into the data sets and methods that the config's `quick` names."""
    if not flags.quick:
        return flags
    if part is None:
        raise InputError("--quick: the config names no quick part. Narrow it with --dataset and --method.")
    return replace(flags, datasets=flags.datasets or part.datasets, methods=flags.methods or part.methods)


def check_flags(flags: Flags) -> None:
    """Refuse a value that no config could take."""
    if flags.repeats is not None and flags.repeats < 1:
        raise InputError(f"--repeats is {flags.repeats}. Give 1 or more.")
    if flags.seed is not None and not 0 <= flags.seed < 2**32:
        raise InputError(f"--seed is {flags.seed}. Give a number from 0 to {2**32 - 1}.")


def apply_flags(config: Config, flags: Flags) -> Config:
    """Narrow and alter a config as the flags ask, but for --metric."""
    for name in flags.methods:
        if name not in config.methods:
            raise InputError(f'--method: the config has no method "{name}". {suggest(name, config.methods)}')
    methods = {name: entry for name, entry in config.methods.items() if name in (flags.methods or [name])}
    flagged = CrossValidation.model_validate({"repeats": flags.repeats, "seed": flags.seed})
    datasets = [
        source.model_copy(update={"cv": source.cv.under(flagged)}) if source.cv else source
        for source in map(DatasetEntry.of, _datasets(config.datasets, flags))
    ]
    update: dict[str, Any] = {
        "datasets": tuple(datasets),
        "methods": methods,
        "cv": config.cv.under(flagged),
    }
    return config.model_copy(update=update)


def _datasets(declared: Sequence[Source], flags: Flags) -> tuple[Source, ...]:
    """Return the data sets that --dataset names, or else the config's, with --target applied."""
    chosen: dict[str, Source] = {}
    for word in flags.datasets:
        for source in _sources(word, declared):
            if chosen.setdefault(source.name, source) != source:
                chosen[word] = source.model_copy(update={"name": Path(word).as_posix()})
    sources = tuple(chosen.values()) or tuple(declared)
    if flags.target is None:
        return sources
    if all(source.in_catalogue for source in sources):
        raise InputError("--target names the class column of a file. Give the file with --dataset.")
    return tuple(s if s.in_catalogue else s.model_copy(update={"target": flags.target}) for s in sources)


def _sources(word: str, declared: Sequence[Source]) -> list[Source]:
    """A set that the config has keeps its entry there, with its label and its reading options."""
    by_name = {source.name: source for source in declared}
    if word in by_name:
        return [by_name[word]]
    source = source_from_flags({"name": word})
    for local in filter(None, dict.fromkeys(entry.catalogue for entry in (*declared, source))):
        if word in catalogue.own_names(local):
            members = catalogue.expand(word, local)
            return [by_name.get(name) or Source(name=name, catalogue=local) for name in members]
    if source.in_catalogue:
        if not catalogue.knows(word):
            near = suggest(word, [*by_name, *catalogue.names()])
            if not word.startswith("parity"):
                raise InputError(f'--dataset: unknown data set "{word}". {near}')
            catalogue.require(word)
        return [by_name.get(name) or Source(name=name) for name in catalogue.expand(word)]
    same = [other for other in declared if whereabouts(other) == whereabouts(source)]
    if same:
        return same[:1]
    if source.path and (source.name in by_name or catalogue.reserves(source.name)):
        return [source.model_copy(update={"name": source.path[0].name})]
    return [source]


def whereabouts(source: Source) -> tuple[Any, ...]:
    """Return something that is equal for entries that take their rows from the same place."""
    files = [path.resolve() for path in source.path or ()]
    return (
        files,
        source.catalogue and source.catalogue.resolve(),
        source.member,
        source.url,
        source.openml,
        source.openml_task,
        repr(source.generator),
        source.X,
    )
