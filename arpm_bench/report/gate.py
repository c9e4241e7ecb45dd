"""The outcome of `arpm-bench check`, in words."""

from collections import Counter
from collections.abc import Sequence

from arpm_bench.analysis.gate import Check, Judgement
from arpm_bench.report.document import Block, Items, Styled
from arpm_bench.report.printing import Printer
from arpm_bench.report.wording import counted, listed, sentence

_COMPARED = {
    "published": ("cell", " against the published table"),
    "reference": ("cell", " against the reference"),
    "metric": ("further score", ""),
    "reading": ("reading", ""),
    "claim": ("claim", ""),
    "lean": ("column", " for a lean"),
    "margin": ("margin", ""),
}


def print_judgement(judgement: Judgement) -> None:
    """Print what differs from the reference, what was passed over, each failure, and the outcome."""
    printer = Printer()
    for block in context_blocks(judgement):
        if isinstance(block, str):
            printer.gap()
        printer.block(block)
    if failures := judgement.having("failed"):
        printer.gap()
    for text, advice in grouped(failures):
        printer.line(Styled(text, tone="failed"), "FAIL ")
        printer.line(advice, "     ")
    printer.gap()
    printer.line(Styled(outcome(judgement), bold=True, tone="holds" if judgement.passed else "failed"))


def failure_text(judgement: Judgement) -> str:
    """Give the outcome, each failure with its advice, and what differs from the reference, as plain text."""
    lines = [outcome(judgement)]
    lines += [f"{text}\n    {advice}" for text, advice in grouped(judgement.having("failed"))]
    if judgement.changes:
        lines += ["What differs from the reference run:", *(f"- {change}" for change in judgement.changes)]
    return "\n".join(lines)


def context_blocks(judgement: Judgement) -> list[Block]:
    """Say what differs from the reference run, and what was not evaluated."""
    blocks: list[Block] = []
    if judgement.changes:
        blocks += ["What differs from the reference run:", Items(judgement.changes)]
    elif judgement.changes is not None:
        blocks.append("The libraries, hardware, code, data and parameters are those of the reference run.")
    if skipped := judgement.having("skipped"):
        blocks += ["Not evaluated:", Items([text for text, _ in grouped(skipped)])]
    for flag, count in judgement.narrowed.items():
        blocks.append(f"Set aside by {flag}: {counted(count, 'figure')} of the paper or the reference.")
    if judgement.lenient:
        blocks += [
            "With --strict, these would fail:",
            Items([text for text, _ in grouped(judgement.lenient)]),
        ]
    return blocks


def grouped(checks: Sequence[Check]) -> list[tuple[str, str]]:
    """Word each finding, with its advice. Cells that did not run for one cause share a line."""
    groups: dict[tuple[str, str, str], list[str]] = {}
    for check in checks:
        own = "" if check.kind == "run" else check.subject
        groups.setdefault((own, check.finding, check.advice), []).append(check.subject)
    return [
        (sentence(f"{listed(names)}: {finding}"), advice) for (_, finding, advice), names in groups.items()
    ]


def outcome(judgement: Judgement) -> str:
    """Say whether the check passed, and how much it compared."""
    kinds = Counter(str(check.kind) for check in judgement.checks if check.status != "skipped")
    compared = [counted(kinds[kind], noun) + rest for kind, (noun, rest) in _COMPARED.items() if kinds[kind]]
    failures = len(judgement.having("failed"))
    skipped = len(judgement.having("skipped"))
    text = "Check passed." if judgement.passed else f"Check failed: {counted(failures, 'failure')}."
    text += f" Compared {listed(compared)}." if compared else ""
    text += f" {skipped:,} not evaluated." if skipped else ""
    if judgement.passed and judgement.lenient:
        text += f" With --strict it would fail on {listed(check.subject for check in judgement.lenient)}."
    return text
