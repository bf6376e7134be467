"""The three real agents with only a stand-in for their own key, and under a learnt policy."""

import json

import pytest

from support.confine import confined_sandbox
from support.guarded_agent import guarded_agent
from support.mock_models import MODEL_HOST, Claude, Codex, Gemini
from support.policy import install
from support.servers import Certificates

each_agent = pytest.mark.parametrize("api", [Gemini(), Claude(), Codex()], ids=lambda api: api.name)

KEY = "sk-dummy-Real0Key1That2The3Model4Never5Sees"
OTHER = "sk_test_Project0Key1That2Stays3Masked"


@pytest.fixture
def desk():
    with confined_sandbox() as desk:
        desk.git("init", "-q")
        yield desk


@each_agent
def test_a_session_with_a_stand_in_for_its_own_key(desk, api):
    certificates = Certificates(desk.root)
    desk.write(
        {
            ".env": f"SHOP_CODE={OTHER}\n",
            "look.sh": "cat .env; printenv; grep -rs Key1 . ~; cat /proc/*/environ; exit 0",
        }
    )
    with guarded_agent(desk, api, certificates.context("model", f"IP:{MODEL_HOST}")) as agent:
        desk.env[api.key] = KEY
        secrets = {api.key: [agent.model.url], "SHOP_CODE": []}
        install(desk, {"extends": "workspace", "network": {"allow": []}, "secrets": secrets})
        calls = {
            "cat": api.shell("head .env"),
            "look": api.shell("sh look.sh | grep -a -e _KEY -e _CODE -e Key1"),
        }
        told = agent.play(calls, options=["--ca-cert", certificates.authority])
    assert agent.model.fields and all(KEY in fields for fields in agent.model.fields)
    assert "SHOP_CODE=sk_test_" in told["cat"] and f"{api.key}=sk-" in told["look"]
    assert "Key1That2" not in json.dumps(agent.model.requests)
    left = [path for top in (desk.home, desk.tmp) for path in top.rglob("*") if path.is_file()]
    assert [path for path in left if b"Key1That2" in path.read_bytes()] == []


@each_agent
def test_a_policy_learnt_from_a_session_lets_it_run_again(desk, api):
    work = "mkdir -p ~/notes ~/.config/tool; echo $$ > ~/notes/$$; echo $$ > ~/.config/tool/last"
    desk.write(
        {
            "work.sh": f"{work}; python3 -c 'import urllib.request as r; r.urlopen(\"http://a.test\")'"
        }
    )
    with guarded_agent(desk, api) as agent:
        calls = {"script": api.shell("sh work.sh"), "line": api.shell("touch ~/marker")}
        desk.link("mkdir")
        agent.play(calls, options=["--policy", "workspace", "--observe"])
        assert len(desk.denials()) >= 3
        learnt = desk.run("policy", "learn").stdout
        install(desk, learnt)
        agent.play(calls)
        assert desk.denials() == [], learnt
    assert len(list((desk.home / "notes").iterdir())) == 2
    entries = {line.split()[1] for line in learnt.splitlines() if line.startswith("    - ")}
    assert entries == {"~/notes", "~/.config/tool", "~/marker", "a.test", MODEL_HOST}
