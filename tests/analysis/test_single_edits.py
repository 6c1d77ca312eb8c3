"""Wherever one edit of a built-in pack changes the result of an example, `diff` reports a change.

`EDITS=N` tries a seeded sample of N edits of each pack, and `EDITS=all` every one; `-s` shows the counts.
Without it, one edit is tried of each of the two packs that are quickest to compare.
"""

import os
import random
from collections import Counter

import pytest
from single_edits import Editor

from groundrules.spec.roots import built_in_names

EDITS = os.environ.get("EDITS", "1")
PACKS = built_in_names() if "EDITS" in os.environ else ["hard_cases", "repair"]


@pytest.mark.parametrize("name", PACKS)
def test_diff_misses_no_edit(name):
    editor, tally, missed = Editor(name), Counter(), []
    for edit in random.Random(0).sample(editor.edits, len(editor.edits)):
        tally[verdict := editor.verdict(edit)] += 1
        if verdict == "missed":
            missed.append(edit)
        if str(tally.total() - tally["refused"]) == EDITS:
            break
    print(f"\n{name}, {tally.total()} of {len(editor.edits)} edits: {dict(tally)}")
    assert not missed
    assert tally.total() > tally["refused"]
