"""`groundrules new`."""

import re
from pathlib import Path

import click

from groundrules.analysis.examples import examples
from groundrules.analysis.snapshots import Snapshots
from groundrules.cli.output import writer_for
from groundrules.documents.built_in import BUILT_IN_ROOT
from groundrules.errors import Fault
from groundrules.pack import load

_STARTER = Path(__file__).with_name("starter")


@click.command("new")
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Start a project: a small pack that passes `lint` and `test`."""
    if not re.fullmatch(r"\w[\w.-]*", name := folder.resolve().name):
        raise Fault(f"`{name}` cannot name a pack", help="use letters, digits, `_`, `-` and `.`")
    pack = folder / "rules" / f"{name}.yaml"
    sources = {folder / path.relative_to(_STARTER): path for path in _STARTER.glob("*/*")}
    sources[pack] = sources.pop(folder / "rules" / "starter.yaml")
    sources[folder / "schemas" / "pack.schema.json"] = BUILT_IN_ROOT / "schemas" / "pack.schema.json"
    if taken := [path for path in (*sources, Snapshots(pack).path) if path.exists()]:
        raise Fault(f"`{taken[0]}` already exists, so nothing was written")
    for target, source in sources.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(source.read_text("utf-8").replace("pack: starter", f'pack: "{name}"'), "utf-8")
    Snapshots(pack).write({example.id: example.run().text for example in examples(load(pack))})
    advice = [f"wrote {pack}; edit it, then run:", f"  groundrules lint {pack}", f"  groundrules test {pack}"]
    writer_for("text").write(None, advice)
