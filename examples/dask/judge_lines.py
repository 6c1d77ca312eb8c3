"""Run a pack's checks and decisions over JSON Lines on a Dask cluster.

python examples/dask/judge_lines.py [SCHEDULER_ADDRESS]
"""

import sys
from collections import Counter
from pathlib import Path

import dask
import dask.bag
import jiter
from dask.distributed import Client, LocalCluster

import groundrules


def checked(check, doc):
    report = check(doc)
    return {"ok": report.ok, "findings": [each.as_json() for each in report.findings], "summary": report.summary}


def decided(decision, inputs):
    if not isinstance(inputs, dict):
        return {"error": "expected an object of named inputs"}
    return decision(**inputs)._asdict()


def judged(line, judge, entry):
    """A bad line is a result of its own, so that it neither stops the job nor passes."""
    try:
        return judge(entry, jiter.from_json(line.encode(), allow_inf_nan=False, catch_duplicate_keys=True))
    except (ValueError, groundrules.InputError) as error:
        return {"error": str(error)}


def judge_lines(files, judge, entry, blocksize="16MiB"):
    """A bag with a result for each line that is not blank, in order."""
    lines = dask.bag.read_text(files, blocksize=blocksize, encoding="utf-8-sig").filter(str.strip)
    # Unpickling an entry builds its pack. As a task of its own it reaches each worker once, not once a block.
    return lines.map(judged, judge, dask.delayed(entry, traverse=False))


def main(client):
    here = Path(__file__).resolve().parent
    pack = groundrules.load("evidence")
    reports = judge_lines(str(here / "cases.jsonl"), checked, pack.checks["case"].bind())
    verdicts = judge_lines(str(here / "pairs.jsonl"), decided, pack.decisions["compare"])
    reports, verdicts = client.gather(client.compute([reports, verdicts]))
    print("accused:", [report.get("summary", {}).get("accused") for report in reports])
    print("rules:", dict(Counter(verdict.get("rule", "error") for verdict in verdicts)))


if __name__ == "__main__":
    if sys.argv[1:]:
        with Client(sys.argv[1]) as client:
            main(client)
    else:
        with LocalCluster(host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
            main(client)
