"""Rendering the files of a results folder that are for people."""

from collections.abc import Sequence
from pathlib import Path

from arpm_bench.analysis.merging import merge
from arpm_bench.errors import InputError
from arpm_bench.report.latex import render_latex
from arpm_bench.report.markdown import render_markdown
from arpm_bench.report.page import render_page
from arpm_bench.results.files import encode_comparisons
from arpm_bench.results.folder import (
    check_writable,
    read_results,
    read_whole,
    replace_rendered,
    write_folder,
)
from arpm_bench.results.tables import Results

__all__ = ["check_writable", "read_results", "render_again", "write_results"]


def write_results(results: Results, out: Path, predictions: bool = False) -> None:
    """Replace the results in `out`, whole or not at all, with the predictions if those are asked for."""
    write_folder(results, out, _render(results), predictions=predictions)


def render_again(folder: Path) -> Results:
    """Make the tables, the page and the figures anew from the data files, which stay untouched."""
    results = read_whole(folder)
    replace_rendered(folder, _render(results) | encode_comparisons(results))
    return results


def merge_folders(folders: Sequence[Path], out: Path) -> Results:
    """Write the methods of several results folders side by side into another."""
    if any(out.resolve() == folder.resolve() for folder in folders):
        raise InputError(f"{out}: this would replace a folder that is being read. Give another with --out.")
    check_writable(out)
    parts = [read_whole(folder) for folder in folders]
    results = merge(parts, list(map(str, folders))) if len(parts) > 1 else parts[0]
    write_results(results, out, predictions=results.make_predictions is not None)
    return results


def _render(results: Results) -> dict[str, bytes]:
    page, pictures = render_page(results)
    texts = {
        "table.md": render_markdown(results),
        "table.tex": render_latex(results),
        "report.html": page,
    }
    files = {name: text.encode() for name, text in texts.items()}
    return files | {picture.path: picture.pdf for picture in pictures}
