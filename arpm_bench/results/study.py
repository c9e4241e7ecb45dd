"""The part of a results folder from which its run can be repeated, as the manifest describes it."""

from collections.abc import Mapping
from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ValidationError

from arpm_bench.results.csv_text import damaged
from arpm_bench.results.encoding import MANIFEST

STUDY = "study"
"""The subfolder with the user's files, and the manifest's key for `StoredStudy`."""
REQUIREMENTS = "requirements.txt"


def _inside(place: str) -> str:
    if any(path.anchor or ".." in path.parts for path in (PurePosixPath(place), PureWindowsPath(place))):
        raise ValueError(f"{place} is not inside {STUDY}/")
    return place


StoredPath = Annotated[str, AfterValidator(_inside)]
"""Under study/."""


class NeededFile(BaseModel):
    """A file of the user's data that the folder does not hold."""

    sha256: str
    datasets: list[str] = []
    """Those that are read from it. Empty for a file that a method reads."""


class StoredStudy(BaseModel):
    config: StoredPath = ""
    """The config's file or, if it is `bundled`, its name. Empty if the study could not be stored."""
    bundled: bool = False
    live: list[str] = []
    """The entries that hold objects from Python, as in methods.Mine."""
    files: dict[StoredPath, str] = {}
    """The SHA-256 of each file that the folder holds."""
    requirements: str = ""
    """The SHA-256 of requirements.txt."""
    needed: dict[StoredPath, NeededFile] = {}
    working_folder: StoredPath = "."
    import_path: list[StoredPath] = []
    """The folders of those modules that were not beside a config."""
    flags: list[str] = []
    """Pairs of a flag and its value, with paths relative to the working folder."""
    all_readings: bool = False
    timeout: float | None = None
    settings: dict[str, Any] = {}
    """Those of scikit-learn that were not at their defaults."""


def study_of(manifest: Mapping[str, Any]) -> StoredStudy | None:
    """Read a manifest's study. A merged folder has none, nor has one of an earlier version."""
    if STUDY not in manifest:
        return None
    try:
        return StoredStudy.model_validate(manifest[STUDY])
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(MANIFEST, f"{'.'.join(map(str, (STUDY, *first['loc'])))}: {first['msg']}") from None
