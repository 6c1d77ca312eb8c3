"""A 500-page PDF: reading it, and checking claims against it, beside PDFium's bare extraction of its text."""

import random
import sys
import tempfile
from pathlib import Path

import pypdfium2
from timing import race, report

import groundrules

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from document_files import pdf, written

PAGES, LINES, CLAIMS = 500, 50, 20


def pages(rng: random.Random) -> list[list[str]]:
    words = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 10))) for _ in range(5000)]

    def line() -> str:
        return " ".join(rng.choices(words, k=12)) + rng.choice(["", "", ",", ".", f" ${rng.randrange(99_999):,}.50"])

    return [[line() for _ in range(LINES)] for _ in range(PAGES)]


def extract(path: Path) -> list[str]:
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def main(path: Path) -> None:
    rng = random.Random(1)
    # The dotted lines of a table of contents are no quotes.
    lines = [line for page in extract(path) for line in page.splitlines() if len(line) > 60 and ". . ." not in line]
    quotes = [" ".join(line.split()[1:-1]) for line in rng.sample(lines, min(CLAIMS, len(lines)))]
    # In every fifth quote, the first word comes last.
    altered = [" ".join(quote.split(" ", 1)[::-1]) if n % 5 == 0 else quote for n, quote in enumerate(quotes)]
    check = groundrules.load("grounding").checks["claims"]

    def checked(quotes: list[str]) -> object:
        reply = {"claims": [{"claim": quote, "provenance": "observed", "quote": quote} for quote in quotes]}
        return check(reply, records=groundrules.read_documents(path))

    contenders = {
        "pypdfium2, text alone": lambda: extract(path),
        "read_documents": lambda: groundrules.read_documents(path),
        f"read_documents, and a check of {CLAIMS} claims": lambda: checked(quotes),
        "the same, a fifth of them near misses": lambda: checked(altered),
    }
    report(f"A PDF of {len(extract(path))} pages", race(contenders, rounds=5))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        main(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            made = Path(folder, "long.pdf")
            made.write_bytes(pdf(*(written(*page) for page in pages(random.Random(0)))))
            main(made)
