"""Print what OpenML says of a data set or a task, as JSON: python -P openml_client.py KIND ID SECONDS

The openml package has no timeout, keeps its settings in globals and adds logging handlers, so it gets a
process of its own. It is asked for descriptions only: its data loader caches pickles, and cuts sparse
values to float32.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch
from xml.etree import ElementTree

import openml
import requests
from openml.exceptions import OpenMLPrivateDatasetError, OpenMLServerException
from urllib3.exceptions import MaxRetryError

PAUSES = (0.3, 1.0)
"""Seconds before the second and the third attempt."""
TASK_TYPES = {1: "classification", 2: "regression"}
BUSY = 107
"""OpenML's code for a database that is overloaded."""


def ask(kind: str, identifier: int, seconds: float) -> dict[str, Any]:
    """Describe a "dataset" or a "task". A failure is {"error": CAUSE}, with "dead" if the host is."""

    class Session(requests.Session):
        """Adds the timeout, and the HTTP status that the openml package drops."""

        def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
            response = super().send(request, **options | {"timeout": seconds})
            if _is_busy(response.status_code) or b"oml:error" not in response.content:
                response.raise_for_status()
            return response

    openml.config.set_retry_policy("human", 1)
    pauses = list(PAUSES)
    while True:
        try:
            with patch("requests.Session", Session):
                return _task(identifier) if kind == "task" else _dataset(identifier)
        except Exception as error:
            failure, passing = _explained(error, kind, seconds)
        if not passing or not pauses:
            return failure
        time.sleep(pauses.pop(0))


def _dataset(identifier: int) -> dict[str, Any]:
    found = openml.datasets.get_dataset(
        identifier, download_data=False, download_qualities=False, download_features_meta_data=False
    )
    # The package's object has neither the status nor the warning, but it keeps the XML that it read.
    kept = Path(openml.config.get_cache_directory(), "datasets", str(identifier), "description.xml")
    xml = ElementTree.fromstring(kept.read_text(encoding="utf-8"))
    return {
        "title": found.name,
        "url": found.url,
        "checksum": found.md5_checksum and f"md5:{found.md5_checksum.lower()}",
        "target": found.default_target_attribute,
        "ignore": list(filter(None, [found.row_id_attribute, *(found.ignore_attribute or ())])),
        "licence": found.licence,
        "status": xml.findtext("{*}status"),
        "warning": xml.findtext("{*}warning"),
    }


def _task(identifier: int) -> dict[str, Any]:
    # The package's get_task also asks for the features and, for a text target, downloads the data.
    with requests.Session() as session:
        xml = ElementTree.fromstring(session.get(f"{openml.config.server}/task/{identifier}").content)
    if code := xml.findtext("{*}code"):
        raise OpenMLServerException(xml.findtext("{*}message", ""), int(code))
    kind = TASK_TYPES.get(int(xml.findtext("{*}task_type_id", "")))
    if kind is None:
        raise NotImplementedError
    dataset = int(xml.findtext(".//{*}data_set_id", ""))
    return {
        "kind": kind,
        "dataset": dataset,
        "target": xml.findtext(".//{*}target_feature"),
        "splits_url": xml.findtext(".//{*}data_splits_url"),
        "description": _dataset(dataset),
    }


def _is_busy(status: int) -> bool:
    return status == 429 or status >= 500


def _explained(error: Exception, kind: str, seconds: float) -> tuple[dict[str, Any], bool]:
    """Put a failure in plain words, and say whether another attempt may mend it."""
    cause = error.args[0] if error.args else None
    if isinstance(error, requests.Timeout):
        return {"error": f"OpenML did not answer for {seconds:g} s", "dead": True}, False
    if isinstance(error, requests.exceptions.SSLError):
        reason = getattr(cause, "reason", cause)
        return {"error": f"the secure connection to OpenML failed ({reason})", "dead": True}, False
    if isinstance(cause, MaxRetryError):
        return {"error": "there is no connection to OpenML", "dead": True}, False
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return {"error": f"OpenML answered with status {status}"}, _is_busy(status)
    if isinstance(error, requests.RequestException):
        return {"error": "OpenML's answer was cut off"}, True
    if isinstance(error, OpenMLPrivateDatasetError):
        return {"error": "OpenML grants no access to it: it is private"}, False
    if isinstance(error, OpenMLServerException):
        return {"error": f"OpenML answered: {error.message.removesuffix(' - None')}"}, error.code == BUSY
    if isinstance(error, NotImplementedError):
        return {"error": "it is a task of neither classification nor regression"}, False
    what = "task" if kind == "task" else "data set"
    return {"error": f"OpenML's answer is no {what} description ({type(error).__name__})"}, True


if __name__ == "__main__":
    print(json.dumps(ask(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))))
