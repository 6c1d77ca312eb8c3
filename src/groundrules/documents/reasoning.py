"""The blocks in which a model thinks aloud. Nothing in one is its answer."""

import re

from groundrules.errors import Fault, Source, Span

_THINK = r"(?:\w+:)?think(?:ing)?"
_OPENS_UNTAGGED = r"\[THINK\]|<\|begin_of_thought\|>|<\|channel\|>analysis|◁think▷"
_CLOSES_UNTAGGED = r"\[/THINK\]|<\|end_of_thought\|>|<\|end\|>|◁/think▷"

NAMES = rf"(?:{_THINK}|thoughts?|reasoning|reflection|scratch_?pad|analysis|inner_monologue)"
"""The tags that models think in of their own accord, and those that prompts ask for."""
OPENING = rf"<(?P<tag>{NAMES})(?:\s[^<>\n]*)?>|{_OPENS_UNTAGGED}"
LONE_CLOSING = rf"</{_THINK}\s*>"
"""Where the chat template writes the opening tag, the reply has only the closing one."""

_THINKING = rf"<(?P<tag>{_THINK})(?:\s[^<>\n]*)?>|{_OPENS_UNTAGGED}"
_ANY_THINKING = re.compile(_THINKING, re.IGNORECASE)
_LEADING_THINKING = re.compile(rf"\s*+(?:{_THINKING})", re.IGNORECASE)
# `ollama run` prints words in place of the tag.
_CLOSING_A_LINE = re.compile(rf"(?:{LONE_CLOSING}|\.\.\.done thinking\.)(?=[ \t]*\n)", re.IGNORECASE)


def has_reasoning(text: str) -> bool:
    return bool(re.match(rf"\s*+(?:{OPENING})", text, re.IGNORECASE) or _CLOSING_A_LINE.search(text))


def after_thinking(source: Source) -> int:
    """Where a text goes on after the thinking that it starts with. A tag such as `<analysis>` may be prose."""
    position = 0
    while opening := _LEADING_THINKING.match(source.text, position):
        position = end_of_block(source, opening)
    if position or not (closing := _CLOSING_A_LINE.search(source.text)):
        return position
    return 0 if _ANY_THINKING.search(source.text, 0, closing.start()) else closing.end()


def end_of_block(source: Source, opening: re.Match[str]) -> int:
    closing = re.compile(rf"</{opening['tag']}\s*>" if opening["tag"] else _CLOSES_UNTAGGED, re.IGNORECASE)
    if not (match := closing.search(source.text, opening.end())):
        raise Fault("the reply ends early, inside its reasoning", Span(source, *opening.span()))
    return match.end()
