"""Taking a study out of its results folder, to run it again.

It runs in a temporary copy, so that nothing which its code writes can change the folder.
"""

import logging
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

import sklearn

from arpm_bench.api.options import Options
from arpm_bench.api.rerun.gathering import sha256_of
from arpm_bench.api.rerun.software import other_versions
from arpm_bench.config.extends import bundled_configs
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import ConfigLike
from arpm_bench.data.readers.opening import split_at_file
from arpm_bench.errors import InputError
from arpm_bench.locations import expand_home
from arpm_bench.report.sections.repeating import why_not_stored
from arpm_bench.results.encoding import MANIFEST
from arpm_bench.results.folder import read_results
from arpm_bench.results.study import REQUIREMENTS, STUDY, NeededFile, StoredStudy, study_of
from arpm_bench.results.tables import Results
from arpm_bench.text import printable
from arpm_bench.user_code.modules import UserCode, importable

log = logging.getLogger(__name__)


def results_folder(config: ConfigLike) -> Path | None:
    """Return the folder that stands in a config's place, if one does. A bundled name wins."""
    if not isinstance(config, str | PurePath) or (isinstance(config, str) and config in bundled_configs()):
        return None
    return expand_home(config) if expand_home(config).is_dir() else None


def rerun_folder(folder: Path, flags: Flags) -> Path:
    """Name the results folder of a rerun that has no --out."""
    name = f"{folder.resolve().name}-rerun{flags.suffix()}"
    is_inside = Path("results").resolve().is_relative_to(folder.resolve())
    return folder.resolve().parent / name if is_inside else Path("results", name)


@contextmanager
def restored(config: ConfigLike, options: Options) -> Iterator[tuple[ConfigLike, Options]]:
    """Yield what to run: a results folder's study with its stored flags, or any other config as it is."""
    folder = results_folder(config)
    if folder is None:
        yield config, options
        return
    results = read_results(folder)
    study = _study_in(folder, results)
    if options.out is not None and options.out.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{options.out}: a rerun leaves {folder} as it is. Give another folder with --out.")
    _say_other_versions(folder)
    options = _with_stored(options, study, results)
    with TemporaryDirectory(prefix="arpm-bench-", ignore_cleanup_errors=True) as name, ExitStack() as stack:
        copy = Path(name).resolve()
        for place, file in _sources(folder, study, options.flags.datasets).items():
            (copy / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / place)
        working = copy / study.working_folder
        working.mkdir(parents=True, exist_ok=True)
        stack.enter_context(_working_in(working))
        stack.enter_context(sklearn.config_context(**study.settings))
        for place in reversed(study.import_path):
            stack.enter_context(_on_import_path(copy / place))
        yield study.config if study.bundled else Path(os.path.relpath(copy / study.config)), options


def _study_in(folder: Path, results: Results) -> StoredStudy:
    study, record = study_of(results.manifest), results.record
    if study is not None and not study.config:
        raise InputError(f"{folder}: {printable(why_not_stored(study))}")
    if study is not None:
        return study
    if record.merged:
        raise InputError(f"{folder}: these results were merged from several runs. Repeat each on its own.")
    if record.config_name in bundled_configs():
        return StoredStudy(config=record.config_name, bundled=True, flags=record.flags)
    raise InputError(
        f"{folder}: an earlier version wrote this folder, without its config. "
        f"Run {printable(record.config_name)} itself, and compare with `check --against {folder}`."
    )


def _say_other_versions(folder: Path) -> None:
    file = folder / REQUIREMENTS
    if file.is_file() and (differences := list(other_versions(file.read_text("utf-8", "replace")))):
        text = printable("; ".join(differences))
        log.warning("Versions differ: %s. To get the stored ones: pip install -r %s", text, file)


def _with_stored(options: Options, study: StoredStudy, results: Results) -> Options:
    """Lay the given options over the stored ones. Paths must hold in another working folder.

    A rerun fits everything, or it might compare a cached result with itself.
    """
    stored: dict[str, list[str]] = {}
    for flag, value in zip(study.flags[::2], study.flags[1::2], strict=False):
        stored.setdefault(flag.removeprefix("--"), []).append(value)
    given, execution = options.flags, options.execution
    quick = (given.quick and results.manifest["config"].get("quick")) or {}
    if quick.get("datasets") and stored.pop("dataset", None):
        stored.pop("target", None)
    if quick.get("methods"):
        stored.pop("method", None)
    single = {flag: values[-1] for flag, values in stored.items()}
    flags = replace(
        given,
        datasets=list(map(_absolute, given.datasets)) or stored.get("dataset", []),
        methods=given.methods or stored.get("method", []),
        target=given.target or single.get("target"),
        repeats=_number(given.repeats, single.get("repeats")),
        seed=_number(given.seed, single.get("seed")),
        metric=given.metric or single.get("metric"),
    )
    sweeps = execution.sweeps and results.record.sweeps
    timeout = execution.timeout or study.timeout
    return replace(
        options,
        flags=flags,
        execution=replace(execution, fresh=True, sweeps=sweeps, timeout=timeout),
        out=options.out and options.out.absolute(),
        predictions=options.predictions or "predictions" in results.record.rows,
        all_readings=options.all_readings or study.all_readings,
    )


def _absolute(word: str) -> str:
    """Make a word of --dataset absolute if it names a file."""
    is_file = "." in word and split_at_file(Path(word))[0].is_file()
    return str(Path(word).absolute()) if is_file else word


def _number(given: int | None, stored: str | None) -> int | None:
    if given is not None or stored is None:
        return given
    if not stored.isdecimal():
        raise InputError(
            f'{MANIFEST}: a stored flag has "{printable(stored)}" for a number. Restore the file.'
        )
    return int(stored)


def _sources(folder: Path, study: StoredStudy, datasets: Sequence[str]) -> dict[str, Path]:
    """Find the file for each place in the study."""
    sources = {place: folder / STUDY / place for place in study.files}
    for place, file in sources.items():
        if not file.is_file():
            raise InputError(f"{file}: the file is missing. Restore it, or get the folder again.")
        if sha256_of(file) != study.files[place]:
            log.warning("%s has changed since the run that stored it.", file)
    # A word that is not among the stored ones names sets, or brings its own file.
    narrowed = not set(datasets) <= set(study.flags)
    problems = []
    for place, needed in study.needed.items():
        try:
            sources[place] = _find(folder, study, place, needed)
        except InputError as error:
            if not (narrowed and needed.datasets and set(needed.datasets).isdisjoint(datasets)):
                problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return sources


def _find(folder: Path, study: StoredStudy, place: str, needed: NeededFile) -> Path:
    """Look for a data file in the folder, where the config has it, and by its bare name."""
    starts = (study.working_folder, Path(study.config).parent)
    name = Path(place).name
    candidates = [folder / STUDY / place, *(Path(os.path.relpath(place, start)) for start in starts)]
    candidates += [Path(place), Path(name), folder.absolute().parent / name]
    present = [file for file in candidates if file.is_file()]
    for file in present:
        if sha256_of(file) == needed.sha256:
            return file
    digest = f"Its SHA-256 is {needed.sha256}."
    if present:
        raise InputError(
            printable(f"{present[0]} differs from the {name} of the stored run. {digest} Get that one.")
        )
    raise InputError(
        printable(
            f"{folder}: the rerun needs {name}, which is not stored, since the run had no --with-data. "
            f"{digest} Put it in the working folder, or at {candidates[0]}."
        )
    )


@contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    """Change the working folder, and keep the cache and the mirror where they are."""
    given = {name: os.environ.get(name, "") for name in ("ARPM_BENCH_CACHE", "ARPM_BENCH_MIRROR")}
    folders = {name: value for name, value in given.items() if value and "://" not in value}
    os.environ.update({name: str(expand_home(value).absolute()) for name, value in folders.items()})
    try:
        with chdir(folder):
            yield
    finally:
        os.environ.update(folders)


@contextmanager
def _on_import_path(folder: Path) -> Iterator[None]:
    """Let workers and this process import from a folder, even where this one has a module of that name."""
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.py")}
    sys.path.insert(0, str(folder))
    try:
        with importable(UserCode(files, str(folder))):
            yield
    finally:
        sys.path.remove(str(folder))
