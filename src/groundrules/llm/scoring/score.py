"""A prompt's score on many rows, and how two scores on the same rows compare."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from groundrules.errors import InputError
from groundrules.llm.answers import Usage
from groundrules.llm.many import Asker
from groundrules.llm.scoring.grading import Graded, grade_rows
from groundrules.llm.scoring.intervals import Estimate, Share, paired_difference, ratio, share, sign_test
from groundrules.pack import Pack


def evaluate(pack: Pack, prompt: str, rows: Iterable[Mapping[str, Any]], *, asker: Asker | None = None) -> "Score":
    """Ask a prompt for each row of named inputs, and compare the answer with the row's `expected`.

    `asker` has the model, the policy and the journal. A fault that all rows would meet is raised, as an `AskError`.
    """
    with nullcontext(asker) if asker else Asker() as asker:
        return Score(grade_rows(asker, pack, prompt, rows))


class Score:
    """The figures of graded `rows`. None of them counts the rows that are `unscored`."""

    def __init__(self, rows: Iterable[Graded]) -> None:
        self.rows = sorted(rows, key=lambda row: row.index)
        self.unscored = [row for row in self.rows if row.grade == "unscored"]
        self.scored = scored = [row for row in self.rows if row.grade != "unscored"]
        self.right = self._share(lambda row: row.grade == "right")
        self.wrong = self._share(lambda row: row.grade == "wrong")
        self.unanswered = self._share(lambda row: row.grade == "unanswered")
        self.first_try = self._share(lambda row: row.first_try)
        self.held_right = self._share(lambda row: row.held and row.grade == "right")
        self.held_wrong = self._share(lambda row: row.held and row.grade == "wrong")
        broken = Counter(rule for row in scored for rule in row.broken)
        self.broken = {rule: share(count, len(scored)) for rule, count in broken.most_common()}
        self.calls = sum(row.calls for row in scored)
        self.usage = sum((row.usage for row in scored), Usage())
        self.tokens = sum(tokens := [row.tokens for row in scored])
        self.calls_per_row = ratio([row.calls for row in scored], [1] * len(scored))
        self.tokens_per_row = ratio(tokens, [1] * len(scored))
        self.tokens_per_right = ratio(tokens, [int(row.grade == "right") for row in scored])

    def _share(self, holds: Callable[[Graded], bool]) -> Share:
        return share(sum(map(holds, self.scored)), len(self.scored))

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": len(self.rows),
            "scored": len(self.scored),
            "unscored": len(self.unscored),
            **{name: figure._asdict() for name, figure in vars(self).items() if isinstance(figure, Share | Estimate)},
            "broken": {rule: figure._asdict() for rule, figure in self.broken.items()},
            "calls": self.calls,
            "tokens": self.tokens,
            "usage": vars(self.usage),
        }

    def __repr__(self) -> str:
        grades = Counter(row.grade for row in self.rows)
        return f"<Score {', '.join(f'{count} {grade}' for grade, count in sorted(grades.items()))}>"


class Comparison:
    """Two scores of the same rows. `a` and `b` are those scores on only the rows that both of them scored."""

    def __init__(self, a: Score, b: Score) -> None:
        if len(a.rows) != len(b.rows):
            raise InputError(f"the scores are not of the same rows: they have {len(a.rows):,} and {len(b.rows):,}")
        pairs = [pair for pair in zip(a.rows, b.rows, strict=True) if "unscored" not in (pair[0].grade, pair[1].grade)]
        for ours, theirs in pairs:
            if ours.expected != theirs.expected:
                raise InputError(f"the scores are not of the same rows: `expected` differs at index {ours.index}")
        self.a, self.b = Score(ours for ours, _ in pairs), Score(theirs for _, theirs in pairs)
        self.differing = [(ours, theirs) for ours, theirs in pairs if ours.grade != theirs.grade]
        self.only_a = sum(ours.grade == "right" for ours, _ in self.differing)
        self.only_b = sum(theirs.grade == "right" for _, theirs in self.differing)
        self.difference = paired_difference(self.only_b, self.only_a, len(pairs))
        """The share that `b` has right, less that of `a`."""
        self.p_value = sign_test(self.only_b, self.only_a)

    def as_json(self) -> dict[str, Any]:
        return {
            "paired": len(self.a.rows),
            "only_a": self.only_a,
            "only_b": self.only_b,
            "difference": self.difference._asdict(),
            "p_value": self.p_value,
            "differing": [{"index": a.index, "a": a.grade, "b": b.grade} for a, b in self.differing],
        }
