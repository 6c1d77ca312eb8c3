"""The one reading of a regular expression, for a schema's `pattern` and for the functions that take one.

Patterns are ECMA-262's, as JSON Schema says. Each is rewritten in the syntax that RE2 and Rust's engines share, with
nothing left on which they differ. What ECMA-262 has no use for keeps its usual meaning: `(?i)`, `\\A`, `[[:alpha:]]`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

_ESCAPE = r"""\\(?:
    u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2} | u[\da-fA-F]{4} | x[\da-fA-F]{2} | [uxpP]\{[^}]*\}
    | [pPc][A-Za-z] | 0[0-7]{0,2} | [1-3][0-7]{2} | .?)"""
_POSIX = r"\[:\^?[a-z]+:\]"
# `[^]` is any character and `[]` is none, unless a later `]` would be left over, as in `[^]]`.
_CLASS = rf"\[\^?+(?:\](?=\[\]|(?:\\.|[^][\\])*+\]))?(?:{_POSIX}|\\.|[^]\\])*+\]"
_TOKEN = rf"""(?sx) \\Q.*?(?:\\E|\Z) | {_ESCAPE} | {_CLASS} | \{{\d+(?:,\d*)?\}}
    | \((?:\?(?:<?[=!]|P?<[\w$]+>|[a-zA-Z-]*[:)]))? | [.{{}})\]*+]"""
_MEMBER = rf"(?sx) {_POSIX} | {_ESCAPE} | ."

_SPACE = r"\t-\r\x{20}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}"
_NOT_SPACE = (
    r"\x{0}-\x{8}\x{e}-\x{1f}!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}"
    r"\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}"
)
_NOTHING = r"\P{Any}"
_SURROGATES = range(0xD800, 0xE000)
_SETS = {"d": "[:digit:]", "D": "[:^digit:]", "w": "[:word:]", "W": "[:^word:]", "s": _SPACE, "S": _NOT_SPACE}
_CONTROLS = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_CATEGORIES = {
    "Letter": "L",
    "Lowercase_Letter": "Ll",
    "Uppercase_Letter": "Lu",
    "Mark": "M",
    "Number": "N",
    "Decimal_Number": "Nd",
    "Punctuation": "P",
    "Symbol": "S",
    "Currency_Symbol": "Sc",
    "Separator": "Z",
}
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")


class Translation(NamedTuple):
    text: str
    looks_around: bool
    rescans: bool
    """Whether a lookaround may read the rest of the text from each of many places."""


class _Group(NamedTuple):
    dot_is_any: bool = False
    looks_around: bool = False
    may_repeat: bool = False


@lru_cache(maxsize=1024)
def translated(pattern: str, boundaries: tuple[str, str] = (r"\b", r"\B")) -> Translation:
    """`boundaries` are the engine's spellings of an ASCII `\\b` and `\\B`. Raises `ValueError` for a bad escape."""
    translator = _Translator(pattern, boundaries)
    text = re.sub(_TOKEN, translator.token, pattern)
    return Translation(text, translator.looks_around, translator.rescans)


class _Translator:
    def __init__(self, pattern: str, boundaries: tuple[str, str]) -> None:
        self.assertions = {r"\b": boundaries[0], r"\B": boundaries[1], r"\A": r"\A", r"\z": r"\z", r"\Z": r"\z"}
        self.groups = [_Group()]
        self.looks_around = self.rescans = False
        # Where the `^` and the lookarounds that follow it end. Those are tried once.
        self.opening_end = 1 if pattern.startswith("^") else None
        self.is_in_opening = False

    def token(self, match: re.Match[str]) -> str:
        token, group = match[0], self.groups[-1]
        if token[0] == "(":
            return self.opened(token, match.start())
        if token == ")":
            if len(self.groups) > 1:
                self.groups.pop()
            if self.is_in_opening and len(self.groups) == 1:
                self.opening_end, self.is_in_opening = match.end(), False
            return token
        if token == ".":
            return token if group.dot_is_any else r"[^\n\r\x{2028}\x{2029}]"
        if token in ("{", "}", "]"):
            return f"\\{token}"
        if token[0] in "*+{":
            self.rescans |= group.looks_around and group.may_repeat
            return token
        if token[0] == "[":
            return _class(token)
        if token.startswith(r"\Q"):
            return "".join(_character(ord(each)) for each in token[2:].removesuffix(r"\E"))
        if token in self.assertions:
            return self.assertions[token]
        member = _member(token)
        return f"[{member}]" if isinstance(member, str) else _character(member)

    def opened(self, token: str, start: int) -> str:
        group = self.groups[-1]
        if token in _LOOKAROUNDS:
            self.looks_around = True
            self.is_in_opening |= start == self.opening_end
            group = group._replace(looks_around=True, may_repeat=start != self.opening_end)
        elif token.endswith(">"):
            token = "("
        elif "s" in token:
            group = group._replace(dot_is_any="s" in token.partition("-")[0])
        if token.endswith(")"):
            self.groups.pop()
        self.groups.append(group)
        return token


def _class(token: str) -> str:
    is_negated = token.startswith("[^")
    written = re.findall(_MEMBER, token[2 if is_negated else 1 : -1])
    if not written:
        return f"[^{_NOTHING}]" if is_negated else _NOTHING
    members, text, index = [_member(each) for each in written], "", 0
    while index < len(members):
        first, last = members[index], members[min(index + 2, len(members) - 1)]
        has_dash = written[index + 1 : index + 2] == ["-"] and index + 2 < len(members)
        if has_dash and isinstance(first, int) and isinstance(last, int):
            text += _range(first, last)
        else:
            # Beside a set, as in `[\w-.]`, a dash is itself.
            each = members[index : index + 3] if has_dash else [first]
            text += "".join(member if isinstance(member, str) else _character(member) for member in each)
        index += 3 if has_dash else 1
    return f"[^{text}]" if is_negated else f"[{text}]"


def _member(written: str) -> int | str:
    """One character, or a set of them as it is spelt inside a class."""
    if not written.startswith("\\"):
        return ord(written) if len(written) == 1 else written
    letter, rest = written[1:2], written[2:].strip("{}")
    if letter in _SETS:
        return _SETS[letter]
    if letter in _CONTROLS:
        return _CONTROLS[letter]
    if letter in ("p", "P") and rest:
        name = re.sub(r"^(\^|(Script|sc|General_Category|gc)=)", "", rest)
        return f"\\{letter.swapcase() if rest[0] == '^' else letter}{{{_CATEGORIES.get(name, name)}}}"
    if letter == "u" and "\\u" in rest:
        return ord(bytes.fromhex(rest.replace("\\u", "")).decode("utf-16-be"))
    if letter in ("u", "x") and re.fullmatch(r"[\da-fA-F]+", rest):
        return int(rest, 16)
    if letter == "c" and rest:
        return ord(rest) % 32
    if letter == "0" or (letter.isdigit() and rest):
        return int(written[1:], 8)
    if letter.isdigit() or letter == "k":
        raise ValueError(f"`{written}` is a backreference")
    if not letter or (letter.isascii() and letter.isalpha()):
        raise ValueError(f"`{written}` is not an escape")
    return ord(letter)


def _range(first: int, last: int) -> str:
    if first in _SURROGATES and last in _SURROGATES:
        return _NOTHING
    first = _SURROGATES.stop if first in _SURROGATES else first
    last = _SURROGATES.start - 1 if last in _SURROGATES else last
    return f"{_character(first)}-{_character(last)}"


def _character(code: int) -> str:
    # Half of a surrogate pair is in no text.
    if code in _SURROGATES:
        return _NOTHING
    return chr(code) if code < 128 and chr(code).isalnum() else f"\\x{{{code:x}}}"
