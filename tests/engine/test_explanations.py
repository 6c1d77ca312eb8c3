import pytest

from groundrules import InputError

PACK = """
    params: {limit: 100}
    schemas:
      order:
        type: object
        required: [lines, country]
        properties:
          lines: {type: array, items: {type: number}}
          country: {type: string}
          coupon: {type: string}
    define:
      over(n): n > params.limit
    decisions:
      d:
        inputs: {order: order}
        outputs: {}
        rules:
          - {id: abroad, when: "order.country not in ['SE', 'NO'] and order.coupon is None", then: {}}
          - {id: large, when: over(sum(order.lines)) or order.coupon, then: {}}
          - {id: dear, when: sum(order.lines) / len(order.lines) > 9, then: {}}
"""


def test_it_names_the_tests_that_settled_each_rule(load):
    explanation = load(PACK).decisions["d"].explain(order={"lines": [60, 50], "country": "SE"})
    assert explanation.verdict == ("large", {})
    assert str(explanation).splitlines() == [
        "abroad: does not hold",
        "  order.country not in ['SE', 'NO'] is false: order.country = \"SE\"",
        "large: holds",
        "  sum(order.lines) > params.limit is true: sum(order.lines) = 110, params.limit = 100",
        "verdict: large {}",
    ]


@pytest.mark.parametrize(("lines", "last", "cause"), [([1], False, "no rule of `d` holds"), ([], None, "by zero")])
def test_an_error_is_explained_and_stays_an_error(load, lines, last, cause):
    explanation = load(PACK).decisions["d"].explain(order={"lines": lines, "country": "SE"})
    assert [(step.rule, step.holds) for step in explanation.steps] == [
        ("abroad", False),
        ("large", False),
        ("dear", last),
    ]
    with pytest.raises(InputError, match=cause):
        _ = explanation.verdict
