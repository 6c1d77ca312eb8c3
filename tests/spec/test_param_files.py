import os

import pytest

import groundrules

BANNED = """
params: {banned: {file: lexicons/banned.yaml}}
checks:
  word:
    schema: {type: string}
    rules: [{id: banned, says: Be polite., require: doc not in params.banned}]
"""


def test_a_param_is_what_its_file_holds(pack_file, write):
    write("rules/lexicons/banned.yaml", "- drat\n")
    pack = groundrules.load(pack_file(BANNED, "rules/words.yaml"))
    assert pack.params == {"banned": ["drat"]} and not pack.checks["word"]("drat").ok
    assert groundrules.load("rules/words.yaml", params={"banned": ["rats"]}).checks["word"]("drat").ok
    write("rules/lexicons/banned.yaml", "- rats\n")
    assert groundrules.load("rules/words.yaml").digest != pack.digest


def test_an_extension_finds_its_parents_file_and_may_bring_its_own(pack_file, write):
    write("rules/lexicons/banned.yaml", "- drat\n")
    write("rules/lexicons/strict.yaml", "- drat\n- rats\n")
    pack_file(BANNED, "rules/words.yaml")
    assert groundrules.load(pack_file("extends: words.yaml", "rules/a.yaml")).params["banned"] == ["drat"]
    own = pack_file("extends: words.yaml\nparams: {banned: {file: lexicons/strict.yaml}}", "rules/b.yaml")
    assert groundrules.load(own).params["banned"] == ["drat", "rats"]


def test_a_params_file_beside_its_pack_is_not_taken_for_a_pack(pack_file, write, cli):
    write("rules/banned.yaml", "- drat\n")
    pack_file(BANNED.replace("lexicons/", ""), "rules/words.yaml")
    assert cli("lint", ".").exit_code == 0


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [
        ("lexicons/baned.yaml", "rules/words.yaml", "does not exist"),
        ("../secret.yaml", "rules/words.yaml", "outside the pack's `rules/`"),
        ("lexicons/link.yaml", "rules/words.yaml", "outside the pack's `rules/`"),
        ("lexicons/twice.yaml", "rules/lexicons/twice.yaml", "duplicate key"),
    ],
)
def test_a_file_that_cannot_be_used_is_a_load_error(pack_file, write, name, file, message):
    write("rules/lexicons/twice.yaml", "a: 1\na: 2\n")
    os.symlink(os.path.abspath(write("secret.yaml", "- key\n")), "rules/lexicons/link.yaml")
    with pytest.raises(groundrules.PackError) as raised:
        groundrules.load(pack_file(BANNED.replace("lexicons/banned.yaml", name), "rules/words.yaml"))
    assert [fault.file for fault in raised.value.faults if message in fault.message] == [file]


def test_a_mapping_whose_file_key_is_read_stays_a_mapping(load):
    body = "params: {export: {file: out.yaml}}\nprompts: {save: {user: {text: 'Save to {{ params.export.file }}.'}}}"
    assert load(body).prompts["save"]().user == "Save to out.yaml."
