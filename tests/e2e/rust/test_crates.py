"""What the crates that a plain `cargo build` compiles need of the machine."""

import pytest

from support.builds import SAVED_AS, lacking
from support.cargo import depending_on, lockfile, manifest

ALSA = 'alsa-sys = "0.3"'
OPTIONAL_ALSA = 'alsa-sys = { version = "0.3", optional = true }'
PLAYER = {
    "Cargo.toml": depending_on('player = "1"'),
    "Cargo.lock": lockfile("shop 0.1.0 player", "player 1.0.0 alsa-sys", "alsa-sys 0.3.1"),
}
MANIFESTS = {
    "plain": (depending_on(ALSA), "alsa"),
    "renamed": (depending_on('sound = { package = "alsa-sys", version = "0.3" }'), "alsa"),
    "by way of known crates": (depending_on('cpal = "0.16"'), "alsa"),
    "a checkout of a known crate": ('[package]\nname = "gdal-sys"\n', "gdal?"),
    "one that bundles its library": (
        '[package]\nname = "gdal-sys"\n[features]\ndefault = ["bundled"]\nbundled = []\n',
        "",
    ),
    "optional": (depending_on(OPTIONAL_ALSA), ""),
    "a default feature": (
        depending_on(OPTIONAL_ALSA, '[features]\ndefault = ["a"]\na = ["dep:alsa-sys"]'),
        "alsa",
    ),
    "a weak feature": (depending_on(OPTIONAL_ALSA, '[features]\ndefault = ["alsa-sys?/x"]'), ""),
    "for tests": (manifest(f"[dev-dependencies]\n{ALSA}"), ""),
    "for this system": (manifest(f"[target.'cfg(unix)'.dependencies]\n{ALSA}"), "alsa"),
    "for another": (
        manifest(f"[target.'cfg(all(unix, not(target_os = \"linux\")))'.dependencies]\n{ALSA}"),
        "",
    ),
    "system OpenSSL": (depending_on('reqwest = "0.12"'), "openssl"),
    "rustls": (depending_on('reqwest = { version = "0.12", default-features = false }'), ""),
    "vendored OpenSSL": (
        depending_on('openssl = { version = "0.10", features = ["vendored"] }'),
        "make perl",
    ),
    "system SQLite": (depending_on('rusqlite = "0.32"'), "sqlite3"),
    "bundled SQLite": (depending_on('rusqlite = { version = "0.32", features = ["bundled"] }'), ""),
}


@pytest.mark.parametrize("case", MANIFESTS)
def test_a_manifest_alone(sandbox, case):
    text, expected = MANIFESTS[case]
    sandbox.write({"Cargo.toml": text})
    assert lacking(sandbox) == expected


def test_a_locked_crate_names_its_library_and_pkg_config_until_both_are_there(sandbox, system):
    sandbox.write(PLAYER)
    (sandbox.bin / "pkg-config").unlink()
    assert lacking(sandbox) == "alsa pkg-config"
    sandbox.link("pkg-config", "apt-get")
    finding = sandbox.check().one("library.", "alsa", "block")
    assert "alsa-sys" in finding["message"] and "libasound2-dev" in finding["fix"][-1]
    system.install("alsa")
    assert not lacking(sandbox)


@pytest.mark.parametrize("saved", SAVED_AS)
def test_however_the_files_are_saved(sandbox, saved):
    sandbox.write({name: SAVED_AS[saved](text) for name, text in PLAYER.items()})
    assert lacking(sandbox) == "alsa"


def test_a_crate_that_is_locked_for_tests_alone(sandbox):
    sandbox.write({**PLAYER, "Cargo.toml": manifest('[dev-dependencies]\nplayer = "1"')})
    assert not lacking(sandbox)


def test_a_crate_that_is_locked_for_another_system(sandbox):
    crates = ["shop 0.1.0 coreaudio-sys", "coreaudio-sys 0.2.0 bindgen", "bindgen 0.70.0"]
    sandbox.write(
        {"Cargo.toml": depending_on('coreaudio-sys = "0.2"'), "Cargo.lock": lockfile(*crates)}
    )
    assert not lacking(sandbox)


def test_a_feature_that_is_locked_but_off(sandbox):
    crates = ["shop 0.1.0 diesel", "diesel 2.2.0 pq-sys libsqlite3-sys", "pq-sys 0.6.0"]
    features = '[features]\ndefault = ["lite"]\nlite = ["diesel/sqlite"]\npg = ["diesel/postgres"]'
    sandbox.write(
        {
            "Cargo.toml": depending_on('diesel = "2"', features),
            "Cargo.lock": lockfile(*crates, "libsqlite3-sys 0.30.0"),
        }
    )
    assert lacking(sandbox) == "sqlite3"


def test_a_dependency_whose_backends_are_all_locked(sandbox):
    playback = 'librespot-playback = { version = "0.8", default-features = false }'
    features = """[features]
default = ["librespot-playback/alsa-backend"]
sdl = ["librespot-playback/sdl-backend"]"""
    crates = ["librespot-playback 0.8.0 alsa sdl2", "alsa 0.9.0 alsa-sys", "alsa-sys 0.3.1"]
    crates += ["sdl2 0.38.0 sdl2-sys", "sdl2-sys 0.38.0", "shop 0.1.0 librespot-playback"]
    sandbox.write({"Cargo.toml": depending_on(playback, features), "Cargo.lock": lockfile(*crates)})
    assert lacking(sandbox) == "alsa"


def test_a_variable_that_points_the_crate_elsewhere(sandbox):
    sandbox.write({"Cargo.toml": depending_on('openssl = "0.10"')})
    assert lacking(sandbox) == "openssl"
    assert not lacking(sandbox, env={"OPENSSL_DIR": "/opt/ssl"})


@pytest.mark.parametrize(("defaults", "expected"), [("", "alsa"), ('["crates/text"]', "")])
def test_only_the_members_that_are_built_count(sandbox, defaults, expected):
    top = f'[workspace]\nmembers = ["crates/*"]\n{defaults and "default-members = " + defaults}\n'
    sandbox.write(
        {
            "Cargo.toml": f"{top}[workspace.dependencies]\n{ALSA}\n",
            "crates/text/Cargo.toml": manifest(name="text"),
            "crates/sound/Cargo.toml": depending_on("alsa-sys.workspace = true"),
        }
    )
    assert lacking(sandbox) == expected


def test_a_bad_lockfile_is_named_and_the_manifest_still_counts(sandbox):
    sandbox.write({"Cargo.toml": depending_on(ALSA), "Cargo.lock": "version = 3\n<<<<<<< ours\n"})
    finding = sandbox.check().one("project.", "Cargo.lock")
    assert (finding["source"]["line"], "merge conflict" in finding["message"]) == (2, True)
    assert lacking(sandbox) == "alsa"


def test_a_lockfile_past_the_limit_is_refused(sandbox):
    sandbox.write({"Cargo.toml": manifest(), "Cargo.lock": "[[package]]\n" * 250_001})
    assert "more than 250,000 crates" in sandbox.check().one("project.", "Cargo.lock")["message"]
