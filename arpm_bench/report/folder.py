"""Rendering the files of a results folder that are for people."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arpm_bench.analysis.merging import merge
from arpm_bench.errors import InputError
from arpm_bench.report.latex.layout import DEFAULT_LAYOUT, TableLayout
from arpm_bench.report.latex.tables import TABLES
from arpm_bench.report.markdown import render_markdown
from arpm_bench.report.page import render_page
from arpm_bench.results.encoding import encode_comparisons
from arpm_bench.results.folder import (
    check_writable,
    read_results,
    read_whole,
    replace_rendered,
    study_files,
    write_folder,
)
from arpm_bench.results.study import STUDY
from arpm_bench.results.tables import Results

__all__ = ["check_writable", "read_results", "render_again", "write_results"]


def write_results(
    results: Results,
    out: Path,
    predictions: bool = False,
    layout: TableLayout = DEFAULT_LAYOUT,
    study: Mapping[str, bytes] | None = None,
) -> None:
    """Replace the results in `out`, whole or not at all, with the predictions if those are asked for.

    `study` has the files from which the run can be repeated. Without them, the folder does not offer that.
    """
    if not study:
        manifest = {key: value for key, value in results.manifest.items() if key != STUDY}
        results = replace(results, manifest=manifest)
    write_folder(results, out, {**_render(results, layout), **(study or {})}, predictions=predictions)


def render_again(folder: Path, layout: TableLayout = DEFAULT_LAYOUT) -> Results:
    """Make the tables, the page and the plots anew from the data files, which stay untouched."""
    results = read_whole(folder)
    replace_rendered(folder, lambda: _render(results, layout) | encode_comparisons(results))
    return results


def merge_folders(folders: Sequence[Path], out: Path, layout: TableLayout = DEFAULT_LAYOUT) -> Results:
    """Write the methods of several results folders side by side into another."""
    if any(out.resolve() == folder.resolve() for folder in folders):
        raise InputError(f"{out}: this would replace a folder that is being read. Give another with --out.")
    check_writable(out)
    parts = [read_whole(folder) for folder in folders]
    results = merge(parts, list(map(str, folders))) if len(parts) > 1 else parts[0]
    study = study_files(folders[0]) if len(folders) == 1 else None
    write_results(results, out, results.make_predictions is not None, layout, study)
    return results


def _render(results: Results, layout: TableLayout) -> dict[str, bytes]:
    page, pictures = render_page(results)
    texts = {"report.html": page, "table.md": render_markdown(results)}
    texts |= {f"{stem}.tex": render(results, layout) for stem, render in TABLES.items()}
    files = {name: text.encode() for name, text in texts.items() if text}
    return files | {picture.path: picture.pdf for picture in pictures}
