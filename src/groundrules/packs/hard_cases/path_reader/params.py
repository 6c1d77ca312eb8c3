"""The two params that the reader goes by. Their files in `rules/lexicons/` say what each key is for."""

from collections.abc import Mapping
from typing import TypedDict


class Notation(TypedDict):
    abbreviations: Mapping[str, list[str]]
    implied: Mapping[str, list[str]]
    ordinal_endings: list[str]
    ordinals: Mapping[str, int]
    numbers: Mapping[str, int]
    code_words: Mapping[str, list[str]]
    number_signs: list[str]
    counted: list[str]
    numbered: list[str]
    months: list[str]
    ignored: list[str]


class Weights(TypedDict):
    known: float
    unknown: float
    other_thing: float
    phrase_start: float
    far_fetched: float
    parted: float


class Adjustments(TypedDict):
    word_first: float
    fused: float
    ordinal_first: float
    ordinal_last: float
    whole_date: float
    in_a_chain: float
    after_a_name: float
    apart: float
    guessed: float


class Digits(TypedDict):
    short: int
    chained: int
    fused: int


class PathReading(TypedDict):
    weights: Weights
    adjustments: Adjustments
    words_between: int
    digits: Digits
    number_joiners: list[str]
    vowels: str
    misspelt_from: int
