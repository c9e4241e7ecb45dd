from arpm_bench.explaining.explanation import ReadingFit
from arpm_bench.metrics import METRICS
from arpm_bench.report.explanation import ReportedExplanation

GAPS = {"near": 1.0, "off": 1.1, "low": -4.0, "far": 9.0}


def explanation():
    """Published at 50 with a tolerance of 1, and measured those gaps away."""
    configured = ReadingFit("as-configured", 3.8, {name: 50 + gap for name, gap in GAPS.items()})
    unscaled = ReadingFit("no-scaling", 1.5, configured.cells | {"far": 50.0}, "lead", mends=["far"])
    return ReportedExplanation(
        method="M",
        metrics=dict.fromkeys(GAPS, METRICS["accuracy"]),
        published=dict.fromkeys(GAPS, 50.0),
        tolerances=dict.fromkeys(GAPS, 1.0),
        verdicts={"near": "match", "off": "close", "low": "lower", "far": "higher"},
        readings=[unscaled, configured],
        seeds=[],
        cause=None,
        alike=[],
        failed={},
        notes=[],
        labels={"far": "Far Away"},
    )


def test_a_gap_stands_under_its_number_and_only_a_match_is_in_the_brackets():
    lines = repr(explanation()).splitlines()
    (header,) = (line for line in lines if line.startswith("Reading"))
    (strip,) = (line for line in lines if line.startswith("as-configured"))
    assert strip[header.index("-4") + 1] == "o"
    assert strip[header.index("0")] == "|"
    assert "[...|..o]o" in strip
    assert strip.rstrip().endswith(">")


def test_people_read_the_labels_and_the_config_gets_the_names():
    found = explanation()
    assert "mends Far Away" in found.conclusion
    assert "\nFar Away " in repr(found)
    assert 'dataset: "far"' in found.yaml
