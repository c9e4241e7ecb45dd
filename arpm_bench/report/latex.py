"""table.tex: a float that needs only booktabs, and compiles whatever the names are."""

import math
import re
import unicodedata
from collections.abc import Sequence

from arpm_bench.report.sections.notes import tuned_on_test
from arpm_bench.report.sections.scores import Score, ScoreTable, caption, further_tables, score_table, title
from arpm_bench.report.wording import sentence
from arpm_bench.results.tables import Results
from arpm_bench.text import printable

_ROWS_IN_A_FLOAT = 40
_COLUMNS_IN_A_FLOAT = 8
_CHARACTERS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # Braced, because a row's \\ would take [ or * for its argument, and ! or ? can start a ligature.
    **{character: f"{{{character}}}" for character in "[]*!?"},
    # The default text font has other glyphs in these places.
    **{character: f"\\texttt{{\\char{ord(character)}}}" for character in '"^~'},
    "`": r"\`{}",
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "•": r"$\bullet$",
    "◦": r"$\circ$",
    "±": r"$\pm$",
    "\u00d7": r"$\times$",
    "²": "$^2$",
    "³": "$^3$",
    "\u00a0": "~",
    "\u2013": "{--}",
    "\u2014": "{---}",
    "\u2019": "'",
    **{
        letter: f"{{\\{name}}}"
        for letter, name in zip("ßøØłŁæÆœŒ", ["ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE"], strict=True)
    },
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}$"
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)

Row = tuple[str, Sequence[str]]
"""A name as plain text, and its cells as LaTeX."""

_PREFACE = "% Needs \\usepackage{booktabs}. With graphicx, a wide table shrinks to the line.\n"
_FLOAT = r"""\begin{table}[tbp]
\centering
\caption{%(caption)s}
\label{tab:%(label)s}
\smallskip
\footnotesize
\setlength{\tabcolsep}{3pt}
\setbox0=\hbox{\begin{tabular}{l%(columns)s}
\toprule
%(header)s \\
\midrule
%(body)s \\
\bottomrule
\end{tabular}}
\ifdim\wd0>\linewidth \ifdefined\resizebox \setbox0=\hbox{\resizebox{\linewidth}{!}{\box0}}\fi\fi
\makebox[\linewidth]{\box0}
\end{table}
"""


def render_latex(results: Results) -> str:
    """Write the table of the main metric, and one for each further metric."""
    table, label = score_table(results), re.sub(r"[^A-Za-z0-9]+", "-", results.record.name)
    sentences = [sentence(title(results)), caption(results), table.legend, tuned_on_test(results)]
    parts = [_score_floats(table, " ".join(filter(None, sentences)), label)]
    for further in further_tables(results):
        text = f"{further.heading}, for the same fitted models. {further.legend}"
        parts.append(_score_floats(further, text, f"{label}-{further.metric.name.replace('_', '-')}"))
    return "\n".join(parts)


def _score_floats(table: ScoreTable, text: str, label: str) -> str:
    sd_width, marked = max(len(score.sd) for score in table.scores), bool(table.marks_legend)
    rows = [(name, [_cell(score, sd_width, marked) for score in scores]) for name, scores in table.rows]
    return render_floats(table.methods, rows, text, label)


def render_floats(
    methods: Sequence[str], rows: Sequence[Row], text: str, label: str, footer: Row | None = None
) -> str:
    """Lay out a table with the caption `text`, in as many floats as it takes to fit on pages."""
    width = math.ceil(len(methods) / math.ceil(len(methods) / _COLUMNS_IN_A_FLOAT))
    floats: list[str] = []
    for top in range(0, len(rows), _ROWS_IN_A_FLOAT):
        bottom = top + _ROWS_IN_A_FLOAT
        for left in range(0, len(methods), width):
            part = slice(left, left + width)
            lines = [_line(row, part) for row in rows[top:bottom]]
            if footer and bottom >= len(rows):
                lines.append(f"\\midrule\n{_line(footer, part)}")
            headings = [rf"\multicolumn{{1}}{{c}}{{{escape(method)}}}" for method in methods[part]]
            fields = {
                "caption": "Continued." if floats else escape(text.strip()),
                "label": f"{label}-{len(floats) + 1}" if floats else label,
                "columns": "r" * len(headings),
                "header": " & ".join(["Data set", *headings]),
                "body": " \\\\\n".join(lines),
            }
            floats.append(_FLOAT % fields)
    return _PREFACE + "\n".join(floats)


def _line(row: Row, part: slice) -> str:
    name, cells = row
    return " & ".join([escape(name), *cells[part]])


def figure_text(figure: str, bold: bool) -> str:
    """Typeset a number, with a true minus."""
    text = figure.replace("-", "$-$")
    return rf"\textbf{{{text}}}" if bold else text


def escape(text: str) -> str:
    """Make text come out as it was typed."""
    # An empty group keeps -- and '' from becoming one glyph.
    parts = re.split(r"(?<=-)(?=-)|(?<=')(?=')", unicodedata.normalize("NFC", printable(text)))
    return "{}".join("".join(map(_character, part)) for part in parts)


def _character(character: str) -> str:
    if character in _CHARACTERS or character.isascii():
        return _CHARACTERS.get(character, character)
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    # pdfLaTeX stops at a character that it has no font for; the Unicode engines take any.
    fallback = base if base.isascii() and base.isalpha() else f"(U+{ord(character):04X})"
    return f"\\ifdefined\\Umathcode {character}\\else {fallback}\\fi{{}}"


def _cell(score: Score, sd_width: int, marked: bool) -> str:
    """Typeset a score, padded so that the means of a column line up."""
    text = figure_text(score.mean, score.best)
    if score.sd:
        padding = rf"\phantom{{{'0' * (sd_width - len(score.sd))}}}" if len(score.sd) < sd_width else ""
        text += rf"{{\scriptsize\,$\pm$\,{score.sd}{padding}}}"
    return text + (rf"\makebox[0.6em]{{{escape(score.mark)}}}" if marked else "")
