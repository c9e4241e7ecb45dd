"""Measure the parts named, or all, and rewrite the manual's page. Exits 1 if a target is missed.

With --trial, each part runs on a small input and nothing is stored. That shows whether the parts still work.
"""

import argparse
import sys
import time
import traceback

from benchmarks import commands, daily, grids, large, page, ranking, reading
from benchmarks.measure import duration

PARTS = {
    part.__name__: part
    for part in (
        daily.second_run,
        daily.planning,
        daily.longer_search,
        daily.stats,
        grids.forests,
        grids.tuning,
        grids.sizes,
        grids.pipeline,
        reading.reading,
        large.million,
        large.cached,
        ranking.ranking,
        commands.table2,
        commands.r2svm,
    )
}


def measure(name: str, trial: bool) -> bool:
    """Run a part, and print and store its rows. Returns whether it met every target."""
    start = time.perf_counter()
    try:
        rows = PARTS[name](trial)
    except Exception:  # The other parts are still worth their minutes.
        traceback.print_exc()
        print(f"{name} FAILED", flush=True)
        return False
    print(f"{name} ({duration(time.perf_counter() - start)})")
    for row in rows:
        print(f"  {row.work}: {row.measured}. Target: {row.target}, {'met' if row.met else 'MISSED'}.")
    sys.stdout.flush()
    if not trial:
        page.store(PARTS[name], rows)
        page.write(list(PARTS))
    return trial or all(row.met for row in rows)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--trial", action="store_true")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"No part {', '.join(sorted(unknown))}. Choose from: {', '.join(PARTS)}.")
    names = given.parts or list(PARTS)
    if not given.trial:
        page.forget(names)
        page.write(list(PARTS))
    passed = [measure(name, given.trial) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
