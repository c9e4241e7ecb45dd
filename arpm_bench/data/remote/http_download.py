"""HTTP downloads. pooch retries them; the limits on time and size are ours."""

import os
import ssl
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
import urllib3

from arpm_bench import __version__
from arpm_bench.data import limits
from arpm_bench.data.remote.errors import TransferError
from arpm_bench.text import printable

SILENCE = 15.0
"""Seconds that a server may stay silent, unless ARPM_BENCH_TIMEOUT says otherwise."""
STALL_FACTOR = 40
STALL_BYTES = 1000
"""A download has stalled if so few bytes arrive in so many times that time."""
RETRIES = 2
MEMORY = 120.0
"""Seconds for which a host that did not answer is not asked again."""

# Data sets are loaded one call at a time, so what one call learns about a host has to outlive it.
_dead_hosts: dict[str, tuple[float, str]] = {}


class _PassingError(TransferError, ValueError):
    """A failure that another attempt may mend. pooch retries after a ValueError."""


def timeout() -> float:
    """Return the seconds that a server may stay silent."""
    text = os.environ.get("ARPM_BENCH_TIMEOUT") or str(SILENCE)
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < 1e5:
        raise TransferError(f'ARPM_BENCH_TIMEOUT is "{text}", not a number of seconds')
    return float(text)


def require_alive(host: str) -> None:
    """Fail at once if the host was given up on a moment ago, so that no run waits for it once a set."""
    since, cause = _dead_hosts.get(host, (None, ""))
    if since is not None and time.monotonic() - since < MEMORY:
        raise TransferError(f"{cause}, a moment ago")


def give_up_on(host: str, cause: str) -> TransferError:
    """Remember that a host is out of reach, and return the error to raise."""
    _dead_hosts[host] = time.monotonic(), cause
    return TransferError(cause)


def download(url: str, destination: Path, verify: Callable[[Path], None]) -> None:
    """Download a file. A passing failure is retried, and so is a ValueError from `verify`."""
    try:
        host = urlsplit(url).netloc.rpartition("@")[2]
    except ValueError:
        raise TransferError("the address is not valid") from None
    require_alive(host)

    def attempt(url: str, partial: str, _: object) -> None:
        try:
            _stream(url, Path(partial))
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise _explained(error, host) from None
        verify(Path(partial))

    name = destination.name
    fetcher = pooch.Pooch(destination.parent, "", {name: None}, {name: url}, retry_if_failed=RETRIES)
    logger = pooch.get_logger()
    # pooch would print the address, with any password in it.
    was_disabled, logger.disabled = logger.disabled, True
    try:
        fetcher.fetch(name, downloader=attempt)
    finally:
        logger.disabled = was_disabled


def _explained(error: Exception, host: str) -> TransferError:
    """Put a library's error in plain words, and say by its class whether to try again."""
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return give_up_on(host, f"{host} did not answer for {timeout():g} s")
    if isinstance(error, requests.exceptions.SSLError):
        return give_up_on(host, f"the secure connection to {host} failed ({_tls_reason(error)})")
    if error.args and isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
        return give_up_on(host, f"there is no connection to {host}")
    if isinstance(error, requests.ConnectionError | urllib3.exceptions.HTTPError):
        return _PassingError("the download was cut off")
    return TransferError(f"the request failed ({type(error).__name__})")


def _tls_reason(error: BaseException) -> str:
    """Find what OpenSSL said, under the errors that requests and urllib3 wrap around it."""
    while not isinstance(error, ssl.SSLError) and (inner := error.__cause__ or error.__context__):
        error = inner
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = printable(getattr(error, "verify_message", str(error))).rstrip(".")
        return f"its certificate was refused: {reason}; REQUESTS_CA_BUNDLE can name other roots to trust"
    return printable(str(error))


def _stream(url: str, destination: Path) -> None:
    """Write a response to a file. pooch's own downloader has no limit on the size or on a trickle."""
    allowed = STALL_FACTOR * timeout()
    deadline = time.monotonic() + allowed
    due = STALL_BYTES
    headers = {"User-Agent": f"arpm-bench/{__version__}"}
    with requests.get(url, headers=headers, stream=True, timeout=timeout()) as response:
        if not response.ok:
            busy = response.status_code >= 500 or response.status_code == 429
            failure = _PassingError if busy else TransferError
            raise failure(f"the server answered with status {response.status_code}")
        # Some servers call a .gz file an encoding, but its checksum is that of the compressed bytes.
        decode = not urlsplit(url).path.endswith(".gz")
        with destination.open("wb") as file:
            # read1 returns what has arrived, so a trickle cannot keep the loop from the clock.
            while block := response.raw.read1(2**16, decode_content=decode):
                file.write(block)
                if file.tell() > limits.MAX_BYTES:
                    raise TransferError(f"it is over the limit of {limits.MAX_BYTES // 2**20:,} MiB")
                if file.tell() >= due:
                    deadline = time.monotonic() + allowed
                    due = file.tell() + STALL_BYTES
                elif time.monotonic() > deadline:
                    raise TransferError(f"it stalled: under {STALL_BYTES:,} bytes came in {allowed:g} s")
