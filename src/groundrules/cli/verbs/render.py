"""`groundrules render`."""

import click

from groundrules.cli import options
from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Passage
from groundrules.cli.rows import named_inputs, place_of
from groundrules.documents.document import Document
from groundrules.errors import Fault, InputError


@click.command("render")
@click.argument("target", metavar="PACK:PROMPT")
@click.argument("file", required=False, type=options.FILE)
@options.read_as
@options.inputs
@options.params
@options.formats()
def command(
    target: str, file: str | None, read_as: str | None, inputs: dict[str, str], params: dict[str, str], format: str
) -> None:
    """Print a prompt. Its inputs come from -i, or by name from the object in FILE."""
    pack, prompt = options.load_entry(target, "prompts", params)
    shared = options.read_inputs(inputs, prompt.inputs, file, read_as=read_as)
    shape, file_format = options.inputs_shape(prompt.inputs), options.file_format(read_as, inputs)
    row = options.read_one(file, shape, file_format, replies=False) if file else Document({})
    try:
        rendered = prompt(**named_inputs(row, shared, prompt.inputs))
    except InputError as error:
        raise Fault(str(error), place_of(error, row) if error.path else None) from None
    # A lone `user` template needs no heading, and so can be saved as it is.
    text = str(rendered) if rendered.system or rendered.turns else rendered.user
    turns = [turn._asdict() for turn in rendered.turns]
    writer_for(format).write({**rendered._asdict(), "turns": turns, **options.revision(pack)}, [Passage(text)])
