"""What `groundrules test` finds, and what it locks."""

from pathlib import Path

import yaml

import groundrules


def bands(size, sign="<"):
    rules = [{"id": f"r{n}", "says": "So.", "when": f"x {sign} {n}", "then": {"v": n}} for n in range(size)]
    examples = [{"given": {"x": size - 1.5}, "rule": f"r{size - 1}"}]
    inputs, outputs = {"x": {"type": "number"}}, {"v": {"type": "integer"}}
    return {"decisions": {"d": {"inputs": inputs, "outputs": outputs, "rules": rules, "examples": examples}}}


def test_the_snapshot_of_a_long_table_has_only_the_rule_that_held(cli, pack_file):
    cli("test", pack_file(bands(60)), "--update")
    [text] = yaml.safe_load(Path("snapshots/pack.yaml").read_text())["snapshots"].values()
    assert text == 'r59: holds\n  x < 59 is true: x = 58.5\nverdict: r59 {"v":59}'
    assert cli("test", "pack.yaml").exit_code == 0
    assert cli("test", pack_file(bands(60, "<="))).exit_code == 1


def test_a_snapshot_with_a_whole_explanation_still_holds(cli, pack_file, write):
    whole = str(groundrules.load(pack_file(bands(60))).decisions["d"].explain(x=58.5))
    write("snapshots/pack.yaml", {"format": 1, "snapshots": {"decisions.d.1": whole}})
    assert cli("test", "pack.yaml").exit_code == 0
    assert cli("test", pack_file(bands(60, "<="))).exit_code == 1


def test_nested_packs_are_found(cli, pack_file):
    def tested(*arguments):
        return [Path(row["file"]).stem for row in cli("test", *arguments, "--format", "json").rows if "ok" in row]

    pack_file(bands(2), "top/billing/rules/fees.yaml")
    pack_file(bands(2), "top/other/lone.yaml")
    assert tested("top") == ["fees", "lone"]
    pack_file(bands(2), "top/rules/own.yaml")
    assert tested("top") == ["own"]
    assert tested("top", "--recursive") == ["fees", "lone", "own"]
