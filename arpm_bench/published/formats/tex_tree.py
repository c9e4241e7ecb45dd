"""LaTeX source as a tree of tokens, with the author's own macros expanded."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from arpm_bench.errors import InputError

MAX_EXPANDED = 500_000
"""Tokens. A macro that calls itself would never end."""

_LONGEST_OPTION = 300
"""In tokens. A bracket that does not close within so many is text."""
_LEXEME = re.compile(
    r"(?P<comment>%.*\n?[ \t]*|\\verb\*?(?P<mark>[^a-z\s]).*?(?P=mark))"
    r"|\\(?P<edge>begin|end)\s*\{(?P<name>[^{}]*)\}"
    r"|\\(?P<macro>[A-Za-z]+|[\s\S])|[\s\S]"
)
_DEFINERS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "newrobustcmd")
_MEANINGFUL = ("pm", "multicolumn", "\\", "caption")
"""An author may restyle these, but what they mean stays."""


@dataclass(frozen=True)
class Token:
    kind: Literal["character", "macro", "group", "environment"]
    text: str
    """The character, or the name of the macro or environment."""
    line: int
    children: tuple["Token", ...] = ()

    def is_character(self, characters: str) -> bool:
        return self.kind == "character" and self.text in characters


Tokens = deque[Token]


def parse(text: str, path: Path) -> list[Token]:
    """The document's tokens, without comments and definitions."""
    # Each open group or environment, with the tokens that it has so far.
    opened = [(Token("group", "\\", 1), list[Token]())]
    line = 1
    for match in _LEXEME.finditer(text):
        name = match["name"] or ""
        if match[0] == "{" or match["edge"] == "begin":
            opened.append((Token("environment" if name else "group", name, line), []))
        elif match[0] == "}" or match["edge"]:
            # A definition may open an environment and not close it, or the other way round.
            inner = [token.text for token, _ in reversed(opened[-3:])]
            is_open = name in inner and (not name or "" not in inner[: inner.index(name)])
            _close(opened, inner.index(name) + 1 if is_open else 0)
        elif match[0] in ("$", "\\(", "\\)"):  # Mathematics is printed as text is.
            opened[-1][1].append(Token("group", "", line))
        elif not match["comment"]:
            macro = match["macro"]
            opened[-1][1].append(Token("macro" if macro else "character", macro or match[0], line))
        line += match[0].count("\n")
    _close(opened, len(opened) - 1)
    return _Expander(path).expand(opened[0][1])


def _close(opened: list[tuple[Token, list[Token]]], count: int) -> None:
    for _ in range(count):
        token, children = opened.pop()
        opened[-1][1].append(replace(token, children=tuple(children)))


def take_argument(tokens: Tokens) -> tuple[Token, ...]:
    """Remove the next argument, and give what is in it."""
    _skip_spaces(tokens)
    if not tokens:
        return ()
    token = tokens.popleft()
    return token.children if token.kind == "group" else (token,)


def take_optional(tokens: Tokens, brackets: str = "[]") -> tuple[Token, ...] | None:
    """Remove an argument in brackets, if one comes next."""
    _skip_spaces(tokens)
    if not tokens or not tokens[0].is_character(brackets[0]):
        return None
    ahead = enumerate(islice(tokens, _LONGEST_OPTION))
    end = next((index for index, token in ahead if token.text == brackets[1] and token.kind != "macro"), None)
    return None if end is None else tuple(tokens.popleft() for _ in range(end + 1))[1:-1]


def skip_arguments(tokens: Tokens, signature: str) -> None:
    """Remove arguments: * is a star, [ and ( are optional ones, and { is a required one."""
    for kind in signature:
        if kind == "{":
            take_argument(tokens)
        elif kind != "*":
            take_optional(tokens, "[]" if kind == "[" else "()")
        elif tokens and tokens[0].is_character("*"):
            tokens.popleft()


def count_in(tokens: Iterable[Token] | None) -> int:
    """The small whole number that an argument holds, or 0."""
    digits = "".join(token.text for token in tokens or ()).strip()
    return int(digits) if digits.isdecimal() and len(digits) < 4 else 0


def _skip_spaces(tokens: Tokens) -> None:
    while tokens and tokens[0].is_character(" \t\n"):
        tokens.popleft()


@dataclass(frozen=True)
class _Definition:
    count: int
    """Of its arguments."""
    default: tuple[Token, ...] | None
    """Of the first argument, if that is optional."""
    body: tuple[Token, ...]


@dataclass
class _Expander:
    path: Path
    definitions: dict[str, _Definition] = field(default_factory=dict)
    expanded: int = 0

    def expand(self, source: Iterable[Token]) -> list[Token]:
        tokens, done = deque(source), []
        while tokens:
            token = tokens.popleft()
            if token.kind == "environment" and token.text == "comment":
                continue
            if token.children:
                done.append(replace(token, children=tuple(self.expand(token.children))))
            elif token.kind != "macro":
                done.append(token)
            elif token.text in (*_DEFINERS, "def"):
                self._define(tokens, replaces=token.text != "providecommand")
            elif token.text == "iffalse":
                while tokens and tokens.popleft().text not in ("fi", "else"):
                    pass
            elif token.text == "newcolumntype":
                skip_arguments(tokens, "{[{")
            elif token.text in self.definitions:
                tokens.extendleft(reversed(self._call(token, tokens)))
            else:
                done.append(token)
        return done

    def _define(self, tokens: Tokens, replaces: bool) -> None:
        skip_arguments(tokens, "*")
        name = [token.text for token in take_argument(tokens) if token.kind == "macro"]
        count = count_in(take_optional(tokens))
        default = take_optional(tokens)
        while tokens and tokens[0].kind == "character":
            count += tokens.popleft().text == "#"
        body = take_argument(tokens)
        if name and name[0] not in _MEANINGFUL and (replaces or name[0] not in self.definitions):
            self.definitions[name[0]] = _Definition(count, default, body)

    def _call(self, macro: Token, tokens: Tokens) -> list[Token]:
        definition = self.definitions[macro.text]
        arguments = []
        if definition.default is not None:
            given = take_optional(tokens)
            arguments.append(definition.default if given is None else given)
        arguments += [take_argument(tokens) for _ in range(definition.count - len(arguments))]
        return self._substitute(definition.body, arguments, macro)

    def _substitute(
        self, body: Iterable[Token], arguments: list[tuple[Token, ...]], macro: Token
    ) -> list[Token]:
        tokens, done = deque(body), list[Token]()
        while tokens:
            token = tokens.popleft()
            if token.is_character("#") and tokens and 0 < count_in([tokens[0]]) <= len(arguments):
                argument = arguments[count_in([tokens.popleft()]) - 1]
                done += argument
                self.expanded += len(argument)
            else:
                children = tuple(self._substitute(token.children, arguments, macro)) if token.children else ()
                done.append(Token(token.kind, token.text, macro.line, children))
        self.expanded += len(done) + 20
        if self.expanded > MAX_EXPANDED:
            raise InputError(f"{self.path}:{macro.line}: \\{macro.text} expands without end. Remove it.")
        return done
