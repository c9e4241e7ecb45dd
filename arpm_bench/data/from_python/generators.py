"""Data sets that are computed."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from arpm_bench.data import limits
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.from_python.seeding import seeded
from arpm_bench.data.source import Generator, Source
from arpm_bench.data.split import Split
from arpm_bench.errors import InputError
from arpm_bench.text import printable
from arpm_bench.user_code.objects import find_object, resolve


def parity(bits: int) -> Dataset:
    """Generate every string of so many bits, in counting order. The class is the parity of its ones."""
    octets = np.arange(2**bits, dtype=">u4").view(np.uint8).reshape(-1, 4)
    X = np.unpackbits(octets, axis=1)[:, -bits:]
    return Dataset(
        name=f"parity{bits}",
        X=X.astype(np.float64, order="C"),
        y=X.sum(axis=1, dtype=np.int64) % 2,
        classes=("even", "odd"),
        features=tuple(f"bit{number}" for number in range(1, bits + 1)),
        credit="Generated",
    )


def generate(source: Source, generator: Generator, task: str, repeats: int, seed: int) -> Dataset:
    """Call a source's generator: once, or with `train` and `test` once for each repeat.

    A `random_state` under `params` stands in for the config's seed.
    """
    # pandas is slow to import, and the parity sets do without it.
    import pandas as pd

    from arpm_bench.data.from_python.frames import from_python

    origin = f"{source.name}: the generator {generator.object}"
    given = generator.object.value
    function = find_object(given) if isinstance(given, str) else given
    if not callable(function):
        raise InputError(f"{origin} is no function. Name one that returns X and y.")
    params = {key: resolve(value) for key, value in generator.params.items()}
    if params.get("random_state") is None and _takes(function, "random_state"):
        params["random_state"] = seed

    splits: list[Split] = []
    if generator.train and generator.test:
        size = generator.train + generator.test
        draws = []
        for repeat in range(repeats):
            X, y, order = _draw(function, params, size, repeat, origin)
            limits.check_shape(repeats * size, int(np.size(X)) // size, origin)
            draws.append((X, np.asarray(y)))
            train, test = map(np.sort, np.split(repeat * size + order, [generator.train]))
            splits.append(Split.of(repeat, 0, train, test, repeats * size))
        tables, targets = zip(*draws, strict=True)
        X = pd.concat(tables, ignore_index=True) if isinstance(X, pd.DataFrame) else np.concatenate(tables)
        y = np.concatenate(targets)
    else:
        with seeded(seed):  # For a function that takes no random_state.
            X, y = _call(function, params, origin)

    dataset = from_python(source, X, y, task)
    # An array of numbers gets named columns, as if it had been read from a file.
    plain = isinstance(X, np.ndarray) and X.ndim == 2 and not dataset.unencodable
    dataset = replace(dataset, credit="Generated", own_table=None if plain else dataset.own_table)
    return replace(dataset, splits=tuple(splits), drawn_anew=True) if splits else dataset


def _draw(
    function: Callable[..., Any], params: dict[str, Any], size: int, repeat: int, origin: str
) -> tuple[Any, Any, Any]:
    """Draw one repeat's X and y, and a random order of their rows by which to divide them.

    Both sides come from one call, because a function such as make_classification also draws the problem.
    They are divided at random, because it may return its rows sorted by class.
    """
    base = params.get("random_state")
    if not _takes(function, "n_samples") or not isinstance(base, int) or base < 0:
        raise InputError(
            f"{origin} cannot draw `train` and `test` rows. "
            "It must take `n_samples`, and a whole number from 0 as `random_state`."
        )
    draw_seed, order_seed = np.random.SeedSequence([base, repeat]).generate_state(2).tolist()
    X, y = _call(function, params | {"n_samples": size, "random_state": draw_seed}, origin)
    X = X.toarray() if hasattr(X, "toarray") else X
    if not len(X) == len(y) == size:
        raise InputError(
            f"{origin} gave {len(X):,} rows of X and {len(y):,} of y for n_samples={size}. "
            "It must return that many."
        )
    return X, y, np.random.RandomState(order_seed).permutation(size)


def _takes(function: Callable[..., Any], name: str) -> bool:
    parameters = inspect.signature(function).parameters
    return name in parameters or any(other.kind is other.VAR_KEYWORD for other in parameters.values())


def _call(function: Callable[..., Any], params: dict[str, Any], origin: str) -> tuple[Any, Any]:
    """Return the X and y that a generator makes, as a pair or as scikit-learn's `data` and `target`."""
    try:
        made = function(**params)
    except Exception as error:
        cause = printable(f"{type(error).__name__}: {error}").rstrip(".")
        raise InputError(f"{origin} failed with {cause}. Check its `params`.") from error
    if hasattr(made, "target"):
        made = (made.data, made.target)
    if (
        not isinstance(made, tuple | list)
        or len(made) < 2
        or not all(hasattr(v, "__len__") for v in made[:2])
    ):
        raise InputError(f"{origin} returned a {type(made).__name__}. It must return X and y.")
    return made[0], made[1]
