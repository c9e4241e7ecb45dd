r"""A `tabular` in a float whose type is never under 7 pt.

Only TeX knows the width of the line. So a table is set in a box, which is scaled to 8 pt, or to the line, but
not below 7 pt. If that is not enough, the log gets a warning that says what to change. The box is set at
10 pt, since TeX's small fonts have wider letters. Without graphicx nothing is scaled, and it is set at 8 pt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arpm_bench.report.latex.layout import TableLayout
from arpm_bench.report.latex.text import escape
from arpm_bench.text import printable

_PREFACE = "% Needs \\usepackage{booktabs}. With graphicx, a wide table shrinks to the line, down to 7 pt.\n"
_FLOAT = r"""\begin{%(environment)s}[tbp]
\centering
%(caption)s
\label{tab:%(label)s}
\smallskip
\fontsize{8}{10}\selectfont
\setbox0=\hbox{\ifdefined\resizebox \fontsize{10}{12.5}\selectfont \linewidth=1.25\linewidth \fi
\setlength{\tabcolsep}{%(gap)s}%%
%(tabular)s}
\ifdefined\resizebox
  \dimen0=0.8\wd0 \ifdim\dimen0>\linewidth \dimen0=\linewidth \fi
  \ifdim\dimen0<0.701\wd0 \dimen0=0.701\wd0 \fi
  \edef\shrunk{\the\dimen0}\setbox0=\hbox{\resizebox{\shrunk}{!}{\box0}}
\fi
\ifdim\wd0>1.005\linewidth
  \PackageWarning{arpm-bench}{tab:%(label)s is wider than the line, and type under 7 pt is not used.
    \ifdefined\resizebox\else Load graphicx. \fi Write it again with arpm-bench report and
    %(remedies)s, or give the methods shorter latex labels}
\fi
\makebox[\linewidth]{\box0}
\end{%(environment)s}
"""
_COLUMN_POINTS = 245
"""The widest table at 8 pt that shrinks into the narrowest usual column, of 215 pt."""
_CHARACTER_POINTS = 4.2
_GAP_POINTS = 6
_TIGHT_POINTS = (380, 470)
"""Tables of such a width need narrow gaps to shrink into a plain one-column article, of 345 pt."""


@dataclass(frozen=True)
class Tabular:
    """A `tabular` environment. All its text is LaTeX."""

    align: str
    header: Sequence[str]
    """The cells over the first rule."""
    blocks: Sequence[Sequence[Sequence[str]]]
    """Rows of cells, with a rule between two blocks. A row of one cell is a heading across the table."""
    over_header: str = ""
    """Whole lines that come before the header."""

    def __str__(self) -> str:
        lines = [
            rf"\begin{{tabular}}{{{self.align}}}",
            r"\toprule",
            self.over_header,
            self._line(self.header),
        ]
        for block in self.blocks:
            lines += [r"\midrule", *map(self._line, block)]
        return "\n".join(filter(None, [*lines, r"\bottomrule", r"\end{tabular}"]))

    def _line(self, cells: Sequence[str]) -> str:
        if len(cells) < len(self.align):
            return rf"\multicolumn{{{len(self.align)}}}{{l}}{{\textit{{{cells[0]}}}}} \\"
        return " & ".join(cells) + r" \\"

    @property
    def width(self) -> float:
        """A rough width in points, at 8 pt."""
        rows = [self.header, *(row for block in self.blocks for row in block if len(row) == len(self.align))]
        lengths = [max(map(_visible_length, column)) for column in zip(*rows, strict=True)]
        return sum(_CHARACTER_POINTS * length + _GAP_POINTS for length in lengths)


def render_floats(parts: Sequence[Tabular], caption: str, label: str, layout: TableLayout) -> str:
    """Write a table that comes in one or more parts, with a float for each. The caption is plain text."""
    if layout.bare:
        return f"{_PREFACE}% {printable(caption)}\n" + "\n\n".join(map(str, parts)) + "\n"
    floats: list[str] = []
    for number, part in enumerate(parts, start=1):
        is_wide = part.width > _COLUMN_POINTS if layout.wide is None else layout.wide
        remedies = ["--no-spread", "fewer --decimals", "--transpose"]
        fields = {
            "environment": "table*" if is_wide else "table",
            "caption": rf"\caption{{{escape(caption.strip())}}}" if number == 1 else _continued(caption),
            "gap": "0.27em" if _TIGHT_POINTS[0] < part.width < _TIGHT_POINTS[1] else "0.4em",
            "label": label if number == 1 else f"{label}-{number}",
            "tabular": part,
            "remedies": " or ".join(remedies if is_wide else ["--wide", *remedies]),
        }
        floats.append(_FLOAT % fields)
    return _PREFACE + "\n".join(floats)


def _continued(caption: str) -> str:
    """Caption a further part of a table, under the same number and with the first sentence."""
    opening = caption.strip().partition(". ")[0].removesuffix(".")
    return rf"\addtocounter{{table}}{{-1}}\caption[]{{{escape(opening)} (continued).}}"


def centred(cell: str, columns: int = 1) -> str:
    return rf"\multicolumn{{{columns}}}{{c}}{{{cell}}}"


def _visible_length(cell: str) -> int:
    """Count about how many characters a cell prints. A command without an argument counts as one."""
    cell = re.sub(r"\\multicolumn\{\d+\}\{c\}|\\makebox(\[[^]]*\])+|\\[a-z]+(?=\{)|\\,", "", cell)
    return len(re.sub(r"[{}$]", "", re.sub(r"\\[a-z]+", "x", cell)))
