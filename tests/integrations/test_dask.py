"""The example in examples/dask, on worker processes."""

import json
import runpy
from pathlib import Path

import pytest

import groundrules

distributed = pytest.importorskip("distributed")

EXAMPLE = Path(__file__).parents[2] / "examples" / "dask"
example = runpy.run_path(str(EXAMPLE / "judge_lines.py"))


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 2}
    with distributed.LocalCluster(processes=True, **options) as cluster, distributed.Client(cluster) as client:
        yield client


def without_lines(finding):
    return finding | {"line": None, "related": [each | {"line": None} for each in finding.get("related", ())]}


def verdict_of(row):
    """What the example and the command line both say of a line."""
    if "error" in row or any(finding["rule"] == "syntax" for finding in row.get("findings", ())):
        return "error"
    findings = [without_lines(finding) for finding in row.get("findings", ())]
    return [findings, *map(row.get, ["ok", "summary", "rule", "out"])]


@pytest.mark.parametrize(
    ("verb", "name", "file", "judge"),
    [("check", "case", "cases.jsonl", "checked"), ("decide", "compare", "pairs.jsonl", "decided")],
)
def test_a_cluster_gives_what_one_process_does(client, cli, write, tmp_path, verb, name, file, judge):
    samples = (EXAMPLE / file).read_text().splitlines()
    lines = [line.replace("theo", f"théo {n}") for n in range(200) for line in samples]
    lines[50:50] = ["", "{", "[]", '{"a": 1, "a": 2}', '{"evidence": [{}]}']
    write(file, "\ufeff" + "\r\n".join(lines))
    pack = groundrules.load("evidence")
    entry = pack.checks[name].bind() if verb == "check" else pack.decisions[name]

    def count_builds(dask_worker):
        def build(*arguments, original=groundrules.Pack.__init__):
            builds.append(1)
            original(*arguments)

        builds = dask_worker.builds = []
        groundrules.Pack.__init__ = build

    client.run(count_builds)
    bag = example["judge_lines"](str(tmp_path / file), example[judge], entry, blocksize=8000)
    there = json.loads(json.dumps(bag.compute()))

    here = cli(verb, f"evidence:{name}", file, "--format", "json").rows
    assert len(there) == 604
    assert list(map(verdict_of, there)) == list(map(verdict_of, here))
    assert bag.npartitions > 10
    assert max(client.run(lambda dask_worker: len(dask_worker.builds)).values()) == 1


def test_the_example_prints_its_results(client, capsys):
    example["main"](client)
    assert capsys.readouterr().out.splitlines() == [
        "accused: ['theo', 'ines', 'theo']",
        "rules: {'stay_vs_device_presence': 1, 'stay_vs_movement': 1, 'presence_vs_movement': 1}",
    ]
