"""The user's own files that a data set is read from."""

from pathlib import Path

from arpm_bench.data.named import entry_of
from arpm_bench.data.readers.opening import split_at_file
from arpm_bench.data.source import Source
from arpm_bench.locations import ships


def files_read(source: Source) -> list[Path]:
    """List the files that loading a source reads, but for downloads and those that ship. Reads no data.

    A path that leads through an archive gives the archive. The code of a generator is not listed.
    """
    paths = [*(source.path or ()), *(source.test or ()), source.splits, source.tuning_splits]
    if entry := entry_of(source):
        paths += [source.catalogue, entry.table]
        split_files = entry.upstream.split_files.values() if entry.upstream else ()
        modules = [file.reader.partition(".")[0] for file in split_files if file.reader]
        if source.catalogue:
            paths += [source.catalogue.with_name(f"{module}.py") for module in modules]
    files = dict.fromkeys(split_at_file(path)[0] for path in paths if path is not None)
    return [file for file in files if file.exists() and not ships(file)]
