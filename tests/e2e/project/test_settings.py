import pytest

FILE = ".sentinel-env.toml"


def test_adds_tools_ports_services_and_variables(sandbox):
    text = 'tools = ["jq", "node >=20"]\nports = [4000]\nservices = [5432]\nvariables = ["KEY"]\n'
    sandbox.write({FILE: text})
    found = [
        (need["kind"], need["subject"], need["constraint"], need["source"]["line"])
        for need in sandbox.needs()
        if need["source"]["file"] == FILE
    ]
    assert found == [
        ("tool", "jq", None, 1),
        ("runtime", "node", ">=20", 1),
        ("port", "4000", None, 2),
        ("service", "5432", None, 3),
        ("env", "KEY", None, 4),
    ]
    assert sandbox.check().problems("env.", "KEY")
    assert not sandbox.check(env={"KEY": "k3"}).problems("env.", "KEY")


def test_optional_turns_a_block_into_a_warning(sandbox):
    sandbox.write({FILE: 'tools = ["jq", "pandoc"]\noptional = ["jq"]\n'})
    report = sandbox.check()
    report.one("tool.", "jq", "warn")
    report.one("tool.", "pandoc", "block")


@pytest.mark.parametrize(
    ("entry", "is_silent"),
    [
        ('"deps.missing"', True),
        ('"deps.*"', True),
        ('"node_modules"', True),
        ('{rule = "deps.missing", subject = "node_modules"}', True),
        ('{rule = "deps.missing", subject = "other"}', False),
        ('{rule = "deps.missing", subjet = "other"}', False),
        ('"deps.version"', False),
    ],
)
def test_silence(sandbox, entry, is_silent):
    sandbox.write({FILE: f"silence = [{entry}]", "package.json": {"dependencies": {"a": "1"}}})
    assert bool(sandbox.check().select("deps.missing")) != is_silent


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('tols = ["jq"]', "unknown key 'tols'; did you mean 'tools'?"),
        ('run = "make"', "the keys are tools, libraries, ports"),
        ('tools = "jq"', "'tools' must be a list"),
        ('tools = ["./scripts/setup"]', "program names"),
        ('tools = ["sh -c id"]', "program names"),
        ("ports = [70000]", "1 to 65535"),
        ('services = ["db"]', "1 to 65535"),
    ],
)
def test_mistake_is_named_and_the_rest_applies(sandbox, line, message):
    sandbox.write({FILE: f'variables = ["KEY"]\n{line}\n'})
    report = sandbox.check()
    finding = report.one("project.settings", FILE, "warn")
    assert message in finding["message"]
    assert finding["source"]["line"] == 2
    assert report.problems("env.", "KEY")
