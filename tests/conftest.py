import gc
import json
import os
import textwrap
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from scripted_api import KEY, ScriptedApi
from scripted_chat import SERVERS

import groundrules
from groundrules.cli import main

# With every library imported, looking for garbage cycles would be a quarter of the run.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

HEAD = "format: 1\npack: sample\nversion: 1.0.0\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder: text and bytes as they are, anything else as JSON."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def pack_file(write):
    """Writes a pack from all but its first three lines, given as YAML or as a dict."""

    def pack_file(body, name="pack.yaml"):
        text = textwrap.dedent(body).lstrip("\n") if isinstance(body, str) else yaml.safe_dump(body, sort_keys=False)
        return write(name, HEAD + text)

    return pack_file


@pytest.fixture
def load(pack_file):
    return lambda body, **options: groundrules.load(pack_file(body), **options)


@pytest.fixture
def faults(load):
    """The faults of a pack that must not load."""

    def faults(body, **options):
        with pytest.raises(groundrules.PackError) as raised:
            load(body, **options)
        return raised.value.faults

    return faults


@pytest.fixture
def cli():
    """Runs the command line. The result has `rows`, for `--format json`. A traceback fails the test."""

    def cli(*arguments, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        if "json" in arguments and "--format" in arguments:
            result.rows = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return cli


@pytest.fixture
def api(monkeypatch, tmp_path):
    """A scripted server, and an environment in which a new client finds only that server and its key."""
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_", "SSL_CERT_"))]:
        monkeypatch.delenv(name)
    with ScriptedApi() as server:
        homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "APPDATA"], str(tmp_path))
        for name, value in {
            "ANTHROPIC_BASE_URL": server.url,
            "ANTHROPIC_API_KEY": KEY,
            **{f"{name.upper()}_BASE_URL": f"{server.url}/{name}/v1" for name in SERVERS},
            **{f"{name.upper()}_API_KEY": KEY for name in SERVERS},
            "no_proxy": "*",
            # Each new client would otherwise load every root certificate.
            "SSL_CERT_DIR": str(tmp_path),
            **homes,
        }.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()
