"""What a project's own build.rs asks for."""

import pytest

from support.builds import SAVED_AS, lacking
from support.cargo import manifest

PROBE = 'pkg_config::probe_library("alsa").unwrap();'
PROTOS = 'prost_build::compile_protos(&["a.proto"], &["."]).unwrap();'
SCRIPTS = {
    "a probe": (PROBE, "alsa"),
    "a probe that may fail": ('let found = pkg_config::probe_library("alsa").is_ok();', ""),
    "one whose failure is fatal": (
        'if let Err(e) = Config::new().probe("alsa") { eprintln!("{e}"); panic!(); }',
        "alsa",
    ),
    "one with a way out": ('if Config::new().probe("alsa").is_err() { bundled(); }', ""),
    "in a closure": (f"let ways = [&|| {{ {PROBE} }}];", "alsa?"),
    "a comment": (f"/* {PROBE} */ // {PROBE}", ""),
    "on this system": (f'if cfg!(target_os = "linux") {{ {PROBE} }}', "alsa"),
    "on another": (f"if cfg!(windows) {{ {PROBE} }}", ""),
    "otherwise": (f"if cfg!(windows) {{ other(); }} else {{ {PROBE} }}", "alsa"),
    "behind a feature": (f'#[cfg(feature = "sound")] {PROBE}', ""),
    "behind what is unknown": (f"if wanted() {{ {PROBE} }}", "alsa?"),
    "after a return": (f"if cfg!(unix) {{ return; }} {PROBE}", ""),
    "in a function that is called": (f"find(); }} fn find() {{ {PROBE}", "alsa"),
    "in one that is not": (f"}} fn find() {{ {PROBE}", ""),
    "a library to link": ('println!("cargo:rustc-link-lib=dylib=asound");', "alsa"),
    "one beside its own": (
        'b.compile("z"); println!("cargo:rustc-link-lib=z"); p("cargo:rustc-link-lib=dylib=X11");',
        "x11",
    ),
    "a standard one": ('println!("cargo:rustc-link-lib=m");', ""),
    "C++": ('cc::Build::new().cpp(true).file("a.cc").compile("a");', "c++"),
}


def project(sandbox, body, *tools, save=str):
    entries = "".join(f'{tool} = "0.13"\n' for tool in tools)
    sandbox.write(
        {
            "Cargo.toml": manifest(f"[build-dependencies]\n{entries}"),
            "build.rs": save(f"fn main() {{\n{body}\n}}\n"),
        }
    )


@pytest.mark.parametrize("case", SCRIPTS)
def test_what_main_reaches(sandbox, case):
    body, expected = SCRIPTS[case]
    project(sandbox, body)
    assert lacking(sandbox) == expected


@pytest.mark.parametrize("saved", SAVED_AS)
def test_however_it_is_saved(sandbox, saved):
    project(sandbox, PROBE, save=SAVED_AS[saved])
    assert lacking(sandbox) == "alsa"


@pytest.mark.parametrize(
    ("body", "tools", "expected"),
    [
        (PROTOS, ["prost-build"], "protoc"),
        (PROTOS, ["prost-build", "protoc-bin-vendored"], ""),
        (f"if is_stale() {{ {PROTOS} }}", ["prost-build"], "protoc?"),
        ('cmake::build("lib");', ["cmake"], "cmake make"),
    ],
)
def test_a_generator_needs_its_program(sandbox, body, tools, expected):
    project(sandbox, body, *tools)
    assert lacking(sandbox) == expected


@pytest.mark.parametrize(("fallback", "expected"), [("", "alsa?"), ('b.compile("a");', "")])
def test_a_crate_that_links_wants_what_it_probes_for(sandbox, fallback, expected):
    script = f'fn main() {{ let found = Config::new().probe("alsa"); {fallback} }}'
    sandbox.write({"Cargo.toml": manifest('links = "asound"'), "build.rs": script})
    assert lacking(sandbox) == expected


def test_system_deps_reads_the_manifest(sandbox):
    table = '[package.metadata.system-deps]\nalsa = "1"\njack = { version = "1", optional = true }'
    script = "fn main() { system_deps::Config::new().probe().unwrap(); }"
    sandbox.write({"Cargo.toml": manifest(table), "build.rs": script})
    assert lacking(sandbox) == "alsa"
