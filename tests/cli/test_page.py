"""`--format html`: first as text, then in a headless browser, if there is one."""

import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = """</script></blockquote><img src=x onerror="document.title='owned'"><b id=planted>&amp; {{ 7*7 }}"""
NOTES = """
checks:
  notes:
    schema: {type: object, required: [notes], properties: {notes: {type: array, items: {type: string}}}}
    inputs:
      mails: {schema: {type: array, items: {}}, optional: true}
      memo: {schema: {type: string}, optional: true}
    rules:
      - {id: marked, each: n in doc.notes, when: "'<' in n", message: "${n}"}
      - {id: short, each: n in doc.notes, when: len(n) < 3, severity: "${'info' if n else 'warning'}"}
    summary:
      first: first(doc.notes)
      by_note: counts(doc.notes)
"""
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
]


@pytest.fixture
def notes(cli, pack_file):
    def notes(*arguments, summary=""):
        return cli("check", pack_file(NOTES + f"      {summary}"), *arguments, "--format", "html")

    return notes


def marks(page):
    return [html.unescape(text) for text in re.findall("<mark>(.*?)</mark>", page, re.DOTALL)]


def words(page):
    return " ".join(html.unescape(re.sub("<.*?>", "", page.partition("<body>")[2])).split())


@pytest.mark.parametrize(
    ("name", "content", "marked"),
    [
        ("a.json", '{"notes": [\n"fine",\n"<é>"]}', '"<é>"'),
        ("a.yaml", "\ufeffnotes:\r\n  - fine\r\n  - <é>\r\n", "<é>"),
        ("a.jsonl", '{"notes": []}\n\n{"notes": ["<é>"]}\n', '"<é>"'),
        ("a.txt", 'Here:\n```json\n{"notes": ["<é>"]}\n```', '"<é>"'),
        ("a.json", {"role": "assistant", "content": [{"type": "text", "text": '{"notes": ["<é>"]}'}]}, '"<é>"'),
        ("a.json", json.dumps({"notes": ["fine"] * 9000 + ["<é>"] + ["fine"] * 9000}), '"<\\u00e9>"'),
        ("a.json", '{"notes": [\n"a", ?]}', "?"),
    ],
    ids=["json", "yaml", "lines", "reply", "message", "one long line", "unreadable"],
)
def test_a_finding_is_marked_in_its_artifact(notes, write, name, content, marked):
    result = notes(write(name, content))
    assert result.exit_code == 1
    assert marks(result.stdout) == [marked]
    assert result.stdout.isascii()
    assert len(result.stdout) < 20_000


@pytest.mark.parametrize("content", [b"", b"\xff\xfe{", b"\n\n"])
def test_a_file_with_no_text_to_show_still_fails(notes, write, content):
    assert "1 of 1 artifact failed" in words(notes(write("a.json", content)).stdout)


def test_validate_writes_a_page(cli, write):
    schema = write("schema.json", {"type": "array", "items": {"type": "number"}})
    result = cli("validate", schema, write("a.json", [1, "two"]), "--format", "html")
    assert (result.exit_code, marks(result.stdout)) == (1, ['"two"'])


@pytest.mark.parametrize(
    ("spans", "marked"),
    [
        ("{'record': 0, 'span': [2, 5]}", ["one"]),
        ("[{'record': 1, 'span': [0, 3]}, {'input': 'memo', 'span': [4, 8]}]", ["two", "memo"]),
        ("{'deep': [{'input': 'mails', 'record': [2, 'body'], 'span': [0, 5]}]}", ["three"]),
        ("[{'input': 'memo', 'span': [0, 5]}, {'input': 'memo', 'span': [4, 8]}]", ["the m", "memo"]),
        ("{'span': [0, 3]}", []),
        ("[{'record': 9, 'span': [0, 3]}, {'record': 0, 'span': [0, 99]}, {'record': 2, 'span': [0, 1]}]", []),
        ("[{'input': 'none', 'span': [0, 3]}, {'input': [], 'span': [0, 3]}, {'record': {}, 'span': [0, 3]}]", []),
    ],
)
def test_any_pack_can_name_spans_in_its_inputs(notes, write, spans, marked):
    mails = write("mails.json", ["🙂 one", {"id": "m2", "text": "two"}, {"body": "three"}])
    inputs = ["-i", f"memo={write('memo.txt', 'the memo')}", "-i", f"mails={mails}"]
    assert marks(notes(write("a.json", {"notes": []}), *inputs, summary=f'spans: "{spans}"').stdout) == marked


def test_a_long_source_is_cut_round_its_quotes(cli, write):
    quotes = [f"clause {n} ends" for n in range(250)]
    source = write("source.txt", (" words " * 200).join(["", *quotes, ""]))
    claims = {"claims": [{"claim": "c", "provenance": "observed", "quote": quote} for quote in quotes]}
    page = cli("check", "grounding:claims", write("a.json", claims), "-i", f"records={source}", "--format", "html")
    assert marks(page.stdout) == quotes[:200]
    assert len(page.stdout) < 200_000
    assert "Left out: 50 more claims." in words(page.stdout)


def test_many_artifacts_give_one_bounded_page_with_any_number_of_jobs(notes, write):
    rows = [{"notes": ["<" if n % 2 else "fine"], "padding": "." * 100} for n in range(8000)] + [{"notes": [""]}]
    files = write("a.jsonl", "\n".join(map(json.dumps, rows))), write("b.json", {})
    page = notes(*files).stdout
    assert page == notes(*files, "--jobs", "2").stdout
    assert len(page) < 900_000
    assert "4,001 of 8,002 artifacts failed" in words(page)
    # The late findings are there, because they are the first of their kinds.
    assert "shows 602 of 8,002 findings" in words(page)
    assert "a.jsonl:8001 ok 1 warning" in words(page)
    assert "failed a.jsonl, 7,000 other rows marked 3,100 short 3,100" in words(page)


def test_summaries_stop_when_the_page_is_full(notes, write):
    row = {"notes": ["<", *(f"{n} {'.' * 300}" for n in range(50))]}
    page = notes(write("a.jsonl", f"{json.dumps(row)}\n" * 150)).stdout
    assert 0 < page.count("Left out, to keep the page small") < 50


def test_other_formats_load_no_jinja(pack_file, write):
    command = ["-X", "importtime", "-m", "groundrules", "check", pack_file(NOTES), write("a.json", {"notes": []})]
    imports = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True).stderr
    assert "output.reports" in imports
    assert "jinja2" not in imports


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs `chromium`")
    resource = pytest.importorskip("resource")
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        pytest.skip("Chromium cannot start under `ulimit -v`")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser, write):
    """Opens a page from its file. It must ask for nothing else, and the browser must not complain."""
    tab, events = browser.new_page(), []
    for event in ("request", "console", "pageerror", "dialog"):
        tab.on(event, lambda happened: events.append(happened))

    def visit(result):
        tab.goto(Path(write("page.html", result.stdout)).resolve().as_uri())
        return tab

    yield visit
    tab.close()
    assert len(events) == 1, events


def test_filters_choose_findings(visit, notes, write):
    files = [write(f"{n}.json", {"notes": each}) for n, each in enumerate([["<long>", "", "a"], ["b"], ["fine"]])]
    tab = visit(notes(*files))

    def after_clicking(text):
        tab.locator("#filters label", has_text=text).click()
        shown = tab.locator(".finding:visible").evaluate_all("all => all.map(each => each.dataset.severity)")
        return shown, tab.locator("h2:visible").all_inner_texts()

    assert after_clicking("short") == (["warning", "info", "info"], ["0.json", "1.json"])
    assert after_clicking("warning") == (["warning"], ["0.json"])
    assert after_clicking("error") == (["warning"], ["0.json"])
    assert after_clicking("short") == (["error", "warning"], ["0.json"])
    assert tab.locator("output").inner_text() == "2 of 4 on this page"
    tab.get_by_text("Show all").click()
    tab.get_by_role("heading", name="2.json").wait_for()
    assert tab.locator(".finding:visible").count() == 4


def test_markup_in_the_data_stays_text(visit, notes, write):
    mails = write("mails.json", [{"id": MARKUP, "text": f"{MARKUP}\u202e"}])
    artifact = write("&lt;'.json", {"notes": [MARKUP]})
    tab = visit(notes(artifact, "-i", f"mails={mails}", summary="quote: \"{'record': 0, 'span': [0, 22]}\""))
    assert tab.title() == "sample:notes: failed"
    assert tab.locator("img, #planted").count() == 0
    assert tab.inner_text("h2") == artifact
    assert tab.inner_text(".excerpt mark") == json.dumps(MARKUP)
    assert tab.inner_text("blockquote") == f"{MARKUP}\\u202e"
    for place in (".message", "figcaption", ".tiles dd", "th[scope=row]"):
        assert MARKUP in tab.inner_text(place)


def test_the_policy_stops_what_is_not_the_pages_own(browser, notes, write):
    page = notes(write("a.json", {"notes": []})).stdout
    tab = browser.new_page()
    tab.set_content(page.replace("<main>", "<main><script>document.title = 'owned'</script>"))
    assert tab.title() == "sample:notes: ok"


def test_the_page_follows_light_and_dark(visit, notes, write):
    tab = visit(notes(write("a.json", {"notes": []})))
    for scheme, background in [("light", "rgb(245, 246, 248)"), ("dark", "rgb(15, 18, 23)")]:
        tab.emulate_media(color_scheme=scheme)
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == background


def test_every_artifact_is_in_the_index_and_has_its_share(visit, notes, write):
    files = [write(f"{n}.json", {"notes": ["<long>"] * (400 if n < 3 else 9)}) for n in range(30)]
    tab = visit(notes(write("clean.json", {"notes": []}), *files))
    index = [" ".join(line.split()) for line in tab.locator("nav li").all_inner_texts()]
    assert index == [*(f"failed {n}.json marked {400 if n < 3 else 9}" for n in range(30)), "ok clean.json"]
    shares = tab.locator(".artifact").evaluate_all("all => all.map(each => each.querySelectorAll('.finding').length)")
    assert shares == [19] * 3 + [9] * 27 + [0]
    assert tab.locator(".artifact[open]").count() == 1
    tab.get_by_role("link", name="29.json").click()
    assert tab.locator(".artifact:target .finding:visible").count() == 9


@pytest.mark.parametrize(("fail_on", "status", "verdict"), [("error", 0, "ok"), ("warning", 1, "failed")])
def test_the_verdict_is_the_commands(visit, notes, write, fail_on, status, verdict):
    result = notes(write("a.json", {"notes": [""]}), write("b.json", {"notes": ["b"]}), "--fail-on", fail_on)
    tab = visit(result)
    assert (result.exit_code, tab.title()) == (status, f"sample:notes: {verdict}")
    assert tab.locator(".verdict").all_inner_texts() == [verdict, verdict, "ok", verdict, "ok"]


@pytest.fixture
def claims(visit, cli, write):
    """Opens the page of some claims, each with its quote, about a text."""

    def claims(source, *pairs):
        listed = [
            {"claim": claim, "provenance": "observed", "quote": quote}
            if quote
            else {"claim": claim, "provenance": "inferred"}
            for claim, quote in pairs
        ]
        files = write("a.json", json.dumps({"claims": listed})), "-i", f"records={write('source.txt', source)}"
        return visit(cli("check", "grounding:claims", *files, "--format", "html"))

    return claims


POOL = "Welcome.\fThe pool opens at nine on weekdays and closes at six. Children swim free on Sundays."


def test_each_claim_is_whole_beside_its_passage(claims):
    long = "It opens late, " + "as all who go there know, " * 40 + "on working days."
    near, found = "The pool opens at ten on weekdays and closes at six", "Children swim free"
    tab = claims(POOL, (long, near), ("It costs 3 euros.", found), ("Some swim free.", found), ("It is busy.", None))
    pairs = tab.locator(".pair").all()
    assert [pair.locator("dd").first.inner_text() for pair in pairs] == [
        long,
        "It costs 3 euros.",
        "Some swim free.",
        "It is busy.",
    ]
    assert pairs[0].locator(".differs").all_inner_texts() == ["ten", "nine"]
    assert pairs[0].locator("figcaption").inner_text() == "Nearest passage · source.txt, page 2"
    assert [pair.locator("mark").all_inner_texts() for pair in pairs[1:]] == [["3", found], [found], []]
    claim, passage = (pairs[0].locator(part).bounding_box() for part in (".claim", ".passages"))
    assert claim["y"] == passage["y"]


def test_prose_is_shown_beside_what_it_cites(visit, cli, write):
    answer = 'Hello [1].\n\nIt has 7 lanes [1]. "Children swim free on Mondays" [1]. It "closes at six" [1].'
    saved = write(
        "a.json", {"role": "assistant", "stop_reason": "end_turn", "content": [{"type": "text", "text": answer}]}
    )
    records = write("records.json", [POOL])
    tab = visit(cli("check", "grounding:answer", saved, "-i", f"records={records}", "--format", "html"))
    misquoted, figure, quoted = tab.locator(".pair").all()
    assert misquoted.locator("dd").inner_text() == answer.partition("\n\n")[2]
    assert misquoted.locator(".differs").all_inner_texts() == ["Mondays", "Sundays"]
    assert (figure.locator("mark").inner_text(), figure.locator("blockquote").inner_text()) == (
        "7",
        POOL.replace("\f", "\n"),
    )
    assert quoted.locator("mark").all_inner_texts() == ["closes at six"] * 2


def test_a_contradiction_shows_both_items(visit, cli, write):
    items = [
        {"id": id, "kind": "presence", "npc": "ana", "window": "W1", "place": place}
        for id, place in [("first", "hall"), ("second", "attic")]
    ]
    tab = visit(cli("check", "evidence:case", write("a.json", json.dumps({"evidence": items})), "--format", "html"))
    assert list(map(json.loads, tab.locator(".finding mark").all_inner_texts())) == items[::-1]
    assert tab.inner_text(".related .label") == "the other item"
    assert tab.inner_text(".says").startswith("Rule: ")


def test_a_log_finding_shows_its_events_whole(visit, cli):
    log = EXAMPLES / "repair" / "events.jsonl"
    tab, events = visit(cli("check", "repair:log", log, "--format", "html")), log.read_text().splitlines()
    assert tab.locator(".finding[data-rule=uncertain_reset] mark").all_inner_texts() == [events[4], events[2]]


@pytest.mark.parametrize(
    ("text", "stop", "marked"),
    [('{"notes": [\n"a", ?]}', "end_turn", "?"), ('{"notes": [\n"a", "b', "max_tokens", "b")],
)
def test_a_syntax_error_shows_the_models_text(visit, notes, write, text, stop, marked):
    saved = {"role": "assistant", "stop_reason": stop, "content": [{"type": "text", "text": text}]}
    tab = visit(notes(write("a.json", saved)))
    assert (tab.inner_text(".excerpt"), tab.inner_text("mark")) == (text, marked)


WHERE_WORDS_ARE = """(element, words) => words.map(word => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
    while (walker.nextNode() && !walker.currentNode.data.includes(word));
    const start = walker.currentNode.data.indexOf(word);
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + word.length);
    const box = range.getBoundingClientRect();
    return [Math.round(box.top / 12), -box.left];
})"""


def runs_right_to_left(tab, selector, text):
    places = tab.locator(selector).first.evaluate(WHERE_WORDS_ARE, text.split())
    return places == sorted(places)


@pytest.mark.parametrize("text", ["نظام Linux مجاني", "Linux היא מערכת"])
def test_a_claim_that_runs_right_to_left_keeps_its_order(claims, text):
    tab = claims(f"A line in English, and a long one.\n{text} {text[-5:]}", (text, f"{text} {text[-5:]} א"))
    assert [each for each in (".claim dd", "blockquote", ".message") if not runs_right_to_left(tab, each, text)] == []


@pytest.mark.parametrize(("name", "form"), [("a.json", '{"notes": ["%s <"]}'), ("a.yaml", "notes:\n- %s <")])
def test_a_value_that_runs_right_to_left_keeps_its_order(visit, notes, write, name, form):
    text = "מערכת Linux חופשית, מאוד"
    tab = visit(notes(write(name, form % text)))
    places = ".excerpt", ".message", ".tiles dd", "th[scope=row]"
    assert [each for each in places if not runs_right_to_left(tab, each, text)] == []


def test_on_a_phone_a_quote_that_runs_right_to_left_wraps_on_its_own(claims):
    tab = claims("Nothing like it.", ("Return it.", "יש להחזיר את המוצר דרך Visa תוך שבועיים מיום הרכישה"))
    tab.set_viewport_size({"width": 360, "height": 640})
    assert tab.locator(".message code").evaluate("it => it.getClientRects().length") == 1
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_backticks_in_a_quote_can_be_seen(claims):
    quote = "run `make all` and then `make test` twice"
    tab = claims("Nothing like it.", ("Build it.", quote))
    assert tab.inner_text(".message code") == f"`{quote}`"
    assert tab.locator(".message").evaluate(
        "it => [...it.querySelectorAll('*')].every(each => each.getBoundingClientRect().width > 3)"
    )


def test_on_a_phone_a_quote_has_the_whole_width(claims):
    tab = claims(
        POOL, ("It opens at ten.", "The pool opens at ten on weekdays"), ("Some swim free.", "Children swim free")
    )
    tab.set_viewport_size({"width": 360, "height": 640})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    widths = tab.locator(".claim dd, blockquote").evaluate_all("all => all.map(each => each.offsetWidth)")
    assert len(widths) == 8
    assert min(widths) > 280
