"""Jinja's `trim_blocks` drops the line break after every tag. One that ends a line of text must stay."""

from collections.abc import Iterable, Iterator

Token = tuple[int, str, str]
"""A line number, a kind and a text."""

_ENDS_TEXT = {"endif", "endfor", "endwith", "endfilter", "endcall"}
_ENDS_DEFINITION = {"endset", "endmacro"}


def with_line_breaks(tokens: Iterable[Token]) -> Iterator[Token]:
    line_of_text, line_of_tag = 0, 0
    words: list[str] = []
    for line, kind, text in tokens:
        yield line, kind, text
        if kind in ("data", "variable_end") and text.strip():
            line_of_text = line + text.rstrip().count("\n")
        elif kind in ("block_begin", "comment_begin"):
            line_of_tag, words = line, []
        elif kind in ("name", "operator"):
            words.append(text)
        elif kind == "raw_end":
            if line == line_of_text and text.endswith("%}\n") and not text.endswith("-%}\n"):
                yield line, "data", "\n"
        elif kind == "block_end" and words and words[0] in _ENDS_DEFINITION:
            line_of_text = 0  # Its text is not printed here.
        elif kind.endswith("_end") and text in ("%}\n", "#}\n") and line_of_tag == line_of_text and _ends_line(words):
            yield line, "data", "\n"


def _ends_line(words: list[str]) -> bool:
    """After a tag that opens a block or includes a file, the line goes on there. A comment has no words."""
    return not words or words[0] in _ENDS_TEXT or (words[0] == "set" and "=" in words)
