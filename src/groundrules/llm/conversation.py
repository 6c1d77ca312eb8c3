"""The loop of asking, judging and repairing. It does no I/O, so one loop serves calls, coroutines and batches."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from groundrules.documents.plain import NotJson
from groundrules.documents.values import identity
from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Report
from groundrules.errors import InputError, counted, listing
from groundrules.llm.answers import Answer, AskError, Attempt, SchemaRefused, TooLarge
from groundrules.llm.calls import Call, Framing, Heard, Json, Reply
from groundrules.llm.judging import Judge, ReplyForm, prompt_of
from groundrules.llm.options import Options, completed
from groundrules.llm.providers import provider_of
from groundrules.llm.providers.base import as_json
from groundrules.llm.wire.reduction import current
from groundrules.llm.wording import feedback, restatement, words
from groundrules.pack import Pack
from groundrules.packs import extending
from groundrules.packs.repair import OutOfOrderError, Session
from groundrules.packs.repair.policy import vet_policy
from groundrules.schemas.validator import Schema

if TYPE_CHECKING:
    from groundrules.llm.decoding.narrowing import Hold

_HOLDS = ("on_repair", "always", "never")
_MESSAGES = Schema({"type": "array", "items": {"type": "object", "required": ["role"]}})
_SETTINGS = Schema({"type": "object", "properties": {"extra_body": {"type": "object"}}})


class Conversation:
    """Send `request` and pass the reply to `receive`, until `request` is `None`; then call `answer`.

    It takes the arguments of `ask`, but for `client`. `form` is that of an earlier conversation that differs only in
    its inputs, and saves reducing its schema again.
    """

    def __init__(
        self,
        pack: Pack,
        prompt: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        form: ReplyForm | None = None,
        **options: Unpack[Options],
    ) -> None:
        options = completed(options)
        self._prompt, self._policy = prompt_of(pack, prompt), options["policy"] or extending("repair", pack)
        vet_asking_policy(self._policy)
        self.provider, model = provider_of(options["model"])
        rendered = self._prompt(**inputs or {})
        system, user, examples = rendered.system, rendered.user, rendered.turns
        self.form = form or ReplyForm(self._prompt, self.provider.profile, options["output"])
        self._judge = Judge(self._prompt, inputs or {}, self.form)
        # The APIs want a user's turn, so a prompt that is all `system` goes there.
        self._system, user = (system, user) if user.strip() else ("", system)
        if not user.strip():
            raise InputError(f"the prompt `{prompt}` is empty for these inputs")
        self._turns: list[str | Heard] = [user]
        """Turns are only added, or cut from the end, since a model's thinking is bound to all that came before it."""
        self._first_given: dict[Any, int] = {}
        """For each wrong answer, how many turns came before it."""
        self._is_schema_refused = self._is_hold_refused = False
        self._session = Session(pack=self._policy)
        self.attempts: list[Attempt] = []
        self.result: Answer | AskError | None = None
        earlier = (*self.form.messages(examples), *_earlier(options["messages"]))
        settings = _settings(options["settings"] or {})
        self.call = Call(model, options["max_tokens"], self._framing(), (user,), earlier, settings)
        """The next call, or else the last."""
        self.request: Json | None = self.provider.request(self.call)
        """The next call, as the arguments of `messages.create` or `chat.completions.create`."""

    def receive(self, message: Any) -> None:
        """Take the reply to `request`: a message of the SDK, or its JSON."""
        request, held = self._pending(), self.call.framing.is_held
        try:
            reply = message if isinstance(message, Reply) else self.provider.reply(message)
        except AskError as error:
            return self.abandon(error)
        if reply.stop is not None:
            self.attempts.append(Attempt(reply.stop, request, reply.raw, None, reply.text, reply.usage, held))
            return self._set_back(_why_stopped(reply, self.call.max_tokens))
        report = self._judge(reply.text, self.call.framing.asked)
        outcome = "passed" if report.ok else "failed"
        self.attempts.append(Attempt(outcome, request, reply.raw, report, reply.text, reply.usage, held))
        if report.ok:
            self._session.healthy()
            return self._accept(report, [])
        return self._set_back(_why_failed(report, len(self.attempts)), reply)

    def lose(self, error: AskError) -> None:
        """Report that no reply came, though one may if the request is sent again."""
        self.attempts.append(Attempt(error.outcome, self._pending(), held=self.call.framing.is_held))
        self._set_back(error)

    def abandon(self, error: AskError) -> None:
        """Report that this request will get no reply. If its schema is the cause, the next gives that in words."""
        request = self._pending()
        if isinstance(error, SchemaRefused) and self.call.framing.is_constrained:
            return self.drop_schema()
        if isinstance(error, TooLarge) and self.call.framing.is_held:
            return self.drop_schema()
        self.attempts.append(Attempt(error.outcome, request, held=self.call.framing.is_held))
        return self._give_up(error)

    def drop_schema(self) -> None:
        """Go on without the schema of this call, which the provider does not take: first without the rules in it."""
        if self.call.framing.is_held:
            self._is_hold_refused = True
        else:
            self._is_schema_refused = True
        self._go_on()

    def follow(self, call: Call) -> None:
        """Make this the next call, and its turns the turns so far."""
        self.call, self._turns, self.request = call, list(call.turns), self.provider.request(call)

    def answer(self) -> Answer:
        """The answer that passed. Raises `AskError` if there is none."""
        if self.result is None:
            raise OutOfOrderError("there is no answer yet: send `request`, and pass the reply to `receive`")
        if isinstance(self.result, AskError):
            raise self.result
        return self.result

    def _go_on(self) -> None:
        self.follow(replace(self.call, framing=self._framing(), turns=tuple(self._turns)))

    def _framing(self) -> Framing:
        """For the next call. It is held to the rules when the policy says so, if the provider can enforce any."""
        framing = self._free_framing()
        is_repair = any(attempt.outcome == "failed" for attempt in self.attempts)
        is_wanted = self._policy.decisions["holding"](is_repair=is_repair).out["held"]
        if not is_wanted or self._is_hold_refused or self._is_schema_refused or not (hold := self._hold):
            return framing
        if hold.asked:
            return replace(framing, schema=hold.asked.wire, asked=hold.asked, is_held=True)
        return replace(framing, schema=None, grammar=hold.grammar, is_held=True)

    @cached_property
    def _hold(self) -> "Hold | None":
        from groundrules.llm.decoding.narrowing import Narrowing

        if (asked := self.form.asked) is None:
            return None
        return Narrowing(asked.json, self._judge.checks).hold(self.provider.profile)

    def _free_framing(self) -> Framing:
        """The system text, and the reply's schema, in words if the provider cannot enforce it."""
        if (asked := self.form.asked) is None:
            return Framing(self._system)
        if asked.wire and not self._is_schema_refused:
            return Framing(self._system, asked.wire, asked=asked)
        description = words(self._policy, "describe", reply_schema=current(asked.json))
        return Framing(f"{self._system}\n\n{description}".lstrip(), asked=asked)

    def _pending(self) -> Json:
        if self.request is None:
            raise OutOfOrderError("this conversation is over, and expects no reply")
        return self.request

    def _set_back(self, error: AskError, reply: Reply | None = None) -> None:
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
        elif step["step"] == "repair" and report and reply:
            # A loop is one step, from the first time that its answer was given.
            self._session.record(self._first_given.setdefault(given, len(self._turns)))
            self._repair(step["drift"], reply, report, error)
        elif step["step"] != "resend":
            self._give_up(error)

    def _repair(self, drift: str, reply: Reply, report: Report, error: AskError) -> None:
        plan = self._session.drift(drift)
        if plan.action == "failover":
            return self._give_up(error)
        if plan.cleared:
            del self._turns[min(plan.cleared.steps) :]
            self._turns.append(restatement(self._prompt, report, self._policy))
            self._session.reenter(goal=self._prompt.name, constraints=[], next_action="answer")
        elif plan.action == "soft":
            # The APIs refuse a blank turn.
            if reply.text.strip():
                self._turns.append(Heard(reply, self.call.framing))
            self._turns.append(feedback(self._prompt, report, policy=self._policy))
        return self._go_on()

    def _accept(self, report: Report, fixes: list[Fix]) -> None:
        self._session.finish()
        value, held = self.form.typed(report.value), self.attempts[-1].held
        self.request, self.result = None, Answer(value, report, fixes, self.attempts, self._session.events, held)

    def _give_up(self, error: AskError) -> None:
        if self._session.status == "working":
            self._session.abandon(error.outcome)
        error.attempts, error.events = self.attempts, self._session.events
        self.request, self.result = None, error


def vet_asking_policy(policy: Pack) -> None:
    prompts = ["feedback", "restate", "describe"]
    vet_policy(policy, params=["hold", "max_calls"], decisions=["holding", "setback"], prompts=prompts)
    if (hold := policy.params["hold"]) not in _HOLDS:
        raise InputError(f"the policy's `hold` is `{hold}`, and must be {listing(_HOLDS, 'or')}")


def _settings(settings: Mapping[str, Any]) -> Json:
    """A private copy. `timeout` is not sent, and may be the SDK's own `Timeout`, which a copy would make JSON."""
    if isinstance(settings, Mapping) and "timeout" in settings:
        return {**_SETTINGS.accept("settings", {**settings, "timeout": None}), "timeout": settings["timeout"]}
    return dict(_SETTINGS.accept("settings", settings))


def _earlier(messages: Sequence[Any]) -> tuple[Json, ...]:
    try:
        return tuple(_MESSAGES.accept("messages", as_json(messages))) if messages else ()
    except NotJson as error:
        raise InputError(f"`messages`: {error}") from None


def _why_stopped(reply: Reply, max_tokens: int) -> AskError:
    match stop := str(reply.stop):
        case "max_tokens":
            message = f"the reply ends early, at the limit of {max_tokens:,} tokens"
            return AskError(stop, message, "raise `max_tokens`, which thinking also uses")
        case "model_context_window_exceeded":
            message = f"the reply ends early, with `{stop}`: the model's context window is full"
            return AskError(stop, message, "give it less input")
        case "refusal":
            explanation = f": {reply.explanation}" if reply.explanation else ""
            return AskError(stop, f"the model's reply is a refusal{explanation}")
    return AskError(stop, f"the reply is not an answer: the model stopped with `{stop}`")


def _why_failed(report: Report, calls: int) -> AskError:
    first, *others = report.errors
    more = f", and {len(others):,} more" if others else ""
    return AskError("failed", f"no answer passed in {counted(calls, 'call')}: {first.message} [{first.rule}]{more}")
