"""Read generated tables back from a PDF: python -m benchmarks.pdf_tables. Needs pdflatex.

Prints each table that is not read rightly, and stores the counts in benchmarks/measured/pdf_tables.json.
"""

import json
import logging
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import table_or_listing
from arpm_bench.report.document import Block
from tests.published.typeset import outcome, typeset_paper

STORED = Path(__file__).parent / "measured" / "pdf_tables.json"
SEEDS = range(2001, 2201)
"""The reader was developed on seeds up to 1,500. Take new ones after mending what these show."""
PAGES = 40


def seconds_to_list(path: Path) -> tuple[int, float]:
    """List the tables on a paper's first pages. Give their number, and the CPU seconds that it took."""
    first_pages = pypdfium2.PdfDocument.new()
    first_pages.import_pages(pypdfium2.PdfDocument(path), list(range(PAGES)))
    first_pages.save(path.with_name("first.pdf"))
    start = time.process_time()
    listing = table_or_listing(path.with_name("first.pdf"), Choices())
    return len(listing.splitlines()), time.process_time() - start


def summary(_: str) -> Sequence[Block]:
    """Word the stored counts for the manual."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    counts = Counter(stored["outcomes"])
    text = (
        f"Of {counts.total()} generated tables, {counts['right']} were read rightly at once, and "
        f"{counts['right with the option asked for']} with the one option that the message named. Refused: "
        f"{counts['refused']}. Wrong with a warning: {counts['wrong with a warning']}. Wrong in silence: "
        f"{counts['wrong in silence']}. Listing the {stored['listed']} tables of the first {PAGES} pages "
        f"took {stored['cpu_seconds']} s on one core."
    )
    return [text]


def main() -> None:
    logging.getLogger("arpm_bench").addHandler(logging.NullHandler())
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        path, tables = typeset_paper(SEEDS, Path(folder))
        listed, seconds = seconds_to_list(path)
        for seed, (table, choices) in tables.items():
            result, difference = outcome(path, table, choices)
            counts[result] += 1
            if difference:
                print(seed, result, difference, flush=True)
    stored = {
        "seeds": [SEEDS[0], SEEDS[-1]],
        "pypdfium2": str(pypdfium2.PYPDFIUM_INFO),
        "outcomes": dict(counts),
        "listed": listed,
        "cpu_seconds": round(seconds, 1),
    }
    print(stored)
    STORED.parent.mkdir(exist_ok=True)
    STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
