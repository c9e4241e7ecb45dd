"""The look of the plots that are written to files, whatever the user's matplotlibrc says."""

import contextlib
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib

log = logging.getLogger(__name__)

FONT_SIZE = 8.5
# Okabe and Ito's colours, and a shape for each, so that nothing rests on colour alone.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
SHAPES = "os^vDPX*"

NO_METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
    "png": dict.fromkeys(["Software"]),
}
"""By format. Without dates and versions, equal figures are equal files."""

_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "axes.prop_cycle": f"cycler('color', {list(COLOURS)})",
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handletextpad": 0.2,
    "legend.columnspacing": 1.0,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}


@contextlib.contextmanager
def house_style(stamp: str = "figure") -> Iterator[None]:
    """Build and save a figure inside this. The stamp keeps the ids of SVGs apart within a page."""
    with matplotlib.rc_context(), warnings.catch_warnings(record=True) as caught:
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({**_STYLE, "svg.hashsalt": stamp})
        warnings.filterwarnings("always", "Glyph .* missing")
        yield
    if any("Glyph" in str(warning.message) for warning in caught):
        log.warning("a figure's font lacks some characters of a name; its PDF shows boxes for them")
