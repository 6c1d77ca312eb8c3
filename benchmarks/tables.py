"""Large seeded tables, written out as packs."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import groundrules


@contextmanager
def written(body: dict[str, Any]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pack.yaml")
        path.write_text(json.dumps({"format": 1, "pack": "seeded", "version": "1.0.0", **body}, indent=1))
        yield path


def load(body: dict[str, Any]) -> groundrules.Pack:
    with written(body) as path:
        return groundrules.load(path)


def table(columns: dict[str, Any], conditions: list[str], **more: Any) -> dict[str, Any]:
    """A pack whose decision `table` takes a `row` with these columns, and gives its rule's number."""
    rules = [{"id": f"r{n}", "says": "So.", "when": when, "then": {"n": n}} for n, when in enumerate(conditions)]
    row = {"type": "object", "required": list(columns), "properties": columns}
    return {
        "decisions": {"table": {"inputs": {"row": row}, "outputs": {"n": {"type": "integer"}}, "rules": rules, **more}}
    }
