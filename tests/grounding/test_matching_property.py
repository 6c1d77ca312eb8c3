"""In several scripts: a change of form is always found, at the right span, and a change of text never is."""

import os
import random
import unicodedata
from collections import Counter

import pytest

import groundrules
from groundrules.functions.matching.canonical import canonical, canonical_each
from groundrules.functions.matching.glance import at_a_glance
from groundrules.functions.terms import appears, search, searchable

CLAIMS = groundrules.load("grounding").checks["claims"]
SEEDS = range(int(os.environ.get("GROUNDRULES_SEEDS", 12)))

# The syllables of each script, its digits, and what it puts between words.
SCRIPTS = {
    "latin": ("ba ffi flo ké mü no'a str wy zu ço".split(), "0123456789", " "),
    "turkish": ("çı ğa şi kö lü mı ni ra".split(), "0123456789", " "),
    "greek": ("κα λό μη νε πά ρο τυ φω".split(), "0123456789", " "),
    "cyrillic": ("ба вё гу ди жо кй лы мя".split(), "0123456789", " "),
    "arabic": ("با تو جي دَر سم شن كل مه".split(), "٠١٢٣٤٥٦٧٨٩", " "),
    "devanagari": ("का खि गु चे टो नं प्र मी".split(), "०१२३४५६७८९", " "),
    "korean": (list("가녹달문바설장한"), "0123456789", " "),
    "japanese": (list("がくぜたパモ山川田村"), "0123456789", ""),
    "thai": ("กา ขี คู งอ จำ ชน ดี ตา".split(), "0123456789", ""),
}


class Writer:
    def __init__(self, script, seed):
        self.random = random.Random(f"{script} {seed}")
        self.script, (self.syllables, self.digits, self.space) = script, SCRIPTS[script]

    def word(self):
        return "".join(self.random.choices(self.syllables, k=self.random.randint(3, 4)))

    def number(self):
        whole, part = ("".join(self.random.choices(self.digits[1:], k=2)) for _ in range(2))
        return self.random.choice(["", "-"]) + self.random.choice(
            [whole, f"{whole}.{part}", f"{whole},{part}{part[0]}"]
        )

    def words(self, count):
        """Every third is a number, and the first and last are not."""
        words = [self.number() if n % 3 == 1 and n < count - 1 else self.word() for n in range(count)]
        if self.space:
            words[2] = self.random.choice(["{}", "{},", '"{}"', "({})", "{} -", "{0}-{0}"]).format(words[2])
        return words

    def typeset(self, word, is_edge):
        """The word in another form."""
        pick = self.random.choice
        word = word.replace("'", pick("'’")).replace(" -", pick([" -", " –", " —", " --"]))
        if word[0] == '"':
            return pick(["“{}”", "« {} »", "„{}“", "‘{}’"]).format(word[1:-1])
        if word[-1] in self.digits:
            return pick([word, word.replace("-", "−"), word.translate({ord(d): ord(d) + 0xFEE0 for d in "0123456789"})])
        forms = [word, unicodedata.normalize("NFD", word), word.replace("ffi", "ﬃ").replace("fl", "ﬂ")]
        forms.append((word.replace("i", "İ") if self.script == "turkish" else word).upper())
        for syllable in self.syllables:
            if word.startswith(syllable):
                ties = ["-\n", "-\r\n   ", "\xad", "\xad\n", "\u2060"] if self.space else ["\n"]
                forms.append(syllable + pick(ties) + word[len(syllable) :])
        if not is_edge:
            forms += [pick(["**{}**", "*{}*", "<em>{}</em>", "`{}`", "[{}](https://a.example/b)"]).format(word)]
        return pick(forms)

    def passage(self, words, omissions=()):
        pieces = [self.typeset(word, n in (0, len(words) - 1)) for n, word in enumerate(words)]
        spaces = [self.space, "\n", "  ", "\xa0", " \r\n\t", *omissions]
        return pieces[0] + "".join(self.random.choice(spaces) + piece for piece in pieces[1:])

    def alterations(self, words):
        at, number = self.random.randrange(1, len(words) - 1), words[1]
        other = self.random.choice([digit for digit in self.digits if digit != number[-1]])
        numbers = [number[:-1] + other, number + other, number[:-1], number[1:] if number[0] == "-" else f"-{number}"]
        numbers += [number.translate(str.maketrans(".,", ",.")), number.replace(".", "").replace(",", "")]
        yield from ([words[0], changed, *words[2:]] for changed in numbers if changed != number)
        yield [*words[:at], self.word() + self.syllables[0] * 2, *words[at + 1 :]]
        yield [*words[:at], self.word(), *words[at:]]
        yield words[:at] + words[at + 1 :]


def judged(quotes, text):
    return CLAIMS({"claims": [{"claim": "", "provenance": "observed", "quote": each} for each in quotes]}, records=text)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("omissions", [(), ("[12] ", " (Ito et al., 2019) ", "\n\nPage 7\n\f")], ids=["whole", "cut"])
def test_form_never_matters_and_text_always_does(script, omissions):
    for seed in SEEDS:
        writer = Writer(script, seed)
        words = writer.words(writer.random.randint(5, 12))
        before, after = (writer.passage(writer.words(6)) for _ in range(2))
        passage = writer.passage(words, omissions)
        text, quote = f"{before} {passage} {after}", writer.space.join(words)
        altered = [writer.space.join(each) for each in writer.alterations(words)]

        report = judged([quote, passage, *altered], text)
        span = [len(before) + 1, len(before) + 1 + len(passage)]
        assert [(each["claim"], each["span"]) for each in report.summary["quotes"]] == [(0, span), (1, span)], (
            seed,
            text,
        )
        assert [each.rule for each in report.errors] == ["ungrounded"] * len(altered)
        if not omissions:
            assert appears(quote, text) and not any(appears(each, text) for each in altered), seed


def test_a_long_text_has_the_canonical_form_of_its_parts():
    writer = random.Random(2)
    texts = ["".join(writer.choices([*"ab1 é.,-/(’\n\t", "  "], k=30)) for _ in range(1000)]
    assert canonical_each(texts) == list(map(canonical, texts))


def test_a_glance_agrees_with_a_search():
    pieces = [*"non free can t ß Ж é 5 500 mW MW a".split(), *"  -–'’.,:()[]/%$", " ", " ", " "]
    writer, settled = random.Random(1), Counter()
    for _ in range(6000):
        written = writer.choices(pieces, k=writer.randint(1, 8))
        first = writer.randrange(len(written))
        copied = written[first : first + writer.randint(1, 4)] + writer.choices(pieces, k=writer.random() < 0.2)
        term, text = writer.choice([str, str.upper])("".join(copied)), "".join(written)
        settled[answer := at_a_glance(term, text)] += 1
        assert answer in (None, bool(search(searchable([text]), [term])[term])), (term, text)
    assert min(settled[True], settled[False]) > 200
