"""The page on speed says what the stored run says."""

from benchmarks import page
from benchmarks.__main__ import PARTS
from benchmarks.measure import Row, against


def test_the_page_is_that_of_the_stored_run(tmp_path, monkeypatch):
    committed = page.PAGE.read_text(encoding="utf-8")
    monkeypatch.setattr(page, "PAGE", tmp_path / "performance.md")
    page.PAGE.write_text(committed, encoding="utf-8")
    page.write(list(PARTS))
    assert page.PAGE.read_text(encoding="utf-8") == committed


def test_a_loss_reads_as_a_loss():
    assert against(2, 5, "it") == "2.50 times as fast as it: 2 s against 5 s"
    assert against(5.2, 5, "it") == "Slower, at 1.04 times the time of it: 5.2 s against 5 s"


def test_a_miss_is_shown_and_a_part_without_rows_is_only_named(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "STORED", tmp_path / "speed.json")
    monkeypatch.setattr(page, "PAGE", tmp_path / "performance.md")
    monkeypatch.setattr(page, "_this_run", lambda: "today")
    page.PAGE.write_text("<!-- make bench -->\n<!-- end of make bench -->", encoding="utf-8")
    page.store(PARTS["stats"], [Row("Small", "1 s", "0.5 s", True), Row("Large", "5 s", "6 s", False)])
    page.store(PARTS["forests"], [Row("Wine", "4 s", "3 s", True)])
    page.forget(["forests"])
    page.write(list(PARTS))
    text = page.PAGE.read_text(encoding="utf-8")
    assert "Targets: 1 met, 1 missed." in text
    assert "| Large | 6 s | 5 s | **missed** |" in text
    assert "`forests`" in text.partition("failed or were not run")[2]
    assert "Wine" not in text
