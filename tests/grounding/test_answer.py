"""Prose that cites its sources, and the pages of documents."""

import gc
import pickle
import weakref

import pytest
from document_files import pdf, written

import groundrules
from groundrules.functions.written.reading import Reading

PACK = groundrules.load("grounding")
RECORDS = [
    {"id": 1, "text": "The pool closes at six on Sundays. Entry costs $4.50."},
    {"id": 2, "text": "The gym opened on 3 March 2019. It has twelve bikes."},
]


def found(answer, records=RECORDS):
    report = PACK.checks["answer"](answer, records=records)
    return [(finding.rule, finding.span.text) for finding in report.findings]


@pytest.mark.parametrize(
    "answer",
    [
        'It "closes at six on Sundays" [1].',
        "It “Closes at six on Sundays.” [1] There are 12 bikes.[2]",
        "Both are open [1][2]. Both are near [1, 2]. Both are new [1-2]. So it is [^1]. See 【2】.",
        "It is open [Source 1, p. 40]. It is new [2](https://example.com/7).",
        "Dr. J. Doe, e.g. Jane, paid 4.5 dollars [1].",
        "It opened in March\n2019, on 2019-03-03 [2].",
        "# Facts\n\nThese are known:\n\n1. It closes [1]\n2. It opened [2]\n\nAnything else?",
        "| Place | Since |\n| --- | --- |\n| Gym | 2019 [2] |",
        "Use `rows[7]` [sic] to see it [1].\n\n```\nx = y[9]\n```",
        "It's the swimmers' pool, and the riders' gym [1].",
        'They say "closes at six on Sundays. Entry costs" little [1].',
    ],
)
def test_a_sound_answer(answer):
    assert found(answer) == []


@pytest.mark.parametrize(
    ("answer", "findings"),
    [
        ("It is open [3].", [("unknown_citation", "[3]")]),
        ("It is open [1-3].", [("unknown_citation", "[1-3]")]),
        ('It "closes at ten on Sundays" [1].', [("ungrounded", "closes at ten on Sundays")]),
        ("It is ‘free for all of us’ [1].", [("ungrounded", "free for all of us")]),
        ('It "closes at six" [2].', [("citation_lacks_term", "closes at six")]),
        ("It has 12 bikes [1]. It costs $4.05 [1].", [("unsupported_figure", "12"), ("unsupported_figure", "$4.05")]),
        ("It opened on 4 March 2019 [2].", [("unsupported_figure", "4 March 2019")]),
        ("It is warm. It is open. [1] It is deep.", [("uncited", "It is warm."), ("uncited", "It is deep.")]),
        ("They say no. It is open [1].", [("uncited", "They say no.")]),
        ("- It is warm\n- It is open [1]", [("uncited", "It is warm")]),
        ("水は温かい。開いている[1]。", [("uncited", "水は温かい。")]),
    ],
)
def test_each_fault_is_at_its_own_words(answer, findings):
    assert found(answer) == findings


def test_only_an_invented_citation_or_quotation_fails_an_answer():
    def is_ok(answer):
        return PACK.checks["answer"](answer, records=RECORDS).ok

    assert is_ok('It is "cheap" at 9 dollars.')
    assert not is_ok('It is "cheap at the price" [1].')
    assert not is_ok("It is cheap [9].")


@pytest.mark.parametrize(
    ("records", "unknown"),
    [
        ("Open.", ["[2]"]),
        (["Open.", "Shut."], []),
        ([{"id": "2", "text": "Open."}], ["[1]"]),
        ([{"id": "a.pdf", "text": "Open."}, {"id": "kb-1", "text": "Shut."}], ["[b.pdf]", "[kb-7]"]),
    ],
)
def test_a_mark_is_an_id_or_a_position(records, unknown):
    findings = found("Open [1] [2] [a.pdf] [b.pdf] [kb-1] [kb-7].", records)
    assert [text for rule, text in findings if rule == "unknown_citation"] == unknown


NAMED = [{"id": id, "text": "It closes at six."} for id in ("hr/Leave.md", "gym", "a/fees.pdf", "b/fees.pdf")]


@pytest.mark.parametrize("mark", ["HR/leave.MD", "leave.md", "Leave", "Gym", "Source: hr/Leave.md", "gym, leave"])
def test_a_mark_may_spell_a_name_loosely(mark):
    assert found(f'It "closes at six" [{mark}].', NAMED) == []


@pytest.mark.parametrize("mark", ["[spa]", "[gym, spa]", "[fees.pdf]", "[Source: spa.md]", "[Spa (2020).PDF]"])
@pytest.mark.parametrize("form", ["It closes {}.", "It closes [gym]{}. So it is [gym].", "It closes. {} So [gym]"])
def test_a_name_that_is_invented_or_ambiguous_is_an_error(form, mark):
    assert found(form.format(mark), NAMED) == [("unknown_citation", mark)]


@pytest.mark.parametrize(
    "answer",
    [
        "It [probably] closes [gym].",
        "It clozes [gym] [sic].",
        "Write to [EMAIL] [gym].",
        "It is so [gym]. [Book](a/b) now [gym].",
        "See [gym] for rows[key].",
        "Ask [gym] or [us](a/b).",
    ],
)
def test_other_words_in_brackets_are_no_marks(answer):
    assert found(answer, NAMED) == []


def test_a_finding_has_its_line_and_column_in_python_and_in_a_file(write, cli):
    answer = "It is open [1].\nIt is free [3]."
    [finding] = pickle.loads(pickle.dumps(PACK.checks["answer"](answer, records=RECORDS).findings))
    assert (finding.line, finding.column) == (2, 12)
    write("records.json", RECORDS)
    write("a.md", answer.replace("\n", "\r\n").encode("utf-8-sig"))
    [row] = cli("check", "grounding:answer", "a.md", "-i", "records=records.json", "--format", "json").rows
    assert [(each["line"], each["column"]) for each in row["findings"]] == [(2, 12)]


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.json", '{"note": "a bad word"}', "1:13"),
        ("a.json", '{"note": "\\u00e9\\n\\"a\\" bad"}', "1:25"),
        ("a.yaml", "note: |\n  one\n  a bad word\n", "3:5"),
        ("a.yaml", "note: a bad word\n", "1:9"),
    ],
)
def test_any_pack_can_place_a_finding_inside_a_string(write, pack_file, cli, name, content, place):
    rule = {"id": "bad", "let": {"n": "len(split(doc.note, 'bad')[0])"}, "when": "n > 0", "at": "doc.note[n:n + 3]"}
    schema = {"type": "object", "required": ["note"], "properties": {"note": {"type": "string"}}}
    pack = pack_file({"checks": {"c": {"schema": schema, "rules": [rule]}}})
    assert f"{name}:{place}: error" in cli("check", pack, write(name, content)).output


def test_a_fix_cannot_name_a_slice(faults):
    rule = {"id": "cut", "when": "doc != ''", "fix": [{"remove": "doc[1:]"}]}
    [fault] = faults({"checks": {"c": {"schema": {"type": "string"}, "rules": [rule]}}})
    assert fault.message == "`doc[1:]` is not a place in `doc`"


def test_findings_and_spans_name_the_file_and_the_page(write):
    write("in/gym.pdf", pdf(written("The gym has twelve bikes.")))
    write("in/pool.pdf", pdf(written("Welcome."), written("The pool closes at six on Sundays.")))
    quotes = ["has twelve bikes", "closes at six", "pool closes at ten on Sundays"]
    claims = [{"claim": "It is 12.", "provenance": "observed", "quote": quote} for quote in quotes]
    report = PACK.checks["claims"]({"claims": claims}, records=groundrules.read_documents("in"))
    assert [(quote["id"], quote["page"]) for quote in report.summary["quotes"]] == [("gym.pdf", 1), ("pool.pdf", 2)]
    near, figure = report.findings
    assert near.message.endswith("(`pool.pdf`, page 2)")
    assert (near.data["nearest"]["id"], near.data["nearest"]["page"]) == ("pool.pdf", 2)
    assert figure.message == "the quote (`pool.pdf`, page 2) does not give `12`"


def test_ask_returns_prose_once_it_passes(api):
    replies = iter(["It closes at six [7].", "It closes at six [1]."])
    api.model = lambda request: next(replies)
    answer = groundrules.ask(PACK, "answer", {"records": RECORDS, "question": "When?"})
    assert answer.value == "It closes at six [1]."
    first, second = api.requests
    assert "output_config" not in first
    assert "`[7]` names no document" in str(second["messages"][-1])


def test_a_document_is_read_for_figures_once_while_it_is_bound_and_is_not_kept(monkeypatch):
    readings, read = [], Reading.__init__

    def noted(self, text):
        if "\f" in text:
            readings.append(weakref.ref(self))
        read(self, text)

    monkeypatch.setattr(Reading, "__init__", noted)
    check = groundrules.load("grounding").checks["answer"].bind(records=["Rent is 500.\fFees are 20."])
    assert not check("Rent is 500 [1]. Fees are 20 [1].").findings and not check("It is 20 [1].").findings
    del check
    gc.collect()
    assert [each() for each in readings] == [None]


@pytest.mark.parametrize(
    ("answer", "invented"),
    [
        ("> The pool never closes at all [1].", ["The pool never closes at all [1]."]),
        ("> The pool closes at six\n> on Sundays. Entry costs $4.50. [1]", []),
        ("> The pool closes at six\n> — The manager [1]", []),
        ("> **Note:** it may be busy then [1].", []),
    ],
)
def test_a_block_quotation_is_a_quotation(answer, invented):
    assert found(answer) == [("ungrounded", text) for text in invented]


def with_ids(*ids):
    return [{"id": id, "text": record["text"]} for id, record in zip(ids, RECORDS, strict=True)]


FILES = with_ids("club/pool.md", "gym.md")


@pytest.mark.parametrize(
    "form",
    [
        *("[cite: N]", "[citation:N]", "[web:N]", "[ID:N]", "[source_N]", "[SN]", "[#N]", "[Passage N]", "[来源N]"),
        *("【N†source】", "[^N^]", r"\[N\]", "［N］", "<sup>N</sup>", "(Document N, page 7)", "[Source N: Hours]"),
        *("[N, Section 3.2]", "[N, pp. 4, 7]", "[chunk 2, chunk N]", '[N](#ref "Hours of the pool")'),
    ],
)
def test_the_styles_of_a_numbered_mark(form):
    assert found(f'It "closes at six" daily{form.replace("N", "1")}.') == []
    assert ("unknown_citation", form.replace("N", "9")) in found(f"It closes daily{form.replace('N', '9')}.")


@pytest.mark.parametrize(
    "form",
    [
        *(
            "[N, Section 2]",
            "[N:12]",
            "[N#page=2]",
            "[N (page 2)]",
            "[`N`]",
            "[N, chunk 3]",
            "[N, Hours]",
            "[Hours - N]",
        ),
        *("[source](N)", "(Source: N)", "【4:0†N】", "[N | gym.md]", "\nSources: N", "[1]\n\n## Sources\n- `N`"),
    ],
)
def test_the_styles_of_a_named_mark(form):
    assert found(f'It "closes at six" {form.replace("N", "pool.md")}', FILES) == []
    assert [rule for rule, _ in found(f"It closes {form.replace('N', 'spa.md')}", FILES)] == ["unknown_citation"]


@pytest.mark.parametrize(
    ("real", "invented"),
    [
        ("3f2a9c1e-7b4d-4e21-9a55-0c1d2e3f4a5b", "550e8400-e29b-41d4-a716-446655440000"),
        ("https://example.com/pool/", "https://example.com/spa"),
        ("Hours and Fees", "Travel Guide"),
        ("pool.md#1", "spa.md#1"),
    ],
)
@pytest.mark.parametrize("form", ["[{}]", "[{}, p. 4]", "(Source: {})"])
def test_an_invented_id_of_the_shape_of_the_real_ones(form, real, invented):
    records = with_ids(real, "B-2")
    assert found(f"It closes {form.format(real)}.", records) == []
    assert found(f"It closes {form.format(invented)}.", records) == [("unknown_citation", form.format(invented))]


@pytest.mark.parametrize(
    "words",
    ["[the form](form.pdf)", "(settings.json)", "[us](mailto:us@example.com)", "[see above]", "![plan](plan.png)"],
)
def test_a_link_or_an_aside_that_cites_nothing(words):
    assert found(f"Use {words} [pool.md].", [{"id": "pool.md", "text": "Fill in form.pdf."}]) == []


@pytest.mark.parametrize("code", ["$[4, 7]$", r"\(a[7]\)", "[0, 7]", "km<sup>7</sup>", "\n\n    x = a[7]\n\n"])
def test_code_and_formulas_have_no_marks(code):
    assert PACK.checks["answer"](f"It is {code} here [1].", records=RECORDS).ok


def test_an_indented_sentence_is_no_code():
    assert found("- Hours [1]\n\n    Open = yes [9].") == [("unknown_citation", "[9]")]


@pytest.mark.parametrize("marks", ["»«", "””", "『』", "＂＂", "„“", '„"', '“"'])
def test_the_styles_of_quotation_marks(marks):
    opening, closing = marks
    assert found(f"It {opening}closes at six{closing} [1].") == []
    assert found(f"It {opening}closes at ten{closing} [1].") == [("ungrounded", "closes at ten")]


@pytest.mark.parametrize("form", ["“The “Day” is {}” [1].", '"The "Day" is {}" [1].', '> The "Day" is {} [1]'])
def test_a_quotation_with_another_inside_it(form):
    records = ['The "Day" is a weekday.']
    assert found(form.format("a weekday"), records) == []
    assert [rule for rule, _ in found(form.format("any holiday"), records)] == ["ungrounded"]


def graded(answer):
    return [(each.rule, each.severity) for each in PACK.checks["answer"](answer, records=RECORDS).findings]


@pytest.mark.parametrize(
    ("answer", "findings"),
    [
        ("It has 12 bikes [1], and costs $4.50 [2].", [("unsupported_figure", "warning")] * 2),
        ('It "has twelve bikes" [1], and "closes at six" [2].', [("citation_lacks_term", "warning")] * 2),
        ("It has 12 bikes [2], and costs $4.50 [1].", []),
        ("It has 12 bikes and costs $4.50 [1], [2].", []),
        ("According to [2], it has 12 bikes, and costs $4.50 [1].", []),
        ("It says [1]:\n\n> The pool closes at six", []),
        ("It says [2]:\n\n> The pool closes at six", [("citation_lacks_term", "error")]),
        ('It says: [2]\n\n"The pool closes at six."', [("citation_lacks_term", "error")]),
        ("It has [1]:\n- 12 bikes\n\nIt is warm.", [("unsupported_figure", "warning"), ("uncited", "warning")]),
        ("- Gym [2]:\n  - 12 bikes\n- Pool", [("uncited", "warning")]),
        ("> The pool closes at six\n> Source: [1]", []),
        ("> The pool closes at six\n>\n> — The manager [2]", [("citation_lacks_term", "error")]),
        ('> "The pool closes at six." — The manager [1]', []),
        ("- It is new\n- It has 12 bikes\n\nSource: [2]", []),
        ("| Gym | It is new. It has 12 bikes. | [2] |", []),
    ],
)
def test_what_a_mark_speaks_for(answer, findings):
    assert graded(answer) == findings


@pytest.mark.parametrize(
    ("answer", "severities"),
    [
        ('The documents do not mention "a sauna for members" or "a bar for guests".', []),
        ('You asked "when does it open?"', []),
        ('The term "off-peak family ticket" is not defined.', []),
        ('There is no specific information about "a sauna for members" [1].', ["warning"]),
        ('It does not mention a bar, but has "a sauna for members" [1].', ["error"]),
        ('It does not allow "dogs in the pool" [1].', ["error"]),
        ('[^1]: "Rules of the Swimming Pool", p. 12', []),
        ('## References\n1. "Rules of the Swimming Pool"', []),
        ('## References\n[1] "The pool never closes at all."', ["error"]),
        ('## References\n[1] Rules\n\nSee "Rules of the Swimming Pool" [1].', ["error"]),
        ("> ⚠️ **Important:** it may be busy [1].", []),
        ("> **Key takeaway**\n> It may be busy [1].", []),
        ("> Note that it never closes [1].", ["error"]),
        ("It is clear.\n> It never closes at all [1].", ["error"]),
    ],
)
def test_only_words_that_are_given_as_a_record_s_must_be_in_one(answer, severities):
    assert [severity for rule, severity in graded(answer) if rule == "ungrounded"] == severities


@pytest.mark.parametrize(
    "answer",
    [
        "Es gibt z. B. 12 Räder bzw. Geräte, seit dem 3. März 2019 [2].",
        "### 7. Hours\n**8. Pool**\n\n**Step 9:** Swim [1].",
        "It is (1) warm and (2) deep, according to Document 1 [1].",
        "It is open [1].\n\n**Sources:**\n[1] Pool rules, 2021 edition\n- Gym rules",
    ],
)
def test_abbreviations_numbering_and_lists_of_sources_give_no_warning(answer):
    assert found(answer) == []


@pytest.mark.parametrize("answer", ["", " \n"])
def test_an_empty_answer_is_called_so(answer):
    [finding] = PACK.checks["answer"](answer, records=RECORDS).findings
    assert (finding.severity, finding.message) == ("error", "the answer is empty")


def test_a_pack_replaces_only_the_lists_of_prose_that_it_gives(load):
    check = load({"extends": "grounding", "params": {"prose": {"labels": ["lähde"]}}}).checks["answer"]
    findings = check("Dr. Doe swims [Lähde 9].", records=RECORDS).findings
    assert [each.rule for each in findings] == ["unknown_citation"]
    assert "unknown_citation" not in dict(found("Dr. Doe swims [Lähde 9]."))
