"""The loop of asking, judging and repairing. It does no I/O, so one loop serves calls, coroutines and batches."""

from collections.abc import Mapping
from typing import Any

from groundrules.documents.values import identity
from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Report
from groundrules.errors import InputError, counted, suggest
from groundrules.llm.answers import Answer, AskError, Attempt, text_of
from groundrules.llm.judging import Judge, ReplyForm
from groundrules.llm.messages import as_reply, why_stopped
from groundrules.llm.transcript import Transcript, framing
from groundrules.llm.wording import feedback, restatement
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.repair import OutOfOrderError, Session

MODEL = "claude-sonnet-5-6"
MAX_TOKENS = 16_000


class Conversation:
    """Send `request` and pass the reply to `receive`, until `request` is `None`; then call `answer`.

    `policy` is the `repair` pack with other params, or a pack that extends it. `form` is that of an earlier
    conversation on the same prompt, and saves reducing its schema again.
    """

    def __init__(
        self,
        pack: Pack,
        prompt: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        model: str = MODEL,
        max_tokens: int = MAX_TOKENS,
        policy: Pack | None = None,
        form: ReplyForm | None = None,
    ) -> None:
        if prompt not in pack.prompts:
            raise InputError(
                f"`{pack.name}` has no prompt `{prompt}`; {suggest(prompt, pack.prompts) or 'it has none'}"
            )
        self._prompt, self._policy = pack.prompts[prompt], policy or built_in("repair")
        if "setback" not in self._policy.decisions:
            raise InputError(f"`{self._policy.name}` is no policy for asking; a policy extends `repair`")
        system, user, schema = self._prompt(**inputs or {})
        self.form = form or (None if schema is None else ReplyForm(schema))
        self._judge = Judge(self._prompt, inputs or {}, self.form)
        # The API wants a user's turn, so a prompt that is all `system` goes there.
        system, user = (system, user) if user.strip() else ("", system)
        if not user.strip():
            raise InputError(f"the prompt `{prompt}` is empty for these inputs")
        settings = {"model": model, "max_tokens": max_tokens, **framing(system, self.form, self._policy)}
        self._transcript = Transcript(settings)
        self._transcript.say(user)
        self._first_given: dict[Any, int] = {}
        """For each wrong answer, how many turns came before it."""
        self._session = Session(pack=self._policy)
        self.attempts: list[Attempt] = []
        self.result: Answer | AskError | None = None
        self.request: dict[str, Any] | None = self._transcript.request()
        """The arguments of `messages.create` for the next call."""

    def receive(self, message: Any) -> None:
        """Take the reply to `request`: a `Message` of the SDK, or its JSON."""
        request = self._pending()
        try:
            reply = as_reply(message)
        except AskError as error:
            return self.abandon(error)
        if reply["stop_reason"] != "end_turn":
            self.attempts.append(Attempt(reply["stop_reason"], request, reply))
            return self._set_back(why_stopped(reply, request))
        report = self._judge(text_of(reply))
        self.attempts.append(Attempt("passed" if report.ok else "failed", request, reply, report))
        if report.ok:
            self._session.healthy()
            return self._accept(report, [])
        return self._set_back(_why_failed(report, len(self.attempts)))

    def lose(self, error: AskError) -> None:
        """Report that no reply came, though one may if the request is sent again."""
        self.attempts.append(Attempt(error.outcome, self._pending()))
        self._set_back(error)

    def abandon(self, error: AskError) -> None:
        """Report that no reply came, and that none will."""
        self.attempts.append(Attempt(error.outcome, self._pending()))
        self._give_up(error)

    def answer(self) -> Answer:
        """The answer that passed. Raises `AskError` if there is none."""
        if self.result is None:
            raise OutOfOrderError("there is no answer yet: send `request`, and pass the reply to `receive`")
        if isinstance(self.result, AskError):
            raise self.result
        return self.result

    def _pending(self) -> dict[str, Any]:
        if self.request is None:
            raise OutOfOrderError("this conversation is over, and expects no reply")
        return self.request

    def _set_back(self, error: AskError) -> None:
        """Do what the policy says about the last attempt. `error` is the result if that is to stop."""
        attempt = self.attempts[-1]
        report = attempt.report
        repair = report.repair if report and report.repair and report.repair.report.ok else None
        given = identity(report.value) if report and report.value is not None else attempt.text.strip()
        step = self._policy.decisions["setback"](
            attempt={
                "outcome": attempt.outcome,
                "broken": list(dict.fromkeys(finding.rule for finding in report.errors)) if report else [],
                "fixable": repair is not None,
                "repeated": report is not None and given in self._first_given,
                "earlier_failures": sum(earlier.outcome == "failed" for earlier in self.attempts[:-1]),
            }
        ).out
        if step["step"] == "take_fixed" and repair:
            self._accept(repair.report, repair.fixes)
        elif len(self.attempts) >= self._policy.params["max_calls"]:
            self._give_up(error)
        elif step["step"] == "repair" and report and attempt.reply:
            # A loop is one step, from the first time that its answer was given.
            self._session.record(self._first_given.setdefault(given, len(self._transcript)))
            self._repair(step["drift"], attempt.reply, report, error)
        elif step["step"] != "resend":
            self._give_up(error)

    def _repair(self, drift: str, reply: dict[str, Any], report: Report, error: AskError) -> None:
        plan = self._session.drift(drift)
        if plan.action == "failover":
            return self._give_up(error)
        if plan.cleared:
            self._transcript.cut(keeping=min(plan.cleared.steps))
            self._transcript.say(restatement(self._prompt, report, self._policy))
            self._session.reenter(goal=self._prompt.name, constraints=[], next_action="answer")
        elif plan.action == "soft":
            self._transcript.hear(reply)
            self._transcript.say(feedback(self._prompt, report, policy=self._policy))
        self.request = self._transcript.request()
        return None

    def _accept(self, report: Report, fixes: list[Fix]) -> None:
        self._session.finish()
        self.request, self.result = None, Answer(report.value, report, fixes, self.attempts, self._session.events)

    def _give_up(self, error: AskError) -> None:
        if self._session.status == "working":
            self._session.abandon(error.outcome)
        error.attempts, error.events = self.attempts, self._session.events
        self.request, self.result = None, error


def _why_failed(report: Report, calls: int) -> AskError:
    first, *others = report.errors
    more = f", and {len(others):,} more" if others else ""
    return AskError("failed", f"no answer passed in {counted(calls, 'call')}: {first.message} [{first.rule}]{more}")
