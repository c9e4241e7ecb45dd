"""How to repeat a run from its results folder."""

from arpm_bench.report.document import Block, Command, Items
from arpm_bench.report.wording import listed
from arpm_bench.results.study import REQUIREMENTS, STUDY, StoredStudy


def how_to_repeat(study: StoredStudy) -> list[Block]:
    """Give the commands and the data that a rerun needs, or say why there can be none."""
    if not study.config:
        return [why_not_stored(study)]
    blocks: list[Block] = [
        "With FOLDER for the folder of this report, these repeat the run and compare the two:",
        Command(f"pip install -r FOLDER/{REQUIREMENTS}"),
        Command("arpm-bench check FOLDER"),
    ]
    if study.files:
        blocks.append(f"That runs the config and any code in FOLDER/{STUDY}, so read those first.")
    if study.needed:
        lines = [f"{place}, with SHA-256 {needed.sha256}" for place, needed in study.needed.items()]
        blocks += ["It also needs this data, which the folder does not hold:", Items(lines)]
    return blocks


def why_not_stored(study: StoredStudy) -> str:
    """Say what kept a study from being stored, and what to do."""
    if not study.live:
        return (
            "This run was not made from config and data files alone, so only the command that made it can "
            "repeat it."
        )
    return (
        f"This run was given objects from Python ({listed(study.live, 6)}), so only the code that "
        "made them can repeat it. For a folder that reruns, put classes and functions in a .py file and name "
        'them by path, as in {"estimator": "mine.Model", "params": {...}}, and save each table as a file.'
    )
