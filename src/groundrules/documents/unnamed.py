"""What to read a text as, when neither its name nor `--as` says."""

import re

from groundrules.documents.document import Shape, wants_lines, wants_text
from groundrules.documents.reasoning import has_reasoning
from groundrules.errors import Fault, Source, Span

_STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*(?:["\'{]|\](?=\s*\Z))|\{\s*"[^"\n]*"\s*:)')
_FENCED = re.compile(r"\A\s*+```|```\w*+\s*+[\[{]")
_ANNOUNCED = re.compile(r"""\s*+.*:(?:[ \t]*+\n\s*+\[\s*+["']|[ \t]*+\[ ?["'].*+\s*+\Z)""")
_LIST_AMONG_LINES = re.compile(r"""^[ \t]*+\[\s*+["']|: \["[^\[\n]*"\]$|\["[^\[\n]*"\][^\[\n]*+\s*+\Z""", re.MULTILINE)
_YAML_LIST = re.compile(r"(?:(?:---|#.*|[ \t]*)\n)*+(?:- .*(?:\n(?: .*)?)*+)++")


def is_plain_text(source: Source, shape: Shape, is_piped: bool) -> bool:
    """Whether a text is the string, or the lines, that a schema wants. If not, it is a reply."""
    text = source.text
    if wants_text(shape):
        return not (is_piped and "array" in shape.kinds and text.lstrip()[:1] == "[" and _STARTS_AS_JSON.match(text))
    if not wants_lines(shape):
        return False
    if _STARTS_AS_JSON.match(text) or _ANNOUNCED.match(text) or _FENCED.search(text) or has_reasoning(text):
        return False
    if found := _LIST_AMONG_LINES.search(text):
        span = Span(source, found.start(), found.end())
        raise Fault("this may be a line of text, or a JSON list", span, "say which, with `--as text` or `--as reply`")
    if is_piped and _YAML_LIST.fullmatch(text):
        help = "say which, with `--as text` or `--as yaml`"
        raise Fault("this may be lines of text, or a YAML list", source.span(1), help)
    return True


def advice(source: Source) -> str | None:
    """What to do about a text that could not be read as a reply."""
    first = source.text[:1000].lstrip().partition("\n")[0]
    if "\t" in first:
        return "for a table, name the file `.tsv` or give `--as tsv`"
    if first.startswith("{") and first.endswith("}"):
        return "for one value a line, name the file `.jsonl` or give `--as jsonl`"
    if "```" in source.text or has_reasoning(source.text):
        return None
    return "if it is not a model's reply, give its format with `--as`"
