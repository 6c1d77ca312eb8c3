"""`groundrules schema`."""

import click

from groundrules.cli import options
from groundrules.cli.output.terminal import printable_lines
from groundrules.documents.values import to_json
from groundrules.errors import Fault, suggest
from groundrules.schemas.bundles import DIALECT


@click.command("schema")
@click.argument("target", metavar="PACK:NAME")
def command(target: str) -> None:
    """Print one self-contained JSON Schema: a named one, a check's, or that of a prompt's reply."""
    path, name = options.split_target(target)
    pack = options.load_pack(path, {}, ("schemas", name))
    schemas = {
        **{key: prompt.schema for key, prompt in pack.prompts.items() if prompt.reply},
        **{key: check.schema.json for key, check in pack.checks.items()},
        **pack.schemas,
    }
    if name not in schemas:
        message = f"`{pack.name}` has no schema `{name}`" if name else f"name a schema: `{path}:NAME`"
        raise Fault(message, help=suggest(name, schemas))
    schema = {"$schema": DIALECT, **schemas[name]} if isinstance(schemas[name], dict) else schemas[name]
    print(printable_lines(to_json(schema, indent=2)))
