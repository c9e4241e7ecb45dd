"""What LaTeX would print for the tokens of a cell, as plain text."""

import re
from collections import deque
from collections.abc import Iterable
from functools import cache
from typing import Any

from pylatexenc import latex2text

from arpm_bench.published.cells import is_figure, plain_scripts
from arpm_bench.published.formats.tex_tree import Token, Tokens, skip_arguments, take_argument
from arpm_bench.published.grid import clean

# The arguments that print nothing, with the macros that take them. Any further ones print as groups do.
_SIGNATURES = {
    "": """textbf textit textsc texttt textrm textsf textsl textup textmd textnormal text emph underline
        uline ul uuline dashuline hl mathbf mathit mathrm mathsf mathtt mathcal mathbb boldsymbol bm pmb
        mbox hbox fbox ensuremath operatorname bf it sc tt rm sf sl em bfseries itshape scshape ttfamily
        rmfamily sffamily mdseries normalfont boldmath unboldmath centering raggedright raggedleft
        arraybackslash xspace relax protect hline strut bigstrut left right displaystyle textstyle
        selectfont endhead endfirsthead endfoot endlastfoot hfill hfil noindent smallskip medskip bigskip
        mathbin mathord smash rlap llap morecmidrules gls acs ac abovespace belowspace fi
        T B Tstrut Bstrut""",
    "[": """toprule midrule bottomrule addlinespace hdashline makecell thead shortstack rothead num tablenum
        numprint footnotemark""",
    "*[[{": "cite citep citet citealp citeauthor citeyear parencite textcite autocite",
    "*[{": """color textcolor cellcolor colorbox rotatebox footnote tablefootnote tnote label ref cref eqref
        hspace vspace phantom hphantom vphantom cline cdashline hhline noalign Xhline scalebox href
        arrayrulecolor rowfont SetCell SetRow fontseries caption adjustbox ding""",
    "[{[[": "rowcolor raisebox",
    "*[{{": "rule resizebox setlength fontsize Xcline multicolumn",
    "[({": "cmidrule",
    "{{{": "specialrule",
    "[{[{[": "multirow",
    "{[[": "multirowcell",
    "[[[{": "parbox Block",
    "[[": "makebox",
}
_HIDDEN_ARGUMENTS = {name: signature for signature, names in _SIGNATURES.items() for name in names.split()}
# These set digits apart from those before them, as in 83.1{\tiny 2}.
_SPACES = {
    *("tiny", "scriptsize", "footnotesize", "small", "normalsize", "large", "scriptstyle", "smaller"),
    *("\\", ",", ";", ":", " ", "\n", "quad", "qquad", "par", "enspace", "thinspace", "newline", "linebreak"),
}
_SYMBOLS = {"pm": "±", "textpm": "±", "!": "", "-": "", "/": "", "@": "", "dag": "†", "ddag": "‡", "%": "%"}
_SYMBOLS |= {"checkmark": "✓", "cmark": "✓", "xmark": "\u2717", "textminus": "-"}
_SYMBOLS |= {sign: sign for sign in "_#&"}
_SYMBOLS |= dict.fromkeys(["backslash", "textbackslash", "setminus"], "/")
_ACCENTS = {*"'`\"^~=.", "c", "v", "H", "u"}
_ENVIRONMENT_ARGUMENTS = {"tabular": "[{", "array": "[{", "minipage": "[{", "turn": "{", "rotate": "{"}
_UNDEFINED = re.compile(r"\\([A-Za-z]+)")


def cell_text(tokens: Iterable[Token], undefined: set[str]) -> str:
    """The text of a cell. Macros that nothing defines are added to `undefined`."""
    text = clean(_text(tokens, undefined)).replace("---", "\u2014").replace("--", "\u2013")
    # Beside a figure such a macro is a style; elsewhere it is most likely a name.
    without_macros = clean(_UNDEFINED.sub(" ", text))
    if is_figure(without_macros):
        return without_macros
    text = plain_scripts(_UNDEFINED.sub(r"\1", text))
    return clean(re.sub(r"\(\s*\)|\[\s*\]", "", text))


def _text(source: Iterable[Token], undefined: set[str]) -> str:
    tokens, pieces = deque(source), []
    while tokens:
        token = tokens.popleft()
        if token.kind == "macro":
            pieces.append(_macro_text(token.text, tokens, undefined))
        elif token.kind != "character":
            inside = deque(token.children)
            skip_arguments(inside, _ENVIRONMENT_ARGUMENTS.get(token.text, ""))
            pieces.append(_text(inside, undefined))
        elif token.is_character("^_"):
            pieces.append(f"{token.text}{{{_text(take_argument(tokens), undefined)}}}")
        else:
            pieces.append(" " if token.is_character("~&") else token.text)
    return "".join(pieces)


def _macro_text(name: str, tokens: Tokens, undefined: set[str]) -> str:
    """What one macro prints. The arguments that it uses up are removed from the tokens."""

    def argument() -> str:
        return _text(take_argument(tokens), undefined)

    if name in _HIDDEN_ARGUMENTS:
        skip_arguments(tokens, _HIDDEN_ARGUMENTS[name])
        return ""
    if name in _SPACES:
        skip_arguments(tokens, "*[" if name == "\\" else "")
        return " "
    if name in ("textsuperscript", "textsubscript"):
        return f"{'^' if name == 'textsuperscript' else '_'}{{{argument()}}}"
    if name in ("diagbox", "backslashbox", "slashbox", "frac", "nicefrac"):
        skip_arguments(tokens, "[")
        return f"{argument()} / {argument()}"
    if name in ("vskip", "hskip", "kern"):
        while tokens and tokens[0].is_character(" -.0123456789"):
            tokens.popleft()
        skip_arguments(tokens, "{{")  # The two letters of the unit.
        return " "
    if name in _ACCENTS:
        return str(_converter().latex_to_text(f"\\{name}{{{argument()}}}"))
    if (symbol := _symbol(name)) is not None:
        return symbol
    undefined.add(name)
    groups = []
    while tokens and tokens[0].kind == "group":
        groups.append(tokens.popleft().children)
    if not groups:
        return f"\\{name}"
    if not any(groups):
        return f"\\{name} "
    return f" {' '.join(_text(group, undefined) for group in groups)} "


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


def _symbol(name: str) -> str | None:
    """The character that a macro without arguments stands for."""
    known = _converter().latex_context.get_macro_spec(name)
    text = known.simplify_repl if known else None
    return _SYMBOLS.get(name, text if isinstance(text, str) and "%" not in text else None)
