"""What a module's C, and its dependencies', need of the machine."""

import pytest

from support.builds import SAVED_AS, lacking
from support.toolchain import check_after_fix, install

ALSA = "#cgo pkg-config: alsa"
MAIN = "package main\n\nfunc main() { play() }\n"
PCAP = "github.com/google/gopacket/pcap"


def with_c(preamble=ALSA, top="", package="main", body="func play() {}"):
    return f'{top}\n\npackage {package}\n\n/*\n{preamble}\n*/\nimport "C"\n\n{body}\n'


def importing(path, top="", body=""):
    return (
        f'{top}\n\npackage main\n\nimport (\n\t"fmt"\n\t_ "{path}"\n)\n\nfunc main() {{{body}}}\n'
    )


def remove_compiler(sandbox):
    for name in ("cc", "gcc"):
        (sandbox.bin / name).unlink()


@pytest.mark.parametrize(
    ("preamble", "expected"),
    [
        ("#cgo pkg-config: --static alsa libudev", "alsa libudev"),
        ("#cgo LDFLAGS: -lm -lasound -pthread", "alsa"),
        ("#cgo LDFLAGS: -lstdc++", "c++"),
        ("#cgo LDFLAGS: -lunheard_of", "unheard_of?"),
        ("#cgo LDFLAGS: -L${SRCDIR}/lib -lasound", ""),
        ("#cgo LDFLAGS: -L/opt/homebrew/lib -lasound", "alsa"),
        ("#cgo windows linux,!android LDFLAGS: -lasound", "alsa"),
        ("#cgo darwin linux,static LDFLAGS: -lasound", ""),
        ('#include <stdlib.h>\n#include "own.h"\n#include <alsa/asoundlib.h>', "alsa"),
        ("#ifdef SYSTEM_ZLIB\n#include <zlib.h>\n#endif", ""),
        ("#cgo CFLAGS: -I${SRCDIR}/zlib\n#include <zlib.h>", ""),
    ],
)
def test_a_preamble(sandbox, preamble, expected):
    sandbox.write({"main.go": MAIN, "play.go": with_c(preamble)})
    assert lacking(sandbox) == expected


def test_the_line_is_named_until_the_library_is_there(sandbox, system):
    notice = "// A long notice.\n" * 500
    sandbox.write({"main.go": MAIN, "play.go": f'{notice}package main\n\n// {ALSA}\nimport "C"\n'})
    finding = sandbox.check().one("library.", "alsa", "block")
    assert finding["source"] == {"file": "play.go", "line": 503}
    system.install("alsa")
    assert not lacking(sandbox)


@pytest.mark.parametrize("saved", SAVED_AS)
def test_however_it_is_saved(sandbox, saved):
    for tag, expected in [("linux", "alsa"), ("windows", "")]:
        text = f'//go:build {tag}\n\npackage main\n\n// {ALSA}\nimport "C"\n'
        sandbox.write({"play.go": SAVED_AS[saved](text)})
        assert lacking(sandbox) == expected


@pytest.mark.parametrize(
    ("name", "top", "expected"),
    [
        ("play_linux.go", "", "alsa"),
        ("play_windows.go", "", ""),
        ("play_linux_s390x.go", "", ""),
        ("_play.go", "", ""),
        ("testdata/play.go", "", ""),
        ("web_example/play.go", "", "alsa?"),
        ("play.go", "//go:build (unix || js) && !android && go1.18", "alsa"),
        ("play.go", "//go:build linux && sound", ""),
        ("play.go", "// +build linux darwin\n// +build !sound", "alsa"),
        ("play.go", "// +build linux\n// +build sound", ""),
    ],
)
def test_only_files_that_are_built_count(sandbox, name, top, expected):
    sandbox.write({name: with_c(top=top)})
    assert lacking(sandbox) == expected


def test_tags_come_from_goflags(sandbox):
    sandbox.write({"play.go": with_c(top="//go:build sound")})
    assert lacking(sandbox, env={"GOFLAGS": "-mod=mod -tags=netgo,sound"}) == "alsa"


def test_what_cannot_do_without_cgo_needs_the_compiler(sandbox):
    sandbox.write({"main.go": MAIN, "play.go": with_c(), "mixer.cc": ""})
    remove_compiler(sandbox)
    assert lacking(sandbox) == "alsa c++ cc"


@pytest.mark.parametrize(
    "files",
    [
        {"main.go": MAIN, "silent.go": "//go:build !cgo\n\npackage main\n\nfunc play() {}\n"},
        {"main.go": "package main\n\n// play is left out.\nfunc main() {}\n"},
    ],
    ids=["a fallback", "nothing uses it"],
)
def test_go_turns_cgo_off_where_there_is_no_compiler(sandbox, files):
    sandbox.write({**files, "play.go": with_c()})
    assert lacking(sandbox) == "alsa"
    assert not lacking(sandbox, env={"CGO_ENABLED": "0"})
    remove_compiler(sandbox)
    assert not lacking(sandbox)
    assert lacking(sandbox, env={"CGO_ENABLED": "1"}) == "alsa cc"
    install(sandbox, "go", "1.19.8")
    assert lacking(sandbox) == "alsa cc"


def test_a_makefile_that_turns_cgo_off_leaves_a_doubt(sandbox):
    sandbox.link("make")
    sandbox.write({"sound/play.go": with_c(), "Makefile": "all:\n\tCGO_ENABLED=0 go build\n"})
    assert lacking(sandbox) == "alsa?"


@pytest.mark.parametrize(("body", "expected"), [("sound.Play()", "alsa cc"), ("sound.Stop()", "")])
def test_a_package_whose_c_another_one_calls(sandbox, body, expected):
    sandbox.write(
        {
            "main.go": importing("example.test/shop/sound", body=body),
            "sound/play.go": with_c(package="sound", body="var (\n\tPlay = C.play\n)"),
            "sound/stop.go": "package sound\n\nfunc Stop() {}\n",
        }
    )
    remove_compiler(sandbox)
    assert lacking(sandbox) == expected


def test_cgo_that_is_turned_off_blocks_until_the_fix(sandbox):
    sandbox.write({"main.go": MAIN, "play.go": with_c("")})
    sandbox.env["CGO_ENABLED"] = "0"
    finding = sandbox.check().one("runtime.", "cgo", "block")
    assert not check_after_fix(sandbox, finding).select(subject="cgo")


@pytest.mark.parametrize(
    ("path", "top", "expected"),
    [
        (PCAP, "", "libpcap"),
        (PCAP, "//go:build capture", ""),
        ("github.com/google/gopacket/layers", "", ""),
        ("github.com/go-piv/piv-go/v2/piv", "", "libpcsclite"),
        ("github.com/veandco/go-sdl2/sdl", "", "sdl2"),
    ],
)
def test_a_known_package(sandbox, path, top, expected):
    sandbox.write({"main.go": importing(path, top)})
    assert lacking(sandbox) == expected


@pytest.mark.parametrize(("version", "expected"), [("v3.4.0", "alsa"), ("v3.5.0-alpha.11", "")])
def test_a_version_that_dropped_its_c(sandbox, version, expected):
    path = "github.com/ebitengine/oto/v3"
    sandbox.write({"go.mod": f"module a\nrequire {path} {version}", "main.go": importing(path)})
    assert lacking(sandbox) == expected


def test_sqlite_compiles_without_a_compiler_and_then_does_not_work(sandbox):
    sandbox.write({"main.go": importing("github.com/mattn/go-sqlite3")})
    assert not lacking(sandbox)
    remove_compiler(sandbox)
    assert lacking(sandbox) == "cc?"


def test_an_indirect_module_warns(sandbox):
    sandbox.write(
        {"go.mod": "module a\nrequire (\n\tgithub.com/google/gousb v1.1.3 // indirect\n)"}
    )
    assert lacking(sandbox) == "libusb-1.0?"


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("vendor/other.test/sound", {"vendor/modules.txt": ""}),
        ("fork", {"go.mod": "module a\nreplace other.test/sound => ./fork", "fork/go.mod": ""}),
    ],
)
def test_a_dependency_in_the_checkout_counts_once_it_is_imported(sandbox, folder, files):
    sandbox.write({**files, f"{folder}/play.go": with_c(package="sound")})
    assert not sandbox.check().select("library.", status="block")
    sandbox.write({"main.go": importing("other.test/sound")})
    assert lacking(sandbox) == "alsa"


def test_a_module_past_the_limit_is_named_and_the_rest_goes_on(sandbox):
    sandbox.write({"play.go": with_c(), **{f"z/{number}.go": "" for number in range(20_000)}})
    assert "more than 20,000 files" in sandbox.check().one("project.", "go.mod")["message"]
    assert lacking(sandbox) == "alsa"
