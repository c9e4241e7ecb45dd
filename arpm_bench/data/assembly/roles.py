"""Which columns of a table are the target, the groups, the weights and the features."""

from collections.abc import Collection
from dataclasses import dataclass

from arpm_bench.data.assembly.weights import weight_column
from arpm_bench.data.source import Source
from arpm_bench.data.table import CLASS_NAMES, Columns, caseless
from arpm_bench.errors import InputError
from arpm_bench.text import quoted


@dataclass(frozen=True)
class Roles:
    """Indices of a table's columns."""

    target: int
    group: int | None
    features: list[int]
    ignored: list[int]
    """Left out because the file says so."""


def find_roles(table: Columns, source: Source) -> Roles:
    """Find the columns that the source names. The target is by default the last that is left."""
    dropped = {table.find(name, "drop") for name in source.drop}
    group = None if source.group is None else table.find(source.group, "group")
    weight = weight_column(table, source)
    aside = {index: key for key, index in (("group", group), ("weight", weight)) if index is not None}
    free = [index for index in range(len(table.columns)) if index not in dropped and index not in aside]
    usable = [index for index in free if not table.columns[index].ignored]
    named = table.target if source.target is None else source.target
    if named is None and not usable:
        raise no_features(table)
    target = usable[-1] if named is None else table.find(named, "target")
    if target in dropped or target in aside:
        raise is_target(table, target, aside.get(target, "drop"))
    features = find_features(table, source, target, aside)
    used = {target, *features}
    for index in sorted({*used, *aside}):
        if problem := table.columns[index].unreadable:
            name = quoted(table.columns[index].name)
            raise InputError(f"{table.origin}: the column {name} {problem}. Name it under `drop`.")
    ignored = [] if source.features else [index for index in free if index not in used]
    return Roles(target, group, features, ignored)


def find_features(
    table: Columns, source: Source, target: int | None, aside: Collection[int | None]
) -> list[int]:
    """List the columns under `features` in that order, or else all but the target and those set aside."""
    if source.features:
        wanted = list(dict.fromkeys(table.find(name, "features") for name in source.features))
        if target is not None and target in wanted:
            raise is_target(table, target, "features")
    else:
        taken = (target, *aside)
        wanted = [at for at, column in enumerate(table.columns) if not column.ignored and at not in taken]
    dropped = {table.find(name, "drop") for name in source.drop}
    features = [index for index in wanted if index not in dropped]
    if not features:
        raise no_features(table)
    return features


def rival_target(table: Columns, roles: Roles, source: Source) -> list[str]:
    """Warn of a feature named "class" when the target is only the last column by convention."""
    chosen = table.columns[roles.target].name
    if source.target is not None or table.target is not None or caseless(chosen) in CLASS_NAMES:
        return []
    names = (table.columns[index].name for index in roles.features)
    rivals = [quoted(name) for name in names if caseless(name) in CLASS_NAMES - {"y"}]
    warning = "the class is the last column, {}. If it is {}, set `target` (--target)."
    return [warning.format(quoted(chosen), rivals[0])] if rivals else []


def no_features(table: Columns) -> InputError:
    return InputError(
        f"{table.origin}: there are no features beside the class column. "
        "If the file has more columns, set `separator`, or `drop` fewer."
    )


def is_target(table: Columns, target: int, key: str) -> InputError:
    return InputError(
        f"{table.origin}: {quoted(table.columns[target].name)} is the class column. "
        f"Remove it from `{key}`, or set `target` to another."
    )
