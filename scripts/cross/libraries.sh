# shellcheck shell=sh
# Our dependencies for other systems, in $cache/windows, $cache/macos and $cache/arm64. Each is
# built or unpacked once. Sourced, with $root and $jobs set.

# shellcheck source=scripts/cross/fetch.sh
. "${root:?}/scripts/cross/fetch.sh"

mingw=x86_64-w64-mingw32

# library SYSTEM PACKAGE: builds a Debian source package with the function build_PACKAGE, which
# runs in an empty folder and sees $system, $source and $prefix.
library() {
    system=$1 source=$cache/sources/$2 prefix=$cache/$1 work=$cache/work/$1-$2
    [ -f "$prefix/has-$2" ] && return
    echo "dev: building $2 for $system (log: $work.log)" >&2
    debian_source "$2"
    rm -rf "$work"
    mkdir -p "$work" "$prefix/lib/pkgconfig" "$prefix/include"
    (
        cd "$work" || exit
        "build_$2"
    ) >"$work.log" 2>&1
    rm -rf "$work" "$work.log"
    touch "$prefix/has-$2"
}

# with_cmake TARGET [CMAKE OPTIONS]
with_cmake() {
    target=$1
    shift
    cmake -S "$source" -B . -DCMAKE_BUILD_TYPE=MinSizeRel \
        --toolchain "$root/cmake/toolchains/$system.cmake" -DBUILD_SHARED_LIBS=OFF \
        -DBUILD_TESTING=OFF -DCMAKE_C_FLAGS='-ffunction-sections -fdata-sections' "$@"
    cmake --build . --parallel "${jobs:?}" --target "$target"
}

# install_library MODULE NAME ARCHIVE HEADER...: as libNAME.a, known to pkg-config as MODULE.
install_library() {
    cp "$3" "$prefix/lib/lib$2.a"
    # shellcheck disable=SC2016 # pkg-config fills these in
    printf '%s\n' 'libdir=${pcfiledir}/..' "Name: $1" "Description: $1" 'Version: 0' \
        'Cflags: -I${libdir}/../include' "Libs: -L\${libdir} -l$2" >"$prefix/lib/pkgconfig/$1.pc"
    shift 3
    cp -R "$@" "$prefix/include"
}

build_libuv1() {
    with_cmake uv_a
    install_library libuv uv ./libuv*.a "$source"/include/*
}

build_libyaml() {
    with_cmake yaml
    install_library yaml-0.1 yaml ./libyaml*.a "$source/include/yaml.h"
}

build_pcre2() {
    with_cmake pcre2-8-static -DPCRE2_BUILD_PCRE2GREP=OFF -DPCRE2_BUILD_TESTS=OFF
    install_library libpcre2-8 pcre2-8 libpcre2-8.a pcre2.h
}

build_zlib() {
    with_cmake zlibstatic
    install_library zlib z ./libz*.a "$source/zlib.h" zconf.h
}

build_sqlite3() {
    "$source/configure" --disable-tcl
    make sqlite3.c
    "$mingw-gcc" -O1 -DSQLITE_OMIT_LOAD_EXTENSION -c sqlite3.c
    "$mingw-ar" rcs libsqlite3.a sqlite3.o
    install_library sqlite3 sqlite3 libsqlite3.a sqlite3.h
}

# Without the protocols and ciphers that no HTTPS server needs.
build_openssl() {
    "$source/Configure" mingw64 --cross-compile-prefix="$mingw-" -O1 no-shared no-module no-tests \
        no-autoload-config no-engine no-legacy no-deprecated no-comp no-dtls no-srp no-srtp no-psk \
        no-cmp no-cms no-ct no-ts no-ocsp no-aria no-bf no-camellia no-cast no-idea no-md4 \
        no-mdc2 no-rc2 no-rc4 no-rmd160 no-seed no-sm2 no-sm3 no-sm4 no-whirlpool no-ec2m no-dsa
    make --jobs "$jobs" build_libs
    install_library libssl ssl libssl.a "$source/include/openssl"
    install_library libcrypto crypto libcrypto.a include/openssl
}

# conda-forge has only DLLs for Windows, and the program is to be one file.
windows_packages='openssl libuv1 libyaml pcre2 sqlite3 zlib'

has_windows_libraries() {
    for package in $windows_packages; do
        [ -f "$cache/windows/has-$package" ] || return
    done
}

ensure_windows_libraries() {
    for package in $windows_packages; do
        library windows "$package"
    done
}

ensure_macos_libraries() {
    conda_environment zig linux-64 'zig=0.15'
    conda_environment macos osx-arm64 yaml libsqlite openssl zlib
    library macos libuv1
    library macos pcre2
}

ensure_arm64_libraries() {
    debian_binaries arm64 arm64 libuv1-dev libyaml-dev libpcre2-dev libsqlite3-dev libssl-dev \
        libuv1 libyaml-0-2 libpcre2-8-0 libsqlite3-0 libssl3 zlib1g-dev zlib1g
}
