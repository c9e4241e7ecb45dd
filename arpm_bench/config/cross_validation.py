"""A config's `cv`: how the rows are split."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, WithJsonSchema, model_validator

from arpm_bench.config_model import ConfigModel, Count, FoldCount, Seed
from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.objects import names_a

ALTERNATIVES = ("folds", "holdout", "splitter")
"""Each names a protocol, and replaces one that is inherited."""


def _splitter(value: Any) -> Any:
    if isinstance(value, str):
        return {"object": value}
    pairs = isinstance(value, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in value)
    if not (pairs or isinstance(value, LiveObject) or names_a("object", value)):
        raise ValueError("a splitter is {object: sklearn.model_selection.KFold, params: {n_splits: 5}}, say")
    return value


def _holdout(value: Any) -> Any:
    if not (type(value) is int and value > 1) and not (isinstance(value, float) and 0 < value < 1):
        raise ValueError("holdout is the test share, such as 0.1, or the number of test rows")
    return value


Splitter = Annotated[Any, BeforeValidator(_splitter), WithJsonSchema({"type": ["object", "string", "null"]})]
HoldoutSize = Annotated[int | float, BeforeValidator(_holdout)]


class _OneProtocol(ConfigModel):
    @model_validator(mode="before")
    @classmethod
    def _from_bare_splitter(cls, value: Any) -> Any:
        return {"splitter": value} if isinstance(value, LiveObject) or names_a("object", value) else value

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if len(given := [key for key in ALTERNATIVES if key in self.model_fields_set]) > 1:
            raise ValueError(f"{' and '.join(given)} are alternatives; keep one")
        return self

    @property
    def names_a_protocol(self) -> bool:
        return not self.model_fields_set.isdisjoint(ALTERNATIVES)


class Inner(_OneProtocol):
    """How tuning splits the training rows."""

    folds: FoldCount | None = None
    """The same as inner_folds."""
    holdout: HoldoutSize | None = None
    """One random split with this test share."""
    splitter: Splitter = None
    """A scikit-learn splitter."""


class CrossValidation(_OneProtocol):
    """How the rows are split."""

    folds: FoldCount | Literal["leave-one-out"] = 10
    """Folds in one repeat, or leave-one-out."""
    holdout: HoldoutSize | None = None
    """In place of folds: random splits with this test share, or this number of test rows."""
    splitter: Splitter = None
    """In place of folds: any scikit-learn splitter, as {object: PATH, params: {...}}."""
    repeats: Count = 1
    """Repeats of the cross-validation, each with another shuffle; or the number of hold-outs."""
    stratified: bool = True
    """Keep the class shares in every outer split. Regression is never stratified."""
    shuffle: bool = True
    """If false, folds follow the order of the rows."""
    pooled: bool = False
    """Score each repeat's test rows together, and not fold by fold."""
    inner_folds: FoldCount = 5
    """Folds of the training rows on which a grid point is chosen."""
    inner: Inner | None = None
    """In place of inner_folds: {holdout: 0.2}, or a splitter."""
    seed: Seed = 0
    """Decides the splits, the model seeds and the draws of a random search."""

    @model_validator(mode="after")
    def _holdouts_are_random(self) -> Self:
        if self.holdout and not self.shuffle and "shuffle" in self.model_fields_set:
            raise ValueError("hold-outs are random, so they take no `shuffle: false`; use folds or `splits`")
        return self

    def under(self, nearer: "CrossValidation | None") -> "CrossValidation":
        """Lay the keys that a data set or a reading gives over these."""
        if nearer is None:
            return self
        own, given = ({key: getattr(cv, key) for key in cv.model_fields_set} for cv in (self, nearer))
        return CrossValidation.model_validate(without_replaced(own, given) | given)

    def differences(self, other: "CrossValidation") -> list[str]:
        """Say how these splits depart from the others, as in "repeats 1, not 10"."""
        ours, theirs = (cv.model_dump(mode="json", fallback=str) for cv in (self, other))
        return [
            f"{key} {_shown(ours[key])}, not {_shown(theirs[key])}"
            for key in ours
            if ours[key] != theirs[key] and not (key == "folds" and (self.holdout or self.splitter))
        ]


def without_replaced(inherited: Mapping[str, Any], nearer: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the inherited keys of a `cv` to which the nearer one gives an alternative."""
    given = {key for key, value in nearer.items() if value is not None}
    replaced = set()
    if given & {*ALTERNATIVES, "object"}:
        replaced |= {*ALTERNATIVES, "object", "params"}
    if "holdout" in given:
        replaced.add("shuffle")
    if given & {"inner", "inner_folds"}:
        replaced.add("inner")
    return {key: value for key, value in inherited.items() if key not in replaced}


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {_shown(item)}" for key, item in value.items() if item is not None)
    if value is None:
        return "unset"
    return str(value).lower() if isinstance(value, bool) else str(value)
