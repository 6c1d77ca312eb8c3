"""The pack format. `make schema` writes `schemas/pack.schema.json` from it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, StringConstraints

SEVERITIES = ("error", "warning", "info")


def _expression(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError("YAML read this expression as a list or a mapping; put it in quotes")
    if value is None:
        raise ValueError("this expression is empty")
    return value if isinstance(value, str) else repr(value)


def _schema(value: Any) -> Any:
    if not isinstance(value, str | dict | bool):
        raise ValueError("expected a name or a JSON Schema")
    return value


def _term(value: Any) -> Any:
    if not isinstance(value.get("says") if isinstance(value, dict) else value, str):
        raise ValueError("a term is a sentence, or a mapping whose `says` is one")
    return value


def _slot(value: Any) -> Any:
    return value if isinstance(value, dict) and "schema" in value else {"schema": value}


def _template(value: Any) -> Any:
    if not isinstance(value, str) and not (
        isinstance(value, dict) and list(value) == ["text"] and isinstance(value["text"], str)
    ):
        raise ValueError("a template is the name of a file under `templates/`, or a mapping with `text`")
    return value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Id = Annotated[str, StringConstraints(pattern=r"^[\w][\w.-]*$")]
Version = Annotated[str, StringConstraints(pattern=r"^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$")]
Expression = Annotated[str, PlainValidator(_expression, json_schema_input_type=str | bool | float)]
Schema = Annotated[Any, PlainValidator(_schema, json_schema_input_type=str | dict[str, Any] | bool)]
Term = Annotated[Any, PlainValidator(_term, json_schema_input_type=str | dict[str, Any])]
Template = Annotated[Any, PlainValidator(_template, json_schema_input_type=str | dict[Literal["text"], str])]
Names = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True, serialize_by_alias=True)


class Slot(Model):
    """An input or output that says more than its schema."""

    schema_: Schema = Field(alias="schema", description="A schema's or vocabulary's name, or a JSON Schema.")
    optional: bool = Field(False, description="It may be left out, and then reads as `None`.")


Slots = dict[Name, Annotated[Slot, BeforeValidator(_slot, json_schema_input_type=Slot | str | dict[str, Any])]]


class Listed(Model):
    """What an extending pack needs to change one entry of an inherited list."""

    id: Id = Field(description="Unique in its list. An extending pack changes the entry by this id.")
    says: str | None = Field(None, description="The rule as a sentence. May hold `${…}` of params and terms.")
    before: Id | None = Field(None, description="Place this entry before the inherited one with that id.")
    drop: bool = Field(False, description="Remove the inherited entry with this id.")


class DecisionRule(Listed):
    """One row of a decision."""

    let: dict[Name, Expression] = Field({}, description="Names for values that this rule uses, in order.")
    when: Expression | None = Field(None, description="The condition. Without one, the rule always holds.")
    then: dict[str, Any] = Field(description="A value for each output. Text may hold `${…}`.")


class Otherwise(Model):
    """The verdict when no rule holds."""

    id: Id = Field("otherwise", description="The name that the verdict gives as its rule.")
    says: str | None = Field(None, description="The rule as a sentence.")
    then: dict[str, Any] = Field(description="A value for each output. Text may hold `${…}`.")


class Invariant(Listed):
    """Something that `lint` proves of every verdict."""

    when: Expression | None = Field(None, description="The inputs that it speaks of. Without it, all.")
    always: Expression = Field(description="What must hold. It sees the inputs, `out` and `rule`.")


class DecisionExample(Model):
    """Inputs and the verdict that they must get."""

    name: str | None = Field(None, description="What `test` calls this example.")
    given: dict[str, Any] = Field(description="The inputs, by name.")
    rule: Names | None = Field(None, description="The rule that must hit; a list under `hit: all`.")
    then: dict[str, Any] | list[dict[str, Any]] | None = Field(
        None, description="Outputs that the verdict must have; a list under `hit: all`."
    )


class DecisionSpec(Model):
    """Ordered rules that map typed inputs to a verdict."""

    about: str | None = Field(None, description="One line on what is decided.")
    inputs: Slots = Field(description="Each input's schema.")
    outputs: Slots = Field(description="Each output's vocabulary or schema.")
    hit: Literal["first", "unique", "all"] = Field(
        "first", description="Which rules count: the first that holds, the only one, or all of them."
    )
    symmetric: Annotated[list[str], Field(min_length=2, max_length=2)] | None = Field(
        None, description="Two inputs. Each rule is tried with them both ways round."
    )
    let: dict[Name, Expression] = Field({}, description="Names for values, each computed when a rule first reads it.")
    rules: list[DecisionRule] = Field(description="The rules, in order.")
    otherwise: Otherwise | None = Field(None, description="The verdict when no rule holds.")
    invariants: list[Invariant] = Field([], description="What `lint` proves of every verdict.")
    examples: list[DecisionExample] = Field([], description="What `test` runs.")


class FixStep(Model):
    """One change to the artifact: `set` with `to`, or `remove`."""

    set: Expression | None = Field(None, description="The place in `doc` to set.")
    to: Any = Field(None, description="The new value. Text may hold `${…}`.")
    remove: Expression | None = Field(None, description="The place in `doc` to remove.")


class CheckRule(Listed):
    """Reports each item where `when` holds and `require` does not."""

    each: Expression | None = Field(None, description="What to go through, such as `c in doc.claims`.")
    let: dict[Name, Expression] = Field({}, description="Names for values computed for each item, in order.")
    when: Expression | None = Field(None, description="The items that the rule is about.")
    require: Expression | None = Field(None, description="What must hold. Without it, every match is reported.")
    at: Expression | None = Field(None, description="The place in `doc` to report. By default, the item.")
    related: dict[str, Expression] = Field({}, description="Other places in `doc` to show, each under its label.")
    severity: str = Field("error", description="`error`, `warning` or `info`. May be a `${…}`.")
    message: str | None = Field(None, description="What a finding says. May hold `${…}`. By default, `says`.")
    data: dict[str, Any] = Field({}, description="Values for programs to read. Text may hold `${…}`.")
    fix: list[FixStep] = Field([], description="The changes that repair a finding.")


class View(Model):
    """A named list of objects, one for each item. An object keeps its item's place in `doc`."""

    each: Expression = Field(description="What to go through, such as `c in doc.claims`.")
    when: Expression | None = Field(None, description="The items to keep. It may use the fields.")
    fields: dict[Name, Expression] = Field(description="Each field's value. It sees the fields before it.")


class Conditional(Model):
    """A summary entry that is there only sometimes."""

    when: Expression | None = Field(None, description="The entry is left out unless this holds.")
    value: Expression = Field(description="The entry's value.")


def _conditional(value: Any) -> Any:
    return value if isinstance(value, dict) and "when" in value else {"value": value}


Summary = Annotated[Conditional, BeforeValidator(_conditional, json_schema_input_type=Conditional | str | float)]


class CheckExample(Model):
    """An artifact and what the check must find in it."""

    name: str | None = Field(None, description="What `test` calls this example.")
    doc: Any = Field(description="The artifact.")
    given: dict[str, Any] = Field({}, description="The other inputs, by name.")
    finds: list[str] = Field([], description="Every rule that must report. Repeat an id to pin its count.")
    summary: dict[str, Any] = Field({}, description="Values that the summary must have.")
    fixed: Any = Field(None, description="What the repaired copy must be.")


class CheckSpec(Model):
    """A schema and rules that judge an artifact."""

    about: str | None = Field(None, description="One line on what is checked.")
    schema_: Schema = Field(alias="schema", description="The artifact's schema. Rules know it as `doc`.")
    by_row: bool = Field(False, description="For a list: rules also run when some rows break the schema, on the rest.")
    inputs: Slots = Field({}, description="The schema of each further input.")
    let: dict[Name, Expression] = Field({}, description="Names for values computed once.")
    views: dict[Name, View] = Field({}, description="Named lists, with one line for each field.")
    rules: list[CheckRule] = Field([], description="The rules, in order.")
    summary: dict[str, Summary] = Field({}, description="Values to report about the whole artifact.")
    examples: list[CheckExample] = Field([], description="What `test` runs.")


class PromptExample(Model):
    """Inputs that a prompt must render."""

    name: str | None = Field(None, description="What `test` calls this example.")
    given: dict[str, Any] = Field({}, description="The inputs, by name.")


class Exchange(Model):
    """Inputs and a good reply to them, for a model to learn from. `test` judges the reply."""

    given: dict[str, Any] = Field({}, description="The inputs, by name.")
    reply: Any = Field(description="The reply. It must pass the prompt's checks.")


class PromptSpec(Model):
    """Templates that see the pack's rules, and the checks that judge the answer."""

    about: str | None = Field(None, description="One line on what is asked.")
    inputs: Slots = Field({}, description="Each input's schema.")
    let: dict[Name, Expression] = Field({}, description="Names for values that the templates see, in order.")
    system: Template | None = Field(None, description="A file under `templates/`, or `text`.")
    user: Template | None = Field(None, description="A file under `templates/`, or `text`.")
    reply: Names = Field([], description="The check, or checks, that judge the answer.")
    turns: list[Exchange] = Field([], description="Example turns, which are sent between `system` and `user`.")
    sample: Exchange | None = Field(None, description="An example for the templates to show. They see it as `sample`.")
    expected: Schema = Field(None, description="For `eval`: the schema of a row's `expected`.")
    right: Expression | None = Field(
        None, description="For `eval`: whether an answer is right. It sees `doc`, `expected` and the inputs."
    )
    examples: list[PromptExample] = Field([], description="What `test` renders.")


class PackSpec(Model):
    """A groundrules pack: rules that are written once, for the prompt and for the verdict."""

    format: Literal[1] = Field(description="The version of the pack format.")
    pack: Id = Field(description="The pack's name.")
    version: Version = Field(description="The semantic version of its content, such as 1.0.0.")
    about: str | None = Field(None, description="One line on what the pack is for.")
    extends: Names | None = Field(None, description="Built-in packs, or paths inside the pack's root, in order.")
    params: dict[Name, Any] = Field(
        {}, description="Values that can be set at load. `{file: NAME.yaml}` reads one from a file."
    )
    terms: dict[Name, dict[str, Term]] = Field({}, description="Ordered vocabularies, a sentence a term.")
    schemas: dict[Id, Schema] = Field({}, description="Files under `schemas/`, or inline JSON Schemas.")
    define: dict[str, Expression] = Field({}, description="Named expressions, such as `small(c)`.")
    decisions: dict[Id, DecisionSpec] = Field({}, description="Tables of rules that give a verdict.")
    checks: dict[Id, CheckSpec] = Field({}, description="Rules that judge an artifact.")
    prompts: dict[Id, PromptSpec] = Field({}, description="What to ask a model.")


def define_name(head: str) -> str:
    """`small`, of `small(claim)`."""
    return head.partition("(")[0].strip()


def editor_schema() -> dict[str, Any]:
    """The format as a JSON Schema. A pack that extends another may give any part of an entry."""
    schema = PackSpec.model_json_schema()
    for name in ("DecisionSpec", "CheckSpec", "View"):
        del schema["$defs"][name]["required"]
    for name in ("DecisionRule", "Invariant"):
        schema["$defs"][name]["required"] = ["id"]
    for name in ("DecisionRule", "CheckRule"):
        schema["$defs"][name]["properties"]["id"]["pattern"] = r"^[\w<][\w.<>-]*$"
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
