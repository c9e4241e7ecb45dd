"""The outcome of a check as JUnit XML."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from arpm_bench.analysis.gate import Judgement
from arpm_bench.errors import InputError
from arpm_bench.text import printable
from arpm_bench.writing import JUNIT, require_replaceable


class _UnusableFileError(InputError):
    """The one error that cannot go into the file."""


def check_junit(path: Path, out: Path | None = None) -> None:
    """Refuse, before any work, a file that cannot be written or that would spoil a results folder."""
    if out is not None and path.resolve().is_relative_to(out.resolve()):
        raise _UnusableFileError(
            f"{path}: the results folder holds only results. Give --junit a file outside it."
        )
    require_replaceable(path, JUNIT, option="--junit")
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
        raise _UnusableFileError(f"{path}: this cannot be written. Give --junit another file.")


@contextlib.contextmanager
def errors_in_junit(junit: str | PurePath | None, out: str | PurePath | None = None) -> Iterator[None]:
    """Record in the file whatever ends the block early, so that it never shows an earlier run's pass."""
    if junit is None:
        yield
        return
    path = Path(junit)
    check_junit(path, None if out is None else Path(out))
    if path.exists():  # A process that is killed gets no later chance.
        write_junit_error("the check did not finish", path)
    try:
        yield
    except _UnusableFileError:
        raise
    except (Exception, KeyboardInterrupt) as error:
        write_junit_error(str(error) or "the check was interrupted", path)
        raise


def write_junit(judgement: Judgement, path: Path) -> None:
    """Write one test case for each comparison. The first on a cell has the processor time of its fits."""
    unclaimed = dict(judgement.seconds)
    failures, skipped = (len(judgement.having(status)) for status in ("failed", "skipped"))
    suite = _suite(judgement.name, tests=len(judgement.checks), failures=failures, skipped=skipped)
    for check in judgement.checks:
        subject, finding = printable(check.subject), printable(check.finding)
        seconds = unclaimed.pop(check.cell, 0) if check.cell else 0
        case = _case(suite, check.kind, subject, seconds)
        if check.status == "failed":
            lines = [f"{subject}: {finding}", check.advice, *check.traceback.splitlines()]
            SubElement(case, "failure", message=finding).text = "\n".join(map(printable, lines))
        elif check.status == "skipped":
            SubElement(case, "skipped", message=finding)
        else:
            SubElement(case, "system-out").text = finding
    if judgement.changes:
        SubElement(suite, "system-out").text = "\n".join(map(printable, judgement.changes))
    _write(suite, path)


def write_junit_error(message: str, path: Path) -> None:
    """Write one test case, which says why there was no judgement."""
    suite = _suite("check", tests=1, errors=1)
    case = _case(suite, "run", "the whole run", 0)
    SubElement(case, "error", message=printable(message)).text = printable(message)
    _write(suite, path)


def _suite(name: str, tests: int, failures: int = 0, errors: int = 0, skipped: int = 0) -> Element:
    counts = {"tests": tests, "failures": failures, "errors": errors, "skipped": skipped}
    return Element(
        "testsuite", {"name": printable(name)} | {key: str(count) for key, count in counts.items()}
    )


def _case(suite: Element, kind: str, name: str, seconds: float) -> Element:
    return SubElement(
        suite, "testcase", classname=f"{suite.get('name')}.{kind}", name=name, time=f"{seconds:.3f}"
    )


def _write(suite: Element, path: Path) -> None:
    seconds = sum(float(case.attrib["time"]) for case in suite.iter("testcase"))
    suite.set("time", f"{seconds:.3f}")
    root = Element("testsuites", {key: value for key, value in suite.items() if key != "skipped"})
    root.append(suite)
    indent(root)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")
    except OSError as error:
        raise _UnusableFileError(
            f"{path}: {error.strerror}. Give --junit a file that can be written."
        ) from None
