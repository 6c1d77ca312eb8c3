"""A pack's examples as pytest tests."""

import os
from functools import partial

import pytest

from groundrules.analysis.examples import Example, examples
from groundrules.pack import Pack, load


def each_example(*packs: Pack | str | os.PathLike[str]) -> pytest.MarkDecorator:
    """Run a test once for each example of some packs, which it takes as `example`.

    `example()` fails the test if a verdict is wrong, and returns the text for a snapshot.
    """
    cases = []
    for pack in (each if isinstance(each, Pack) else load(each) for each in packs):
        # pytest would skip a test that has no cases, and a skip looks like a pass.
        empty = pytest.param(partial(pytest.fail, f"`{pack.name}` has no examples", pytrace=False), id=pack.name)
        cases += [pytest.param(partial(_text, each), id=f"{pack.name}.{each.id}") for each in examples(pack)] or [empty]
    return pytest.mark.parametrize("example", cases)


def _text(example: Example) -> str:
    outcome = example.run()
    if outcome.failures:
        pytest.fail("\n".join(f"{example.span}: {failure}" for failure in outcome.failures), pytrace=False)
    return outcome.text
