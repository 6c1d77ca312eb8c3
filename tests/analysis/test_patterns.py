import re
import warnings
from random import Random

import pytest

from groundrules.analysis.patterns import without_warnings


def reading(pattern):
    try:
        return repr(re._parser.parse(pattern))
    except re.error:
        return "refused"


@pytest.mark.filterwarnings("error")
def test_python_reads_the_same_pattern_and_warns_of_nothing():
    random, warned = Random(0), 0
    for _ in range(3000):
        pattern = "[" + "".join(random.choices([*"[]]--&&~|^+a\\", r"\x41", r"\d"], k=random.randint(1, 7))) + "]"
        with warnings.catch_warnings(record=True, action="always") as caught:
            expected = reading(pattern)
        warned += bool(caught)
        assert reading(without_warnings(pattern)) == expected, pattern
    assert warned > 100
