"""Running the examples of a page of the docs, in the working folder."""

import re
import shlex
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def runnable(page):
    return [block for block in BLOCK.findall(page.read_text()) if block[1] or block[0] in ("python", "console")]


def run_page(page, cli):
    """Writes a page's files and runs its Python. Yields each command, the lines shown under it, and its result."""
    namespace = {"__name__": "page"}
    for language, file, code in runnable(page):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_bytes(code.encode())
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        else:
            for session in re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = session.splitlines()
                program, *arguments = shlex.split(command)
                assert program == "groundrules"
                yield command, shown, cli(*arguments)


def missing(shown, output):
    """The parts of the shown lines that are not in the output. `…` stands for any text, and spacing is free."""
    parts = [" ".join(part.split()) for line in shown for part in line.split("…")]
    return [part for part in parts if part not in " ".join(output.split())]
