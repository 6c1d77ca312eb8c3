"""TOML. Dates and times become text, as in JSON."""

import re
import tomllib

from groundrules.documents.document import Document
from groundrules.documents.numbers import read_number
from groundrules.documents.plain import NotJson, plain
from groundrules.documents.toml_places import TomlLocator
from groundrules.documents.values import MAX_DEPTH, TOO_DEEP, dotted
from groundrules.errors import Fault, Source, Span

# The parser's time and memory grow with the square of a dotted key's length.
_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{MAX_DEPTH}}}", re.MULTILINE)
_PLACED = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)


def read_toml(source: Source) -> Document:
    if key := _DEEP_KEY.search(source.text):
        raise Fault(TOO_DEEP, Span(source, *key.span()))
    try:
        value = plain(tomllib.loads(source.text, parse_float=read_number))
    except NotJson as error:
        if not error.path:
            raise Fault(str(error), source.span(1)) from None
        raise Fault(f"`{dotted(error.path)}`: {error}", TomlLocator(source)(error.path)) from None
    except RecursionError:
        raise Fault(TOO_DEEP, source.span(1)) from None
    except ValueError as error:
        message = f"invalid TOML: {str(error)[:1].lower()}{str(error)[1:]}"
        if placed := _PLACED.fullmatch(message):
            raise Fault(placed[1], source.span(int(placed[2]), int(placed[3]))) from None
        raise Fault(message, source.span(len(source.line_starts))) from None
    if not value:
        raise Fault("the file is empty", source.span(1))
    return Document(value, TomlLocator(source))
