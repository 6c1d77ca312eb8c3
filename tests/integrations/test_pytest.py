import groundrules
from groundrules.integrations.pytest import each_example
from groundrules.spec.roots import built_in_names

pytest_plugins = ["pytester"]


@each_example(*map(groundrules.load, built_in_names()))
def test_the_examples_of_the_built_in_packs_pass(example):
    assert isinstance(example(), str)


def test_updating_snapshots_cannot_approve_a_wrong_verdict(pytester, cli):
    cli("new", ".")
    [pack] = pytester.path.glob("rules/*")
    pytester.makefile(".yaml", empty="{format: 1, pack: empty, version: 1.0.0}")
    pytester.makepyfile(f"""
        from groundrules.integrations.pytest import each_example

        @each_example({str(pack)!r}, "empty.yaml")
        def test_example(example, snapshot):
            assert example() == snapshot
    """)
    pytester.runpytest_subprocess("--snapshot-update").assert_outcomes(passed=4, failed=1)
    pack.write_text(pack.read_text().replace(">=", ">"))
    pytester.runpytest_subprocess("--snapshot-update").assert_outcomes(passed=3, failed=2)
