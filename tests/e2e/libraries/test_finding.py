"""Libraries that the settings name, on systems that have them in various places."""

from support.sysroot import Sysroot


def test_missing_library_blocks_until_it_is_installed(sandbox):
    system = Sysroot(sandbox)
    sandbox.write({".sentinel-env.toml": 'libraries = ["alsa"]\n'})
    finding = sandbox.check().one("library.missing", "alsa", "block")
    assert finding["fix"][-1].endswith("apt-get install -y libasound2-dev")
    system.install("alsa", version="1.2.8")
    assert sandbox.check().one("library.version", "alsa", "pass")["found"] == "1.2.8"
