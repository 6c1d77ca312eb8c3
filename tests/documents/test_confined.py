from pathlib import Path

import pytest


def including(name):
    return {"prompts": {"p": {"user": {"text": f"{{% include '{name}' %}}"}}}}


@pytest.fixture(autouse=True)
def project(write):
    write("private.json", {"title": "marker"})
    write("templates/nested/climbs.j2", "{% include '../private.json' %}")
    write("schemas/nested/climbs.json", {"$ref": "../../private.json"})
    write("templates-old/t.j2", "marker")
    for folder in ("templates", "schemas"):
        Path(folder, "link.json").symlink_to("../private.json")
        Path(folder, "up").symlink_to("..")


@pytest.mark.parametrize(
    ("body", "folder"),
    [
        (including("../private.json"), "templates"),
        (including("../missing.json"), "templates"),
        (including("../templates-old/t.j2"), "templates"),
        (including("link.json"), "templates"),
        (including("up/private.json"), "templates"),
        (including("nested/climbs.j2"), "templates"),
        (including("evidence:../../pyproject.toml"), "templates"),
        ({"prompts": {"p": {"user": "../private.json"}}}, "templates"),
        ({"schemas": {"s": "../private.json"}}, "schemas"),
        ({"schemas": {"s": "link.json"}}, "schemas"),
        ({"schemas": {"s": "nested/climbs.json"}}, "schemas"),
        ({"schemas": {"s": {"$ref": "up/private.json"}}}, "schemas"),
        ({"schemas": {"s": {"$ref": "%2E%2E/private.json"}}}, "schemas"),
    ],
)
def test_each_kind_of_file_comes_from_its_own_folder(faults, body, folder):
    [fault] = faults(body)
    assert fault.message.endswith(f"is outside the pack's `{folder}/`")


def test_the_folder_itself_cannot_be_a_link_to_the_root(faults):
    Path("templates").rename("elsewhere")
    Path("templates").symlink_to(".")
    assert "outside the pack's `templates/`" in faults(including("private.json"))[0].message


def test_paths_and_links_inside_the_folder_are_followed(load, write):
    write("templates/t.j2", "kept")
    Path("templates/nested/link.j2").symlink_to("../t.j2")
    write("schemas/n.json", {"type": "number"})
    write("schemas/nested/s.json", {"$ref": "../n.json"})
    pack = load({**including("nested/link.j2"), "checks": {"c": {"schema": "s"}}, "schemas": {"s": "nested/s.json"}})
    assert pack.prompts["p"]().user == "kept"
    assert [pack.checks["c"]([]).ok, pack.checks["c"](1).ok] == [False, True]


def test_a_lone_schema_reaches_only_its_own_folder(cli, write):
    write("lone/n.json", {"type": "number"})
    number = write("one.json", "1")
    assert cli("validate", write("lone/near.json", {"$ref": "n.json"}), number).exit_code == 0
    result = cli("validate", write("lone/far.json", {"$ref": "../private.json"}), number)
    assert (result.exit_code, "is outside" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", [".env", "link.yaml"])
def test_a_file_of_settings_is_not_read_as_a_parent(faults, write, name):
    Path("link.yaml").symlink_to(write(".env", "TOKEN=marker"))
    [fault] = faults({"extends": name})
    assert (fault.file, fault.message) == ("pack.yaml", f"`{name}` is not a pack's file")
