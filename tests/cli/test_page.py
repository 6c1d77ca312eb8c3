"""`--format html`: first as text, then in a headless browser, if there is one."""

import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "grounding"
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
    assert len(result.stdout) < 15_000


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
        ("[{'input': 'memo', 'span': [0, 5]}, {'input': 'memo', 'span': [4, 8]}]", ["the ", "m", "emo"]),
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
    quotes = [f"clause {n} ends" for n in range(150)]
    source = write("source.txt", (" words " * 1000).join(["", *quotes, ""]))
    claims = {"claims": [{"claim": "c", "provenance": "observed", "quote": quote} for quote in quotes]}
    page = cli("check", "grounding:claims", write("a.json", claims), "-i", f"records={source}", "--format", "html")
    assert marks(page.stdout) == quotes[:100]
    assert len(page.stdout) < 100_000
    for left_out in ("6,760 characters left out", "Left out: 50 more quotes.", "Left out: 100 more rows."):
        assert left_out in words(page.stdout)


def test_many_artifacts_give_one_bounded_page_with_any_number_of_jobs(notes, write):
    rows = [{"notes": ["<" if n % 2 else "fine"], "padding": "." * 100} for n in range(8000)] + [{"notes": [""]}]
    files = write("a.jsonl", "\n".join(map(json.dumps, rows))), write("b.json", {})
    page = notes(*files).stdout
    assert page == notes(*files, "--jobs", "2").stdout
    assert len(page) < 400_000
    assert "4,001 of 8,002 artifacts failed" in words(page)
    # The late findings are there, because they are the first of their kinds.
    assert "shows 202 of 8,002 findings, at most 100 of each rule and severity, and 152 of 8,002" in words(page)
    assert "a.jsonl:8001 1 warning" in words(page)


def test_summaries_stop_when_the_page_is_full(notes, write):
    row = {"notes": ["<", *(f"{n} {'.' * 300}" for n in range(50))]}
    page = notes(write("a.jsonl", f"{json.dumps(row)}\n" * 100)).stdout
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
    tab.get_by_text("2.json").wait_for()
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
    for place in (".message", "figcaption", "dd", "th[scope=row]"):
        assert MARKUP in tab.inner_text(place)


def test_the_policy_stops_what_is_not_the_pages_own(browser, notes, write):
    page = notes(write("a.json", {"notes": []})).stdout
    tab = browser.new_page()
    tab.set_content(page.replace("<main>", "<main><script>document.title = 'owned'</script>"))
    assert tab.title() == "sample:notes: ok"


def test_a_quote_leads_to_its_source_in_light_and_dark(visit, cli):
    records = f"records={EXAMPLES / 'lease.md'}"
    tab = visit(cli("check", "grounding:claims", EXAMPLES / "reply.json", "-i", records, "--format", "html"))
    tab.get_by_role("link", name="2").first.click()
    assert tab.inner_text(":target + mark") == "either party may end it with two\nmonths' written notice"
    for scheme, background in [("light", "rgb(245, 246, 248)"), ("dark", "rgb(15, 18, 23)")]:
        tab.emulate_media(color_scheme=scheme)
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == background
    tab.set_viewport_size({"width": 360, "height": 640})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
