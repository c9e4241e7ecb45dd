"""Where the bundled files and the cache are."""

import os
import tempfile
from pathlib import Path, PurePath

from platformdirs import user_cache_path

from arpm_bench.errors import InputError

PACKAGE = Path(__file__).resolve().parent
# A wheel holds configs/ and datasets/ inside the package; a checkout holds them beside it.
_BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
CONFIGS = _BUNDLED / "configs"
PAPERS = CONFIGS / "papers"
DATASETS = _BUNDLED / "datasets"


def ships(file: Path) -> bool:
    """Whether a file is among the bundled configs and data sets."""
    return any(file.resolve().is_relative_to(folder) for folder in (CONFIGS, DATASETS))


def expand_home(path: str | PurePath) -> Path:
    """With ~ expanded. An unknown user stays as written, and is then a file that does not exist."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def cache_folder() -> Path:
    """The folder for the cache and the downloads, created and writable.

    It is `ARPM_BENCH_CACHE`, else the user's cache folder, else (with a read-only home) a private
    folder under the system's temporary one.
    """
    if chosen := os.environ.get("ARPM_BENCH_CACHE"):
        candidates = [expand_home(chosen)]
    else:
        candidates = [user_cache_path("arpm-bench", appauthor=False), _temporary_folder()]
    for folder in candidates:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder
    raise InputError(
        f"{candidates[0]}: the cache folder is not writable. Set ARPM_BENCH_CACHE to a folder that is."
    )


def _temporary_folder() -> Path:
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir()) / f"arpm-bench-{user}"
    # Anyone can create this name first, and whoever owns a cache decides the results.
    if folder.exists() and folder.lstat().st_uid != user:
        return Path(tempfile.mkdtemp(prefix="arpm-bench-"))
    return folder
