"""llguidance as the judge of a grammar, and packs of one check to try it on."""

import json

from llguidance import LLMatcher, LLTokenizer
from llguidance.gbnf_to_lark import gbnf_to_lark

import groundrules

BYTES = LLTokenizer("byte")


class Decoder:
    def __init__(self, grammar):
        self.start = LLMatcher(BYTES, LLMatcher.grammar_from_lark(gbnf_to_lark(grammar)), log_level=0)
        assert not self.start.is_error(), self.start.get_error()

    def admits_text(self, text):
        matcher, tokens = self.start.deep_copy(), list(text.encode())
        return matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting()

    def admits(self, value, **spelling):
        return self.admits_text(json.dumps(value, **spelling))

    def sample(self, random):
        """The text of a model that picks each byte by chance, and leans towards ending what it has begun."""
        matcher, text = self.start.deep_copy(), bytearray()
        while not matcher.is_accepting():
            allowed = [byte for byte, bias in enumerate(matcher.compute_logit_bias()[:256]) if bias]
            printing = [byte for byte in allowed if byte not in b" \t\n"] if random.random() < 0.9 else []
            closing = [byte for byte in allowed if byte in b'",]}'] if random.random() < 0.25 else []
            text.append(random.choice(closing or printing or allowed))
            assert matcher.consume_token(text[-1]), matcher.get_error()
        return text.decode()


def pack_of(folder, schema, rules, inputs, **more):
    """A pack whose prompt `reply` is judged by these rules. A rule that is a string is only a `require`."""
    rules = [{"id": f"r{n}", **({"require": r} if isinstance(r, str) else r)} for n, r in enumerate(rules, 1)]
    check = {"schema": "reply", "inputs": inputs, "rules": rules}
    check |= {key: more.pop(key) for key in ("let", "views") if key in more}
    pack = {
        "format": 1,
        "pack": "trial",
        "version": "1.0.0",
        "schemas": {"reply": schema},
        "checks": {"reply": check},
        "prompts": {"reply": {"inputs": inputs, "reply": "reply", "user": {"text": "Reply."}}},
    }
    (path := folder / "trial.yaml").write_text(json.dumps(pack | more), encoding="utf-8")
    return groundrules.load(path)
