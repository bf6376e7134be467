from fresh import lockfiles
from fresh.case import Case

ALSA = """\
fn main() {
    let text = unsafe { std::ffi::CStr::from_ptr(alsa_sys::snd_strerror(-2)) };
    println!("{}", text.to_str().unwrap());
}
"""
OPENSSL_AND_ZLIB = """\
fn main() {
    let size = unsafe { openssl_sys::EVP_MD_get_size(openssl_sys::EVP_sha256()) };
    let sum = unsafe { libz_sys::crc32(0, b"123456789".as_ptr(), 9) };
    println!("{} {:x}", size, sum);
}
"""
DEBIANS_RUST = 'edition = "2021"\nrust-version = "1.63"'


def crate(program, dependencies="", rust=DEBIANS_RUST):
    package = f'[package]\nname = "shop"\nversion = "1.0.0"\n{rust}\n'
    return {"Cargo.toml": f"{package}\n[dependencies]\n{dependencies}\n", "src/main.rs": program}


CASES = [
    Case(
        "cargo-alsa",
        crate(ALSA, 'alsa-sys = "=0.3.1"'),
        "cargo run --locked",
        "No such file or directory",
        generate=lockfiles.cargo_vendor,
    ),
    Case(
        "cargo-openssl-zlib",
        crate(OPENSSL_AND_ZLIB, 'openssl-sys = "=0.9.104"\nlibz-sys = "=1.1.20"'),
        "cargo run --locked",
        "32 cbf43926",
        generate=lockfiles.cargo_vendor,
    ),
    Case(
        "mise-rust-2024",
        crate(ALSA, 'alsa-sys = "=0.3.1"', rust='edition = "2024"'),
        "cargo run --locked",
        "No such file or directory",
        generate=lockfiles.cargo,
        mise_has="rust",
    ),
]
