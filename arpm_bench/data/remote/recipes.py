"""The steps from a set's original files to the catalogue's table and splits."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import ValidationError

from arpm_bench.data import catalogue
from arpm_bench.data.assembly.building import assemble
from arpm_bench.data.assembly.given_splits import splits_from_pairs, splits_from_table
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.entries import CatalogueEntry, SplitFile, Upstream
from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.readers.opening import read_text
from arpm_bench.data.source import ReadOptions, Source
from arpm_bench.data.split import Split
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError
from arpm_bench.locations import DATASETS
from arpm_bench.text import printable
from arpm_bench.user_code.modules import gather, importable
from arpm_bench.user_code.objects import find_object


@dataclass(frozen=True)
class DatasetRecipe:
    """How one set is made of its original files."""

    name: str
    entry: CatalogueEntry
    upstream: Upstream
    options: ReadOptions
    folder: Path
    """That of its catalogue, which holds any reader of split files."""

    @classmethod
    def of(cls, name: str, local: Path | None) -> Self:
        """Look a set's recipe up, and find its mistakes before anything is downloaded."""
        entry = catalogue.contents(local).sets[name]
        if entry.upstream is None:
            raise InputError(f"{name}: no original files are on record.")
        try:
            options = ReadOptions.model_validate(entry.upstream.read)
        except ValidationError as error:
            first = error.errors()[0]
            key = f"sets.{name}.upstream.read.{first['loc'][0]}"
            raise InputError(f"{local}: {key}: {first['msg']}. Correct or remove the key.") from None
        recipe = cls(name, entry, entry.upstream, options, local.parent if local else DATASETS)
        for file in entry.upstream.split_files.values():
            if file.reader:
                with recipe._code(file.reader):
                    find_object(file.reader)
        return recipe

    def read(self, paths: Sequence[Path]) -> Dataset:
        """Build the set from its downloads, which come in the order of `upstream.downloads`."""
        by_file = dict(zip(self.upstream.downloads, paths, strict=True))

        def locate(file: str) -> tuple[Path, str | None]:
            """Return the download that holds a file, and the file's name in it if it is an archive."""
            archive = self.upstream.archive
            return (by_file[archive], file) if archive else (by_file[file], None)

        places = [locate(file) for file in self.upstream.files]
        options = self.options.model_copy(update={"member": places[0][1] or self.options.member})
        table = read_columns([path for path, _ in places], options)
        splits = {
            field: self._splits(file, *locate(file.file), table.rows)
            for field, file in self.upstream.split_files.items()
        }
        return self.build(table, **splits)

    def build(
        self, table: Columns, splits: Sequence[Split] = (), tuning_splits: Sequence[Split] = ()
    ) -> Dataset:
        """Take the steps from the original table to the catalogue's."""
        upstream = self.upstream
        source = Source(name=self.name, target=upstream.target, drop=upstream.drop, classes=upstream.merge)
        source = source.model_copy(update=dict(self.options))
        table = _coded(table, upstream.codes)
        splits = splits[: upstream.first_splits]
        dataset, _ = assemble(table, source, self.entry.task, splits, tuning_splits)
        if upstream.complete:
            complete = np.isnan(dataset.X).sum(axis=1) == 0
            dataset, _ = assemble(table.take(complete), source, self.entry.task)
        X = dataset.X if upstream.fill is None else np.nan_to_num(dataset.X, nan=upstream.fill)
        return replace(dataset, X=X, target="class" if dataset.classes else dataset.target)

    def _splits(self, file: SplitFile, path: Path, member: str | None, n_rows: int) -> tuple[Split, ...]:
        """Read a split file, with its own reader if it has one."""
        if file.reader is None:
            return splits_from_table(read_columns([path], ReadOptions(member=member)), n_rows)
        text = read_text(path, member=member)
        with self._code(file.reader):
            try:
                return splits_from_pairs(find_object(file.reader)(text), n_rows, file.file)
            except InputError:
                raise
            except Exception as error:
                # A reader is a few lines for one form of file, and meets any other with any exception.
                raise InputError(f"{file.reader} cannot read {file.file}: {printable(repr(error))}") from None

    def _code(self, reader: str) -> AbstractContextManager[None]:
        """Make a reader's module importable from the catalogue's folder."""
        return importable(gather(self.folder, [reader.partition(".")[0]]))


def _coded(table: Columns, codes: dict[str, float]) -> Columns:
    """Put numbers in place of the text values that have a code."""
    if not codes:
        return table
    columns = list(table.columns)
    for index, column in enumerate(columns):
        if any(isinstance(cell, str) for cell in column.cells):
            columns[index] = replace(column, cells=[codes.get(str(cell), cell) for cell in column.cells])
    return replace(table, columns=tuple(columns))
