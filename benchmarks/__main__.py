"""Print a Markdown table of the parts named, or of all. Exits 1 if a target is missed."""

import sys

from benchmarks import baselines, commands, growth, recursive

PARTS = {
    part.__name__: part
    for part in (
        *(commands.first_run, commands.r2elm),
        *(
            baselines.table2,
            recursive.r2svm,
            recursive.rbf,
            recursive.whole,
            baselines.generic,
            baselines.workers,
        ),
        *(growth.growth, growth.kernels),
    )
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(PARTS):
        raise SystemExit(f"No part {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    missed = False
    print("| Work | Target | Measured | Met |\n|---|---|---|---|")
    for name in names or PARTS:
        for row in PARTS[name]():
            print(
                f"| {row.work} | {row.target} | {row.measured} | {'yes' if row.met else 'no'} |", flush=True
            )
            missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
