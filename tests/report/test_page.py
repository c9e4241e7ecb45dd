"""report.html in a real browser."""

import os
import shutil
from pathlib import Path

import pytest

from tests import made_up

LABELS_CUT_OR_COVERED = """() => [...document.querySelectorAll('svg')].flatMap(svg => {
  const frame = svg.getBoundingClientRect(), labels = [...svg.querySelectorAll('text')];
  const boxes = labels.map(label => label.getBoundingClientRect());
  const cut = a => a.left < frame.left || a.right > frame.right || a.top < frame.top
    || a.bottom > frame.bottom;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return labels.filter((_, i) => cut(boxes[i]) || boxes.slice(i + 1).some(box => meet(boxes[i], box)))
    .map(label => label.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        program = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(program).exists():
            pytest.skip("needs Chromium")
        # Chromium's sandbox refuses to start as root.
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=program, chromium_sandbox=not as_root)
        yield browser
        browser.close()


def test_the_page_works_alone_and_offline(browser, written, tmp_path):
    address = Path(shutil.copy(written / "report.html", tmp_path)).as_uri()
    page = browser.new_page(viewport={"width": 1200, "height": 800}, offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(address)

    assert "4 of 5 published cells reproduce: 4 match." in page.locator(".answer").all_inner_texts()
    assert page.locator(".arpm-scores thead th").all_inner_texts()[1:3] == made_up.AWKWARD_NAMES
    assert set(made_up.AWKWARD_NAMES) <= set(page.locator("svg text").all_text_contents())
    assert page.locator(".arpm-scores td.worse").inner_text() == "70.0 ± 2.6 •\npaper: 80.0\nlower (worse)"
    assert page.locator("td", has_text="-1 & <script>x").is_visible()
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(LABELS_CUT_OR_COVERED) == []

    details = page.locator("aside", has_text="=1+1 on wine")
    assert not details.is_visible()
    page.locator(".arpm-scores tr", has_text="wine").locator("button").nth(1).click()
    assert details.is_visible()
    assert sorted(details.locator("pre").inner_text().split()) == ["72.0", "74.0", "76.0", "78.0"]
    assert "p=3, q=<i>" in details.inner_text()
    assert "2.50 s" in details.inner_text()
    details.get_by_text("Close").click()
    assert not details.is_visible()

    assert (requests, complaints) == ([address], [])
