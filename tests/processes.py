"""Classifiers that misbehave on cue, and ways to watch the processes that run them."""

import signal
import subprocess
import sys
import time
from functools import partial

import psutil

TROUBLE = '''
import ctypes, os, posix, subprocess, sys, time, warnings
from pathlib import Path
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from threadpoolctl import threadpool_info

class Trouble(ClassifierMixin, BaseEstimator):
    """Guesses at random. It logs each fit in `folder`, and misbehaves until that holds the file `mended`."""

    def __init__(self, folder, kind="none", random_state=None):
        self.folder, self.kind, self.random_state = folder, kind, random_state

    def is_mended(self):  # Unseen by the worker, like a cause outside the fit.
        return posix.access(f"{self.folder}/mended", os.F_OK)

    def fit(self, X, y):
        log = Path(self.folder, "fits.log")
        with log.open("a") as file:
            print(self.kind, os.getpid(), max(pool["num_threads"] for pool in threadpool_info()), file=file)
        self.kind_ = "none" if self.is_mended() else self.kind
        if self.kind_ == "raises":
            raise RuntimeError("out of ideas")
        if self.kind_ == "exits":
            sys.exit(0)
        if self.kind_ == "dies":
            os.kill(os.getpid(), 9)
        if self.kind_ == "hangs" or (self.kind_ == "stalls" and len(log.read_text().splitlines()) > 4):
            while not self.is_mended():
                time.sleep(0.05)
        if self.kind_ == "stuck":  # In C, holding the interpreter's lock, with a child of its own.
            subprocess.Popen(["sleep", "600"], start_new_session=True)
            Path(self.folder, "stuck").touch()
            ctypes.PyDLL(None).sleep(600)
        if self.kind_ == "grows":
            sys.__dict__.setdefault("hoard", []).append(b"x" * 170_000_000)
            time.sleep(0.55)  # loky looks at a worker's size once a second.
        if self.kind_ == "noisy":
            print("chatter")
            warnings.warn("mind the gap")
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        labels = np.random.RandomState(self.random_state).choice(self.classes_, len(X))
        return labels + 0.5 if self.kind_ == "lies" else labels
'''


def write_config(folder, *kinds, folds=3, datasets="[iris]"):
    (folder / "trouble.py").write_text(TROUBLE)
    methods = "".join(
        f"  {kind}: {{estimator: trouble.Trouble, params: {{kind: '{kind}', folder: '{folder}'}}}}\n"
        for kind in kinds
    )
    (folder / "c.yaml").write_text(f"datasets: {datasets}\ncv: {{folds: {folds}}}\nmethods:\n{methods}")


def fits(folder):
    """The kind, process id and thread count of each fit so far."""
    log = folder / "fits.log"
    return [line.split() for line in log.read_text().splitlines()] if log.exists() else []


def start(folder, *arguments):
    """In a process group of its own, as a shell would."""
    command = [sys.executable, "-m", "arpm_bench", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    # A test run in the background ignores Ctrl-C, and would pass that on.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, cwd=folder, start_new_session=True, preexec_fn=listen, **pipes)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def record(folder):
    """The files that two equal runs write byte for byte."""
    return [(folder / name).read_bytes() for name in ("summary.csv", "folds.csv")]
