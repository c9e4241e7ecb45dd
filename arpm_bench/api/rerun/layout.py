"""Where each of a study's files goes under study/.

Files that find each other by relative paths keep their positions, under the lowest folder that holds them
all. What lies apart from the config gets a numbered folder, so that no name above the study is given away:

    /home/me/paper/configs/main.yaml                     configs/main.yaml
    /home/me/paper/configs/../data/claims.csv            data/claims.csv
    /mnt/share/weather.csv                               elsewhere/1/weather.csv
"""

import os
import posixpath
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from arpm_bench.data.readers.opening import split_at_file


class StudyLayout:
    def __init__(self, bases: Sequence[Path], files: Iterable[Path]) -> None:
        """`bases` are the folders from which relative paths start, the config's first. All are absolute."""
        self._bases = bases
        trees: dict[Path, list[str]] = {}
        for folder in (*bases, *(file.parent for file in files)):
            trees.setdefault(self._tree_of(folder), []).append(os.path.normpath(folder))
        self._tops = {tree: os.path.commonpath(folders) for tree, folders in trees.items()}
        self._prefixes = {tree: f"elsewhere/{number}" if number else "" for number, tree in enumerate(trees)}

    def of_folder(self, folder: Path) -> str:
        tree = self._tree_of(folder)
        below = Path(os.path.normpath(folder)).relative_to(self._tops[tree])
        return PurePosixPath(self._prefixes[tree], *below.parts).as_posix()

    def of_file(self, file: Path) -> str:
        return PurePosixPath(self.of_folder(file.parent), file.name).as_posix()

    def way(self, start: Path, end: Path) -> str:
        """Give the relative path that leads from a stored folder to a stored file or folder."""
        file, member = split_at_file(end)
        place = self.of_folder(end) if end.is_dir() else posixpath.join(self.of_file(file), member or "")
        way = posixpath.relpath(f"/{place}", f"/{self.of_folder(start)}")
        return way if "/" in way else f"./{way}"  # So that it cannot pass for a name in the catalogue.

    def _tree_of(self, folder: Path) -> Path:
        """Find the outermost base that a path starts with, as it is spelled."""
        above = [base for base in self._bases if folder.is_relative_to(base)]
        return min(above, key=lambda base: len(base.parts), default=folder)
