"""Every spelling of an international host is that one host, or is refused."""

import random
import unicodedata
from collections import defaultdict

import pytest

from support.policy import decide, expect, install, policy_text
from support.sandbox import driver, system_program, write

ORACLE = """
const hosts = require('fs').readFileSync(process.argv[1], 'utf8').split('\\n');
const read = (host) => URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : '';
console.log(hosts.map(read).join('\\n'));
"""
ORDINARY = """
bücher straße łódź tiếng-việt ıspanak col·legi пример її қазақ ελλάς παράδειγμα 例え 中文 コーヒー
한국어 עברית مثال1 भारत हिन्दी ที่นี่ հայ საქართველო
"""


def ours(sandbox, hosts):
    file = write(sandbox.root / "hosts", "\n".join(hosts))
    return sandbox.execute(driver("hosts"), file).stdout.splitlines()


def accepted(sandbox, hosts):
    """Those that we accept, each of which Node must read as we do."""
    found = {host: name for host, name in zip(hosts, ours(sandbox, hosts), strict=True) if name}
    file = write(sandbox.root / "accepted", "\n".join(found))
    theirs = sandbox.execute(system_program("node"), "-e", ORACLE, file).stdout.splitlines()
    pairs = zip(found.items(), theirs, strict=True)
    assert [(host, name, other) for (host, name), other in pairs if name != other][:20] == []
    return list(found)


def test_ordinary_names_are_accepted(sandbox):
    hosts = [f"{label}.example" for label in ORDINARY.split()]
    assert accepted(sandbox, hosts) == hosts


def test_wherever_we_accept_a_name_node_agrees(sandbox):
    codes = [*range(0x80, 0xD800), *range(0xE000, 0x32000), *range(0xE0000, 0xE0200)]
    hosts = [f"{lead}{chr(code)}.example" for code in codes for lead in ("", "a")]
    characters = {host.removesuffix(".example")[-1] for host in accepted(sandbox, hosts)}

    by_script = defaultdict(list)
    for character in sorted(characters):
        by_script[unicodedata.name(character, "CJK").split()[0]].append(character)
    scripts = [*by_script.values(), "abZ19-_."]
    chance = random.Random(46)

    def name():
        chosen = chance.choices(scripts, k=2)
        letters = [chance.choice(chance.choice(chosen)) for _ in range(chance.randint(1, 6))]
        return "".join(letters) + ".example"

    assert len(accepted(sandbox, [name() for _ in range(40_000)])) > 20_000


@pytest.mark.parametrize("pattern", ["xn--bcher-kva.example", "bücher.example", "BÜCHER。ex*"])
def test_a_rule_holds_for_every_spelling(sandbox, pattern):
    install(sandbox, policy_text(("it", f'dest_domain_matches(dest_domain, "{pattern}")', "deny")))
    rule_by_host = {
        "BÜCHER.example": "it",
        "ｂü\xadｃher\u2060．example": "it",
        "b%C3%9Ccher.example": "it",
        "XN--BCHER-KVA.example": "it",
        "bu\u0308cher.example": "unreadable-request",
        "bü\u217dher.example": "unreadable-request",
        "bücher.e\u2064xample": "unreadable-request",
        "bucher.example": None,
        "büchér.example": None,
    }
    forms = [("url", "https://{}/"), ("exec", "curl https://{}/"), ("exec", "nc {} 80")]
    cases = [
        (kind, form.format(host), rule)
        for kind, form in forms
        for host, rule in rule_by_host.items()
    ]
    expect(sandbox, [*cases, ("exec", "curl https://$HOST/", None)])


@pytest.mark.parametrize(
    ("pattern", "cause"), [("*bücher.example", "wildcard"), ("bu\u0308cher.example", "U+0308")]
)
def test_a_pattern_that_could_never_match_is_an_error(sandbox, pattern, cause):
    install(sandbox, policy_text(("it", f'dest_domain_matches(dest_domain, "{pattern}")', "deny")))
    (decision,) = decide(sandbox, [("url", "https://bücher.example")])
    assert decision["decision"] == "deny"
    assert cause in decision["reason"]
