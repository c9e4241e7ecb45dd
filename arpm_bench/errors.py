"""The errors that are shown to users as a message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad usage or input. The message names the file, the place and the fix."""


class UnavailableError(InputError):
    """A data set is neither shipped nor cached, and could not be downloaded."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or lists them when none is near."""
    by_fold = {option.casefold(): option for option in valid}
    if near := get_close_matches(name.casefold(), by_fold, n=1):
        return f'Did you mean "{by_fold[near[0]]}"?'
    if not by_fold:
        return "There are none to choose from."
    options = list(by_fold.values())
    return f"Choose from: {', '.join(options[:40])}{', ...' if len(options) > 40 else '.'}"
