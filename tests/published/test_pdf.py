"""A PDF gives the table that its page shows, or a refusal."""

import json
import shutil

import pypdfium2
import pytest
from PIL import Image

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.formats.pdf.document import MAX_PAGES
from arpm_bench.published.scores import read_bare_table, read_directed_scores, table_or_listing, wide_csv
from tests.published.typeset import outcome, typeset, typeset_paper

needs_pdflatex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")

HEADER = r"Data set & SVM & kNN \\"
ROWS = r"iris & 95.1 & 96.3 \\ wine & 70.5 & 71.5 \\"
OTHER_ROWS = r"iris & 5.1 & 6.3 \\ wine & 0.5 & 1.5 \\"
CLEAN = "dataset,SVM,kNN\niris,95.1,96.3\nwine,70.5,71.5\n"
OTHER = "dataset,SVM,kNN\niris,5.1,6.3\nwine,0.5,1.5\n"


def tabular(header=HEADER, rows=ROWS, columns="lcc"):
    return rf"\begin{{tabular}}{{{columns}}}\toprule {header}\midrule {rows}\bottomrule\end{{tabular}}"


def half(rows):
    body = rf"\caption{{Half}}\begin{{tabular}}{{lcc}}{HEADER}{rows}\end{{tabular}}"
    return rf"\begin{{minipage}}{{.48\linewidth}}\centering{body}\end{{minipage}}"


def captioned(table, kind="table"):
    return rf"\begin{{{kind}}}\centering\caption{{Test error}}{table}\end{{{kind}}}"


PAGES = {
    "side by side": rf"\begin{{table}}{half(ROWS)}\hfill{half(OTHER_ROWS)}\end{{table}}",
    "adjoining": captioned(tabular())
    + rf"\begin{{table}}\centering{tabular(rows=OTHER_ROWS)}\caption{{B}}\end{{table}}",
    "sideways": captioned(tabular(), "sidewaystable"),
    "upright": captioned(tabular(r"Data set & \rotatebox{90}{SVM} & \rotatebox{90}{kNN} \\")),
    "powers": captioned(
        tabular(rows=r"iris & $1.2\times10^{-3}$ & $10^{-2}$ \\ wine & $-0.5$ & $71.5^2$ \\")
    ),
    "two lines": captioned(
        tabular(r"& & Random & \\ Data set & SVM & forest & kNN \\", r"iris & 1.5 & 2.5 & 3.5 \\", "lccc")
    ),
    "left-aligned": captioned(
        tabular(
            r"& \multicolumn{2}{l}{SVM} & \multicolumn{2}{l}{kNN} \\ Data set & Acc & F1 & Acc & F1 \\",
            r"iris & 95.1 & 1.0 & 96.3 & 2.0 \\ wine & 70.5 & 3.0 & 71.5 & 4.0 \\",
            "lcccc",
        )
    ),
    "long": rf"\begin{{longtable}}{{lcc}}\caption{{Long}}\\{HEADER}\endfirsthead {HEADER}\endhead "
    + "".join(rf"set{index} & {index}.5 & 7.{index} \\" for index in range(60))
    + r"\end{longtable}",
}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    preamble = r"\documentclass{article}\usepackage{booktabs,rotating,longtable}\begin{document}"
    return typeset(
        preamble + r"\clearpage ".join(PAGES.values()) + r"\end{document}", tmp_path_factory.mktemp("pdf")
    )


def read(paper, name, **options):
    return wide_csv(read_bare_table(paper, Choices(page=list(PAGES).index(name) + 1, **options)))


@needs_pdflatex
def test_generated_tables_come_back(tmp_path):
    path, tables = typeset_paper(range(1121, 1131), tmp_path)
    outcomes = {seed: outcome(path, *tables[seed]) for seed in tables}
    assert len(outcomes) == 10
    assert {seed: found for seed, found in outcomes.items() if not found[0].startswith("right")} == {}


@needs_pdflatex
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("side by side", {"table": "1"}, CLEAN),
        ("side by side", {"table": "2"}, OTHER),
        ("adjoining", {"table": "3"}, CLEAN),
        ("adjoining", {"table": "Table 4"}, OTHER),
        ("sideways", {}, CLEAN),
        ("upright", {}, CLEAN),
        ("powers", {}, "dataset,SVM,kNN\niris,0.0012,0.01\nwine,-0.5,71.5\n"),
        ("left-aligned", {"part": ["Acc"]}, CLEAN),
    ],
)
def test_a_table_wherever_it_stands(paper, name, options, expected):
    assert read(paper, name, **options) == expected


@needs_pdflatex
def test_a_heading_that_may_span_more_draws_a_warning(paper, caplog):
    assert read(paper, "two lines") == "dataset,SVM,Random forest,kNN\niris,1.5,2.5,3.5\n"
    assert 'which columns "Random" heads' in caplog.text


@needs_pdflatex
def test_a_table_goes_on_over_the_page(paper):
    assert read(paper, "long").splitlines()[1:] == [f"set{index},{index}.5,7.{index}" for index in range(60)]


@needs_pdflatex
def test_the_tail_of_a_table_draws_a_warning(paper, caplog):
    read(paper, "long")
    assert "go on from" not in caplog.text
    read_bare_table(paper, Choices(page=len(PAGES) + 1))
    assert f"it seems to go on from page {len(PAGES)}" in caplog.text


@needs_pdflatex
def test_tables_are_listed_and_the_caption_gives_the_direction(paper, caplog):
    listing = table_or_listing(paper, Choices()).splitlines()
    assert (len(listing), listing[4]) == (10, '5, "Test error" on page 3')
    with pytest.raises(InputError, match="--table 1"):
        table_or_listing(paper, Choices(page=1))
    read_directed_scores(paper, Choices(table="5"))
    assert "--lower-is-better" in caplog.text


def test_what_is_no_readable_pdf_is_refused(tmp_path):
    path = tmp_path / "p.pdf"
    Image.new("L", (60, 80)).save(path)
    with pytest.raises(InputError, match="Page 1 is scanned"):
        read_directed_scores(path)
    with pytest.raises(InputError, match="the pages are 1 to 1"):
        read_directed_scores(path, Choices(page=2))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="not a readable PDF"):
        read_directed_scores(path)
    document = pypdfium2.PdfDocument.new()
    for _ in range(MAX_PAGES + 1):
        document.new_page(100, 100)
    document.save(path)
    with pytest.raises(InputError, match="Give --page"):
        read_directed_scores(path)


@pytest.mark.parametrize(("number", "part"), [("1.6", []), ("V", []), ("IV", ["all"])])
def test_real_papers(outside, number, part):
    folder = outside / "tables" / "pdf"
    expected = next(
        case for case in json.loads((folder / "expected.json").read_text()) if case["table"] == number
    )
    scores = read_directed_scores(folder / expected["file"], Choices(table=number, part=part)).figures
    assert scores.shape == (expected["datasets"], expected["methods"])
    for index, key in ((0, "first_row"), (-1, "last_row")):
        assert {"name": scores.index[index], "scores": scores.iloc[index].tolist()} == expected[key]


def test_a_real_table_with_figures_in_its_headings_is_refused_with_its_grid(outside):
    with pytest.raises(InputError, match=r"(?s)is not a figure.*Ada\.MH +\| 3\.0 \(0\.3\)"):
        read_directed_scores(outside / "tables" / "pdf" / "c.pdf")
