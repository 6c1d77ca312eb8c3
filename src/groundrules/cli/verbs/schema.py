"""`groundrules schema`."""

import click

from groundrules.cli import options
from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Passage
from groundrules.cli.output.json import json_text
from groundrules.errors import Fault, suggest
from groundrules.schemas.bundles import DIALECT


@click.command("schema")
@click.argument("target", metavar="PACK:NAME")
def command(target: str) -> None:
    """Print one self-contained JSON Schema: a named one, a check's, or that of a prompt's reply."""
    path, name = options.split_target(target)
    pack = options.load_pack(path, {}, will_render=False)
    schemas = {
        **{key: prompt.schema for key, prompt in pack.prompts.items() if prompt.reply},
        **{key: check.schema.json for key, check in pack.checks.items()},
        **pack.schemas,
    }
    if name not in schemas:
        message = f"`{pack.name}` has no schema `{name}`" if name else f"name a schema: `{path}:NAME`"
        raise Fault(message, help=suggest(name, schemas))
    schema = {"$schema": DIALECT, **schemas[name]} if isinstance(schemas[name], dict) else schemas[name]
    writer_for("text").write(None, [Passage(json_text(schema, indent=2))])
