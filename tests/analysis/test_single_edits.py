"""Wherever one edit of a built-in pack changes the result of an example, `diff` reports a change.

`EDITS=N` tries a seeded sample of N edits of each pack, and `EDITS=all` every one; `-s` shows the counts.
Without it, one edit is tried of each of the two packs that are quickest to compare.
"""

import os
import random

import pytest
from single_edits import Editor

from groundrules.spec.roots import built_in_names

EDITS = os.environ.get("EDITS", "1")
PACKS = built_in_names() if "EDITS" in os.environ else ["hard_cases", "repair"]


@pytest.mark.parametrize("name", PACKS)
def test_diff_misses_no_edit(name, tmp_path):
    editor, results = Editor(name, tmp_path), []
    for edit in random.Random(0).sample(editor.edits, len(editor.edits)):
        if (result := editor.result(edit)) is not None:
            assert result.changes or not result.moves_an_example, edit
            results.append(result)
        if str(len(results)) == EDITS:
            break
    assert results
    reported = [result for result in results if result.changes]
    moving = [result for result in results if result.moves_an_example]
    print(
        f"\n{name}: of {len(editor.edits)} edits, {len(results)} were tried and load;",
        f"{len(reported)} are reported, {sum(result.has_input for result in reported)} with an input;",
        f"{len(moving)} change an example, {sum(result.has_input for result in moving)} with an input",
    )
