"""Finished tasks, in one SQLite file that several runs may share. It holds arrays and JSON, never pickles."""

import json
import logging
import math
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arpm_bench.engine.task.task import Outcome
from arpm_bench.errors import InputError
from arpm_bench.locations import cache_folder
from arpm_bench.method import digest_of

log = logging.getLogger(__name__)

FILE = "tasks.sqlite"
LIMIT_VARIABLE = "ARPM_BENCH_CACHE_MB"
_DEFAULT_LIMIT_MB = 2000
_SHARE_KEPT = 0.8
"""Of the limit, so that the file need not be rewritten after every run."""
_VARIANTS_KEPT = 8
"""A task is stored once for each state of what it read, so that undoing an edit costs no fit."""
_WAIT_SECONDS = 120
_SETUP = (
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = NORMAL",
    "CREATE TABLE IF NOT EXISTS outcomes"
    " (job TEXT, task TEXT, facts BLOB, packed BLOB, checksum INTEGER, PRIMARY KEY (job, task))",
    "CREATE TABLE IF NOT EXISTS uses (job TEXT PRIMARY KEY, time REAL)",
    "CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value BLOB, checksum INTEGER)",
)
_SIZE_PRAGMAS = ("page_count", "freelist_count", "page_size")
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@dataclass(frozen=True)
class Usage:
    folder: Path
    tasks: int
    cache_bytes: int
    limit_bytes: float
    download_bytes: int


class Cache:
    def __init__(self) -> None:
        self.path = cache_folder() / FILE
        self.limit_bytes = _limit_mb() * 1e6
        self._connection: sqlite3.Connection | None = None
        self._used: set[str] = set()

    def read(
        self, job: str, holds: Callable[[Mapping[str, str]], bool] = lambda read: True
    ) -> dict[str, Outcome]:
        """Return a job's outcomes by task key, if what they read `holds`. A damaged one is left out."""
        rows = self._execute("SELECT task, facts, packed, checksum FROM outcomes WHERE job = ?", (job,))
        # SQLite checks its own structure, but not the bytes that it stores.
        whole = [
            (task.decode().partition("/")[0], Outcome(packed, **json.loads(facts)))
            for task, facts, packed, checksum in rows
            if checksum is not None and checksum == _checksum(job, task, facts, packed)
        ]
        if whole:
            self._use(job)
        return {task: outcome for task, outcome in whole if holds(outcome.read)}

    def write(self, job: str, task: str, outcome: Outcome) -> None:
        facts = json.dumps(
            {name: value for name, value in vars(outcome).items() if name != "packed"}
        ).encode()
        variant = f"{task}/{digest_of(outcome.read)[:16]}" if outcome.read else task
        row = (job, variant, facts, outcome.packed, _checksum(job, variant.encode(), facts, outcome.packed))
        self._use(job)
        self._execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", row)
        if outcome.read:
            self._execute(
                "DELETE FROM outcomes WHERE rowid IN (SELECT rowid FROM outcomes"
                " WHERE job = ? AND task > ? AND task < ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (job, f"{task}/", f"{task}/g", _VARIANTS_KEPT),
            )

    def read_note(self, key: str) -> Any:
        """Return a small value that is no task's outcome. None if it is absent or damaged."""
        for value, checksum in self._execute("SELECT value, checksum FROM notes WHERE key = ?", (key,)):
            if checksum is not None and checksum == _checksum(key, value):
                return json.loads(value)
        return None

    def write_note(self, key: str, value: Any) -> None:
        text = json.dumps(value).encode()
        self._execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (key, text, _checksum(key, text)))

    def trim(self) -> None:
        """If the file is over its limit, drop the jobs that were used longest ago. This run's own stay."""
        if not self._used or (size := self._bytes_in_use()) <= self.limit_bytes:
            return
        by_age = "SELECT job FROM outcomes LEFT JOIN uses USING (job) GROUP BY job ORDER BY max(time)"
        for (job,) in self._execute(by_age):
            if job.decode() not in self._used and self._bytes_in_use() > _SHARE_KEPT * self.limit_bytes:
                self.forget(job.decode())
        self._execute("DELETE FROM uses WHERE job NOT IN (SELECT job FROM outcomes)")
        if self._bytes_in_use() < size:
            with suppress(InputError):  # Without room for a copy, the freed pages are reused all the same.
                self._execute("VACUUM")

    def _bytes_in_use(self) -> int:
        pages, free, size = (self._execute(f"PRAGMA {name}")[0][0] for name in _SIZE_PRAGMAS)
        return (pages - free) * size

    def forget(self, job: str) -> None:
        self._execute("DELETE FROM outcomes WHERE job = ?", (job,))

    def clear(self) -> None:
        """In place, so that a run that is using the file goes on."""
        for statement in (
            "DELETE FROM outcomes",
            "DELETE FROM uses",
            "DELETE FROM notes",
            "VACUUM",
            "PRAGMA wal_checkpoint(TRUNCATE)",
        ):
            self._execute(statement)
        for path in [*self.path.parent.glob(f"{FILE}.damaged*"), *self.path.parent.glob("figures/*.zip")]:
            path.unlink(missing_ok=True)

    def usage(self) -> Usage:
        folder = self.path.parent
        ((tasks,),) = self._execute("SELECT count(*) FROM outcomes")
        self.close()
        sizes = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
        own = sum(size for path, size in sizes.items() if path.name.startswith(FILE))
        downloads = sum(size for path, size in sizes.items() if path.is_relative_to(folder / "downloads"))
        return Usage(folder, tasks, own, self.limit_bytes, downloads)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _use(self, job: str) -> None:
        if job not in self._used:
            self._used.add(job)
            self._execute("INSERT OR REPLACE INTO uses VALUES (?, ?)", (job, time.time()))

    def _execute(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        deadline, rebuilt = time.monotonic() + _WAIT_SECONDS, False
        while True:
            try:
                return self._connect().execute(statement, values).fetchall()
            except sqlite3.DatabaseError as error:
                self.close()
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
                if code in _DAMAGED and not rebuilt:
                    self._set_aside(str(error))
                    rebuilt = True
                elif code in _BUSY and time.monotonic() < deadline:
                    time.sleep(0.05)  # Waiting here, and not inside SQLite, lets Ctrl-C through.
                else:
                    raise InputError(
                        f"{self.path}: cannot use the cache: {error}. What it holds is kept. Check the free "
                        "space and the permissions, or set ARPM_BENCH_CACHE to another folder."
                    ) from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, timeout=0.5, isolation_level=None)
            self._connection.text_factory = bytes
            for statement in _SETUP:
                self._connection.execute(statement)
        return self._connection

    def _set_aside(self, cause: str) -> None:
        self.close()
        aside = self.path.with_name(f"{FILE}.damaged")
        for suffix in ("", "-wal", "-shm"):
            if (path := Path(f"{self.path}{suffix}")).exists():
                path.replace(f"{aside}{suffix}")
        log.info("The cache is damaged (%s). It is set aside as %s, and will be rebuilt.", cause, aside)


def _limit_mb() -> float:
    text = os.environ.get(LIMIT_VARIABLE) or str(_DEFAULT_LIMIT_MB)
    try:
        limit = float(text)
    except ValueError:
        limit = math.nan
    if not limit >= 0:
        raise InputError(f'{LIMIT_VARIABLE} is "{text}". Give a number of megabytes, such as 500, or inf.')
    return limit


def _checksum(job: str, *parts: Any) -> int | None:
    if not all(isinstance(part, bytes) for part in parts):
        return None
    return zlib.crc32(b"".join([job.encode(), *parts]))
