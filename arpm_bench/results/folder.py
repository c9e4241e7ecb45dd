"""Reading a results folder, and writing one without harm to anything else."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath

from arpm_bench.errors import InputError
from arpm_bench.results.atomic import LOCK, STAGING, swap_files
from arpm_bench.results.csv_text import damaged
from arpm_bench.results.encoding import DATA_FILES, MANIFEST, decode, encode, path_of
from arpm_bench.results.study import REQUIREMENTS, STUDY, study_of
from arpm_bench.results.tables import COLUMNS, COMPARISONS, WORDS, Results
from arpm_bench.writing import LATEX, LEADERBOARD, OUR_PLOTS, FileKind, require_replaceable

RENDERED = re.compile(
    r"table\.md|report\.html|(leaderboard|margins|leans)\.csv"
    r"|(table|leaderboard|margins|ablation|methods)\.tex"
    r"|figures/(published|differences|ranks|bias|time|leaderboard|margins|claim|grid|search|curve)"
    r"(-\d+)*\.pdf"
)
"""The names of the files that are made from the data files."""

_TOLD_BY_OPENING = {
    r"(leaderboard|margins|ablation|methods)\.tex": LATEX,
    r"figures/(leaderboard|margins|search|curve)(-\d+)*\.pdf": OUR_PLOTS[".pdf"],
    r"leaderboard\.csv": LEADERBOARD,
    **{
        rf"{table}\.csv": FileKind(f"arpm-bench's table of {table}", ",".join(list(columns)[:3]).encode())
        for table, columns in {**COLUMNS, **COMPARISONS}.items()
        if table in ("margins", "leans", "curves", "rivals")
    },
}
"""Not every results folder has these names, so such a file may be the user's."""

_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini")
_LEAST_FREE_BYTES = 2_000_000


def read_results(folder: str | PurePath) -> Results:
    """Read the tables and the manifest of a results folder, exactly as they were written."""
    return decode(Path(folder))


def read_whole(folder: Path) -> Results:
    """Read a results folder, and refuse one that has lost a part."""
    results = read_results(folder)
    require_whole(results, folder)
    return results


def require_whole(results: Results, folder: Path) -> None:
    """Refuse tables that have lost or gained rows, or do not fit together."""
    record = results.record
    expected_rows = record.rows | {"summary": len(record.datasets) * len(record.config.methods)}
    for table, rows in expected_rows.items():
        if table in (*COLUMNS, "leaderboard") and (found := len(getattr(results, table))) != rows:
            raise damaged(path_of(folder, table), f"{found} rows, but the manifest says {rows}")
    sources = WORDS["source"] if record.config.published else ["measured"]
    claims = [(number, source) for number in range(1, len(record.config.claims) + 1) for source in sources]
    if list(zip(results.claims["number"], results.claims["source"], strict=True)) != claims:
        raise damaged(folder / "claims.csv", "these are not the claims of the manifest")
    for method, points in results.grid.groupby("method")["point"]:
        entry = record.config.methods[method]
        has_one_grid = len(entry.grids) == 1 and not entry.per_dataset
        if has_one_grid and len({frozenset(json.loads(point or "{}")) for point in points.unique()}) > 1:
            raise damaged(
                path_of(folder, "grid"), f"the points of {method} do not all have the same parameters"
            )


def check_writable(out: Path, against: Path | None = None) -> None:
    """Refuse, before any work, a place where `write_folder` would fail or destroy something."""
    try:
        if against is not None and out.resolve() == against.resolve():
            raise InputError(
                f"{out}: the results would replace the folder that --against compares them with. "
                "Give another folder with --out."
            )
        nearest = next(path for path in (out, *out.absolute().parents) if path.exists() or path.is_symlink())
        if not nearest.is_dir():
            raise InputError(f"{nearest}: this is not a folder, so results cannot go there. Change --out.")
        _require_only_results(out)
        _require_our_openings(out)
        with tempfile.TemporaryFile(dir=nearest):
            free = shutil.disk_usage(nearest).free
    except OSError as error:
        raise _unwritable(out, error) from None
    if free < _LEAST_FREE_BYTES:
        raise InputError(f"{out}: the disk is full ({free:,} bytes free). Make room, or change --out.")


def write_folder(
    results: Results, out: Path, rendered: Mapping[str, bytes], predictions: bool = False
) -> None:
    """Replace the results in `out` with these and their rendered files, whole or not at all."""
    check_writable(out)
    _write(out, {**rendered, **encode(results, predictions)}, _is_ours)


def replace_rendered(folder: Path, rendered: Callable[[], Mapping[str, bytes]]) -> None:
    """Replace the rendered files, and leave the data files. A refusal comes before the rendering."""
    _require_our_openings(folder)
    _write(folder, rendered(), RENDERED.fullmatch)


def _write(folder: Path, files: Mapping[str, bytes], is_replaced: Callable[[str], object]) -> None:
    def replaced() -> list[str]:
        # The manifest leaves first and arrives last, so that half a folder never passes for results.
        return sorted(filter(is_replaced, _files_in(folder)), key=lambda name: name != MANIFEST)

    try:
        swap_files(folder, files, replaced)
    except OSError as error:
        raise _unwritable(folder, error) from None


def _unwritable(out: Path, error: OSError) -> InputError:
    return InputError(
        f"{out}: cannot write the results: {error.strerror}. Nothing there was changed. "
        "Check the permissions and the free space, or use another folder."
    )


def _files_in(folder: Path) -> list[str]:
    """List what the folder holds. A folder other than figures/ and study/ is not ours, and counts as one."""
    paths = [*folder.iterdir()] if folder.is_dir() else []
    figures, study = folder / "figures", folder / STUDY
    if figures.is_dir() and not figures.is_symlink():
        paths.remove(figures)
        paths += figures.iterdir()
    if study.is_dir() and not study.is_symlink():
        paths.remove(study)
        paths += [path for path in study.rglob("*") if path.is_symlink() or not path.is_dir()]
    names = []
    for path in paths:
        if path.name in (STAGING, LOCK, *_FILE_MANAGERS):
            continue
        name = path.relative_to(folder).as_posix()
        names.append(f"{name}/" if path.is_dir() else name)
    return sorted(names)


def _is_of_study(name: str) -> bool:
    return name == REQUIREMENTS or (name.startswith(f"{STUDY}/") and not name.endswith("/"))


def study_files(folder: Path) -> dict[str, bytes]:
    """Read the files of a folder's study, leaving out any that was added or edited since the run."""
    try:
        study = study_of(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError, InputError):
        study = None
    if study is None:
        return {}
    files = {}
    for name in filter(_is_of_study, _files_in(folder)):
        digest = study.requirements if name == REQUIREMENTS else study.files.get(name.partition("/")[2])
        if digest and hashlib.sha256(content := (folder / name).read_bytes()).hexdigest() == digest:
            files[name] = content
    return files


def _is_ours(name: str) -> bool:
    return name in DATA_FILES or bool(RENDERED.fullmatch(name)) or _is_of_study(name)


def _require_our_openings(folder: Path) -> None:
    for name in _files_in(folder):
        for pattern, kind in _TOLD_BY_OPENING.items():
            if re.fullmatch(pattern, name):
                require_replaceable(folder / name, kind)


def _require_only_results(out: Path) -> None:
    names = _files_in(out)
    foreign = [name for name in names if not _is_ours(name)]
    if not (out / STAGING).exists():  # A writer that was killed may have left a study without its manifest.
        stored = study_files(out)
        foreign += [
            name for name in filter(_is_of_study, names) if name not in stored and not name.endswith(".pyc")
        ]
    # A lone summary.csv or manifest.json is more likely somebody's own than what is left of a run.
    recognised = (
        (out / STAGING).exists()
        or {"summary.csv", "folds.csv", "claims.csv", "times.csv"} <= set(names)
        or (MANIFEST in names and b'"arpm_bench"' in (out / MANIFEST).read_bytes())
    )
    if strangers := foreign or ([] if recognised else names):
        shown = ", ".join(strangers[:4]) + (" and more" if len(strangers) > 4 else "")
        raise InputError(
            f"{out}: the folder holds {shown}, which arpm-bench did not write, "
            "so it will not be replaced. Move that away, or give another folder with --out."
        )
