"""What the parser passes over in silence, and pipes whose reader has left."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arpm_bench.cli.console import say
from arpm_bench.errors import InputError


def warn_of_repeats(command: Any, words: Sequence[str]) -> None:
    """Warn of each option that takes one value and was given several, of which only the last counts."""
    for word in words:
        command = getattr(command, "commands", {}).get(word, command)
    for option in command.params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            values = [value for name in option.opts for value in values_of(name, words)]
            if len(set(values)) > 1:
                count = f"{option.opts[0]} takes one value, and was given {len(values)}"
                say(f"warning: {count}. Using {values[-1]}.")


def values_of(name: str, words: Sequence[str]) -> list[str]:
    """Find the values of an option, written as --name value or --name=value."""
    values = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == name and following is not None:
            values.append(following)
        elif word.startswith(f"{name}="):
            values.append(word.partition("=")[2])
    return values


def fail_junit(words: Sequence[str]) -> None:
    """Replace the JUnit file of a check whose command line was refused, lest an earlier pass stand for it."""
    if words[:1] != ["check"]:
        return
    files = values_of("--junit", words)
    if not files:
        return
    file = Path(files[-1])
    if file.is_file():
        from arpm_bench.report.junit import check_junit, write_junit_error

        with suppress(InputError):
            check_junit(file)
            write_junit_error("the command line was not understood", file)


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def outlive_pipes() -> None:
    """Let a command finish, with its own exit code, when a reader such as `head` leaves early."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if (
            os.name == "posix"
            and stream is not None
            and stream is getattr(sys, f"__{name}__")
            and not stream.isatty()
        ):
            buffer = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True))
