"""The JSON value that is plainly the answer in a model's text."""

import re
from bisect import bisect_right
from typing import Any, NamedTuple

from groundrules.documents import reasoning
from groundrules.documents.json import parse_json, scan
from groundrules.documents.values import identity
from groundrules.errors import Fault, Source, Span

# Searching for one character is several times quicker than searching for a token.
_TOKEN_START = re.compile(r"[<`~(\[\]{}\\]")
_TOKEN = re.compile(
    rf"(?P<thought>{reasoning.OPENING})|(?P<thought_end>{reasoning.LONE_CLOSING})"
    r"|(?P<fence>(?P<mark>`{3,}+|^~{3,}+)[ \t]*+(?P<language>[a-z][\w+-]*+)?+\s*+)"
    # LaTeX's `\[`, and intervals such as `[0, 1)`.
    r"|(?P<maths>\\[\[\]]|\[[-\d.]++, ?[-\w.∞]++\)|\([-\w.∞]++, ?[-\d.]++\])"
    r"|(?P<bracket>[\[{])|(?P<stray>[\]}])",
    re.IGNORECASE | re.MULTILINE,
)
# A bracket that is meant as JSON, however badly, and not as prose such as "[sic]" or "{name}".
_MEANT_AS_JSON = re.compile(
    r"""\{(?![\w .,|…-]++\})"""
    r"""|\[\s*+(?:["'“‘{\[\]]|\\"|//|/\*|#\s|\Z|(?:-?\d[\d.eE+-]*+|true|false|null)\s*+(?:[,\]]|\Z))"""
)


def _brackets_in_a_line(depth: int) -> str:
    inner = f"|{_brackets_in_a_line(depth - 1)}" if depth else ""
    return rf"""[\[{{](?:[^\[\]{{}}"\n]++|"(?:[^"\\\n]|\\.)*+"{inner})*+[\]}}]"""


_CLOSED_IN_ITS_LINE = re.compile(_brackets_in_a_line(4))

_NEARBY = 200
_ANSWER = r"(?:final[_ ])?(?:answer|json|output|result|response|reply)"
_ANSWER_TAG_BEFORE = re.compile(rf"<(?:{_ANSWER}|\|message\||\|begin_of_solution\|)>\s*\Z", re.IGNORECASE)
_SENTENCE_END = r"[.!?:。！？：][*_\"”)]*"
# The line above a value: the end of a sentence, a heading, a rule or a fence.
_FINISHED_LINE = re.compile(rf".*(?:{_SENTENCE_END}|\*\*)|#+ .*|json|---+|```")
# What may come before a value on its line. Of labels that are one word, most are keys or the names of exceptions.
_LEAD_IN = re.compile(
    rf"\**(?:{_ANSWER}|final|sure|here|[^\W\d_]\S* .*|[^\x00-\x7f].*|\w+(?=[.!])){_SENTENCE_END}\s*", re.IGNORECASE
)
# What may come after a value: the end, a blank line, a tag, a list or heading, or a word that starts a sentence.
_BREAK_AFTER = re.compile(
    r"`?(?:[.!]?\s*\Z|[.!]?[ \t]*\n[ \t]*\n|\s*<|\n(?:[-*#>]++|\d\.) |[.!]?\s+[*(]*(?P<letter>[^\W\d_]))"
)
_LINE_END = re.compile(r"\.?[ \t]*(?:\n|\Z|</)")
_SENTENCE_GOES_ON = re.compile(r"`?\)?[,.;]? +[\w(]|`?\)?:")
_FILLED_FIELD = re.compile(r"""\b(\w++)["'”’]?\s*+:\s*+(?:-?\d|["'“‘]\w|true|false)""", re.IGNORECASE)
_ONLY_A_FENCE = re.compile(r"\s*+[`~]++[ \t]*+[\w+-]*+[\s`~]*+")
_DATA_LINE = re.compile(r'\n[ \t]*+(?:[a-z_][\w.-]*+(?::\s| = )|"[^"\n]*+"[ \t]*+:|Traceback \()')
_YAML_TEXT = re.compile(r"(?::|^[ \t]*+-) (?:[|>][-+]?\n[ \t]|['\"]`)", re.MULTILINE)


class _Piece(NamedTuple):
    """A value in a text, or the fault of something that was meant as one."""

    start: int
    end: int
    value: Any = None
    is_fenced: bool = False
    fault: Fault | None = None


def find_answer(source: Source) -> tuple[int, Any, frozenset[str] | None]:
    """The answer's offset, its value, and its `fields_in_prose`. A text that leaves any doubt is a fault."""
    reply = _Reply(source, reasoning.after_thinking(source))
    fenced = [piece for piece in reply.pieces if piece.is_fenced]
    answer = reply.fenced_answer(fenced) if fenced else reply.bare_answer()
    return answer.start, answer.value, reply.fields_in_prose(answer) if fenced else None


class _Reply:
    """A text, cut into its values and the prose between them."""

    def __init__(self, source: Source, start: int) -> None:
        self.source, self.text, self.start = source, source.text, start
        self.after_thoughts = [start]
        self.stray: int | None = None
        """Where a bracket closes that was never opened."""
        self.pieces = self.cut()

    def cut(self) -> list[_Piece]:
        pieces, position = list[_Piece](), self.start
        while character := _TOKEN_START.search(self.text, position):
            if not (token := _TOKEN.match(self.text, character.start())):
                position = character.end()
                continue
            piece, position = None, token.end()
            if token["thought"]:
                position = reasoning.end_of_block(self.source, token)
                self.after_thoughts.append(position)
            elif token["thought_end"]:
                pieces, self.stray = [], None
                self.after_thoughts.append(position)
            elif token["fence"]:
                piece, position = self.fence(token)
            elif token["bracket"]:
                piece, position = self.bracket(token.start())
            elif token["stray"]:
                self.stray = token.start()
            if piece:
                pieces.append(piece)
        return pieces

    def fence(self, opening: re.Match[str]) -> tuple[_Piece | None, int]:
        """The value that fills a fence, if it is not one of code or of text, and where the fence ends."""
        start, mark, language = opening.end(), opening["mark"][:3], (opening["language"] or "").lower()
        end = self.text.find(mark, start)
        end = len(self.text) if end < 0 else end
        body = self.text[start:end]
        if re.fullmatch(reasoning.NAMES, language):
            return None, self.past(end, mark)
        holds_object = "{" in body and (not language or body.startswith("["))
        if not (language.startswith("json") or _MEANT_AS_JSON.match(body) or holds_object):
            if language in ("yaml", "yml"):
                raise Fault("this fence holds YAML, and JSON is needed", Span(self.source, *opening.span("language")))
            for opener, closer in "{}", "[]":
                if body.count(closer) > body.count(opener):
                    self.stray = start + body.rindex(closer)
            return None, self.past(end, mark)
        try:
            # A string in the value may hold a fence of its own.
            end = self.text.find(mark, scan(self.text, start)[1])
        except (ValueError, RecursionError):
            end = self.text.find(f"\n{mark}", start - 1)
        end = len(self.text) if end < 0 else end
        if not self.text[start:end].strip():
            raise Fault("the reply ends early: its fence is empty", Span(self.source, *opening.span("mark")))
        return _Piece(start, end, parse_json(self.source, start, end), is_fenced=True), self.past(end, mark)

    def past(self, position: int, mark: str) -> int:
        while self.text.startswith(mark[0], position):
            position += 1
        return position

    def bracket(self, start: int) -> tuple[_Piece | None, int]:
        """What a bracket opens, and where that ends. Nothing inside it is ever a piece of its own."""
        closed = _CLOSED_IN_ITS_LINE.match(self.text, start)
        if not _MEANT_AS_JSON.match(self.text, start) and (closed or not self.starts_line(start)):
            return None, closed.end() if closed else start + 1
        if closed:
            try:
                return _Piece(start, closed.end(), parse_json(self.source, start, closed.end())), closed.end()
            except Fault as fault:
                return _Piece(start, closed.end(), fault=fault), closed.end()
        try:
            end = scan(self.text, start)[1]
        except (ValueError, RecursionError):
            # There is no telling where it ends. The strict parser names the cause.
            end = len(self.text)
        return _Piece(start, end, parse_json(self.source, start, end)), end

    def before(self, start: int) -> str:
        """The end of the prose that leads up to a place."""
        return self.text[max(self.start_of_prose(start), start - _NEARBY) : start]

    def start_of_prose(self, place: int) -> int:
        return self.after_thoughts[bisect_right(self.after_thoughts, place) - 1]

    def starts_line(self, start: int) -> bool:
        return not self.before(start).rpartition("\n")[2].strip()

    def has_own_line(self, piece: _Piece) -> bool:
        return bool(_LINE_END.match(self.text, piece.end)) and self.starts_line(piece.start)

    def follows_break(self, piece: _Piece) -> bool:
        """Whether no sentence, key or comment runs into a piece."""
        before = self.before(piece.start)
        if _ANSWER_TAG_BEFORE.search(before):
            return True
        above, _, lead_in = before.removesuffix("`").rpartition("\n")
        if len(lead_in) >= _NEARBY - 1:
            return bool(_FINISHED_LINE.fullmatch(lead_in.strip()))
        if lead_in.strip():
            return bool(_LEAD_IN.fullmatch(lead_in))
        line_above = above.rpartition("\n")[2].strip()
        return not line_above or bool(_FINISHED_LINE.fullmatch(line_above))

    def precedes_break(self, piece: _Piece) -> bool:
        """Whether no sentence runs on from a piece."""
        if not (after := _BREAK_AFTER.match(self.text, piece.end, piece.end + _NEARBY)):
            return False
        return not (after["letter"] or "").islower()

    def is_mark(self, piece: _Piece) -> bool:
        """Whether it is a footnote's mark such as `[1]`, or the empty brackets of a sentence or a check box."""
        if not (piece.value in ({}, []) or _is_footnote(piece.value)) or self.has_own_line(piece):
            return False
        is_announced = self.before(piece.start).rstrip("* ").endswith((":", ">"))
        return not (is_announced and _LINE_END.match(self.text, piece.end))

    def fenced_answer(self, fenced: list[_Piece]) -> _Piece:
        """A fenced value wins over brackets in the prose, but not over a second answer."""
        answer = fenced[0]
        self.refuse_stray()
        mark = max(self.text.rfind(each, 0, answer.start) for each in ("```", "~~~"))
        is_inset = self.before(mark).rstrip("`~").rpartition("\n")[2] != ""
        if is_inset and (self.follows_data(answer) or _YAML_TEXT.search(self.text, self.start, answer.start)):
            raise self.inside_data(answer)
        return self.only([piece for piece in self.pieces if piece.is_fenced or self.rivals(piece, answer)])

    def rivals(self, piece: _Piece, answer: _Piece) -> bool:
        """Whether a piece outside the fence may be an answer too."""
        if self.is_mark(piece) or (_is_footnote(piece.value) and not _is_footnote(answer.value)):
            return False
        if self.starts_line(piece.start) or "\n" in self.text[piece.start : piece.end]:
            return True
        if not piece.fault:
            return _is_alike(piece.value, answer.value)
        if self.fields(piece) & self.fields(answer):
            return True
        is_aside = not self.follows_break(piece) and _SENTENCE_GOES_ON.match(self.text, piece.end)
        return not (is_aside and (piece.start < answer.start or '"' not in self.text[piece.start : piece.end]))

    def fields_in_prose(self, answer: _Piece) -> frozenset[str] | None:
        if _ONLY_A_FENCE.fullmatch(self.text[self.start : answer.start] + self.text[answer.end :]):
            return None
        return frozenset().union(*map(self.fields, self.pieces)) - self.fields(answer)

    def fields(self, piece: _Piece) -> frozenset[str]:
        """Those that an object, or the first of a list, gives values to. `{"pay": <number>}` only sketches a shape."""
        if piece.fault:
            return frozenset(_FILLED_FIELD.findall(self.text, piece.start, piece.end))
        row = piece.value[0] if type(piece.value) is list and piece.value else piece.value
        return frozenset(row if type(row) is dict else ())

    def bare_answer(self) -> _Piece:
        pieces = [piece for piece in self.pieces if not self.is_mark(piece)]
        if any(type(piece.value) is dict and piece.value for piece in pieces):
            pieces = [piece for piece in pieces if not _is_footnote(piece.value)]
        if not pieces:
            where = " after the reasoning" if len(self.after_thoughts) > 1 or self.start else " in this text"
            raise Fault(f"no JSON value was found{where}", Span(self.source, self.start, self.start + 1))
        self.only(pieces)
        self.refuse_stray()
        answer = next((piece for piece in pieces if self.follows_break(piece) and self.precedes_break(piece)), None)
        if self.follows_data(pieces[0]):
            raise self.inside_data(pieces[0])
        if answer is None:
            span = Span(self.source, pieces[0].start, pieces[0].end)
            raise Fault("this JSON value is inside a sentence, so it may not be the answer", span, "give it alone")
        return answer

    def refuse_stray(self) -> None:
        """A bracket that closes nothing is the end of a value whose start is lost."""
        if self.stray is not None:
            span = Span(self.source, self.stray, self.stray + 1)
            raise Fault(f"invalid JSON: this `{span.text}` closes nothing", span)

    def follows_data(self, piece: _Piece) -> bool:
        """Whether what comes before a piece is YAML, code or a traceback, and not prose."""
        lead = "\n" + self.text[self.start_of_prose(piece.start) : piece.start]
        return bool(_DATA_LINE.search(lead)) and not re.fullmatch(_ANSWER, lead.strip(": \n"))

    def inside_data(self, piece: _Piece) -> Fault:
        return Fault(
            "this JSON value is only a part of a text that is not JSON", Span(self.source, piece.start, piece.end)
        )

    def only(self, pieces: list[_Piece]) -> _Piece:
        """The first of some pieces, if all are sound and say the same."""
        for piece in pieces:
            if piece.fault:
                raise piece.fault
        first = identity(pieces[0].value) if len(pieces) > 1 else None
        for piece in pieces[1:]:
            if identity(piece.value) != first:
                message = f"the reply is ambiguous: it holds {len(pieces)} JSON values"
                raise Fault(message, Span(self.source, piece.start, piece.start + 1), "give exactly one")
        return pieces[0]


def _is_footnote(value: Any) -> bool:
    return type(value) is list and bool(value) and all(type(item) is int for item in value)


def _is_alike(one: Any, other: Any) -> bool:
    """Whether two values could be answers to the same question."""
    if type(one) is not type(other):
        return False
    if not one or not other:
        return True
    if type(one) is list:
        return type(one[0]) is type(other[0])
    return not one.keys().isdisjoint(other)
