"""Replacing a set of files in a folder, all or none.

The folder itself stays, since it may be a mount point or somebody's working directory.
"""

import contextlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

STAGING = ".arpm-bench-writing"
"""Exists only during a swap, or after a process was killed in one. So does the lock."""
LOCK = ".arpm-bench-lock"


def swap_files(folder: Path, files: Mapping[str, bytes], replaced: Callable[[], Sequence[str]]) -> None:
    """Write `files` in place of those that `replaced` lists once the folder is locked.

    Files leave and arrive in the order given. Names are relative, and may have subfolders.
    """
    created = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _staging(folder) as staging:
            for index, content in enumerate(files.values()):
                (staging / f"new-{index}").write_bytes(content)
            old = replaced()
            moves = [(folder / name, staging / f"old-{index}") for index, name in enumerate(old)]
            moves += [(staging / f"new-{index}", folder / name) for index, name in enumerate(files)]
            _move_all(moves)
            _remove_emptied(folder, old)
    except BaseException:
        _remove_emptied(folder, files)
        if created:
            _remove_if_empty(folder)
        raise


@contextlib.contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Wait for any other writer, and lend an empty subfolder. A killed writer's lock dies with it."""
    staging = folder / STAGING
    with FileLock(folder / LOCK):
        try:
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            # Removed while it is held, so that a waiter starts afresh. On Windows filelock removes it.
            with contextlib.suppress(OSError):
                (folder / LOCK).unlink()


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, or undo those that were made."""
    begun = []
    try:
        for source, target in moves:
            # Noted first, because Ctrl-C can arrive between the move and the next line.
            begun.append((source, target))
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if target.exists() and not source.exists():
                target.replace(source)
        raise


def _remove_emptied(folder: Path, names: Iterable[str]) -> None:
    """Remove the subfolders above these files that are now empty, the deepest first."""
    subfolders = {parent for name in names for parent in Path(name).parents[:-1]}
    for subfolder in sorted(subfolders, reverse=True):
        _remove_if_empty(folder / subfolder)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
