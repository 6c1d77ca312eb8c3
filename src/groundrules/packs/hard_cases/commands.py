"""`groundrules resolver`."""

import sys
from typing import Any

import click

from groundrules.cli import options
from groundrules.cli.asking import asker_for, model_options
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Diagnostic
from groundrules.cli.output.progress import progress
from groundrules.documents.writing import replacing, serialized
from groundrules.errors import counted
from groundrules.llm.resolver.generation import generate_resolver


@click.command("resolver")
@click.argument("hierarchy", type=options.FILE)
@click.argument("records", type=options.FILE)
@click.argument("target")
@options.records_as
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The JSON file. A rerun resumes.")
@options.extension("hard_cases")
@options.params
@click.option("--sample-size", type=click.IntRange(2), help="Records a call. By default, the param `sample_size`.")
@model_options
def command(
    hierarchy: str,
    records: str,
    target: str,
    read_as: str | None,
    out: str,
    name: str,
    params: dict[str, str],
    sample_size: int | None,
    **settings: Any,
) -> None:
    """Have a model find what tells the component TARGET from its rivals, in labelled RECORDS."""
    pack = options.load_extension(name, "hard_cases", params)
    slots = pack.prompts["patterns"].inputs
    given = options.read_inputs({"hierarchy": hierarchy}, slots, records)
    given["records"] = options.read_input(records, slots["records"], read_as)
    with asker_for(out, **settings) as asker, progress("Asking", 100) as advance:
        resolver = generate_resolver(
            **given,
            target=target,
            asker=asker,
            pack=pack,
            sample_size=sample_size,
            on_progress=lambda done, total: advance(100 * done // total),
        )
    with replacing(out) as stream:
        stream.write(serialized(resolver, "json"))
    for each in resolver["meta"]["failed"]:
        tell(Diagnostic("error", f"`{each['prompt']}` ({each['call']}) is left out: {each['error']}"))
    counts = {
        "pattern": len(resolver["patterns"]),
        "term": sum(map(len, resolver["vocabulary"].values())),
        "hard case": len(resolver["hard_cases"]),
        "rival": len(resolver["differentiators"]),
    }
    contents = ", ".join(counted(count, noun) for noun, count in counts.items())
    writer_for("text").write(None, [f"wrote {out}: {contents}"])
    sys.exit(1 if resolver["meta"]["failed"] else 0)
