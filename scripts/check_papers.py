"""Check the quick part of each paper in the library, against the paper and against any reference run.

The argument is the `arpm-bench` command. A table none of whose data can be had is named and passed over.
"""

import subprocess
import sys

from arpm_bench import api
from arpm_bench.config.library import folder_tables
from arpm_bench.errors import UnavailableError
from scripts.papers import reference_folder


def has_data(name: str) -> bool:
    """Tell whether a table's figures, and any data set of its quick part, can be had."""
    try:
        plan, _ = api.dry_run(name, quick=True)
    except UnavailableError:
        return False
    return bool(plan.datasets)


def main(command: str) -> int:
    failed = []
    for name in folder_tables():
        if not has_data(name):
            print(f"{name}: not checked, as its data cannot be downloaded.", flush=True)
            continue
        folder = reference_folder(name)
        options = ["--junit", f"results/junit-{folder.name}.xml"]
        if folder.is_dir():
            options += ["--against", str(folder)]
        if subprocess.call([command, "check", name, "--quick", "--skip-unavailable", *options]):
            failed.append(name)
    if failed:
        print(f"Failed: {', '.join(failed)}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
