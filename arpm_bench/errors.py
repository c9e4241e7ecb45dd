"""The errors that are shown to users as a message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad usage or input. The message names the file, the place and the fix."""


class UnavailableError(InputError):
    """A data set is neither shipped nor cached, and could not be downloaded."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """Offer the nearest valid name in a sentence, or list the names when none is near.

    A name with a further word is no slip, but another thing: "fit_params" does not lead to "params".
    """
    by_fold = {option.casefold(): option for option in valid}
    words = _words(name)
    slips = [folded for folded in by_fold if not _words(folded) < words]
    if near := get_close_matches(name.casefold(), slips, n=1):
        return f'Did you mean "{by_fold[near[0]]}"?'
    return choose_from(by_fold.values())


def choose_from(valid: Iterable[str]) -> str:
    """List the valid names in a sentence."""
    options = list(valid)
    if not options:
        return "There are none to choose from."
    return f"Choose from: {', '.join(options[:40])}{', ...' if len(options) > 40 else '.'}"


def _words(name: str) -> set[str]:
    return set(name.casefold().split("_")) - {""}
