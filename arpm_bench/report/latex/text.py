"""Text and numbers as LaTeX that compiles whatever they hold."""

import re
import unicodedata

from arpm_bench.text import printable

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
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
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


def figure_text(figure: str, bold: bool = False) -> str:
    """Typeset a number or an interval, with true signs."""
    text = escape(figure.replace(" ± ", "±")).replace("-", "$-$")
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
