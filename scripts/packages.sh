# shellcheck shell=sh
# The system packages that each group of tasks needs, and installing those that are missing.
# Sourced by `dev`, which sets $root.

debian_packages() {
    case $1 in
    build) echo gcc libc6-dev make cmake pkgconf git \
        libuv1-dev libyaml-dev libpcre2-dev libsqlite3-dev libssl-dev zlib1g-dev ;;
    test) echo libcmocka-dev ruby-dev python3-pytest python3-pytest-xdist python3-venv python3-pip \
        python3-requests python3-httpx python3-aiohttp python3-jsonschema python3-dotenv \
        nodejs npm curl openssl ca-certificates strace procps zsh fish groff-base direnv pre-commit \
        g++ meson autoconf automake bindfs iproute2 openssh-client bubblewrap patch ;;
    download) echo iproute2 ;;
    agents) echo socat ;;
    tools) echo composer ruby-bundler openssh-client gpg gpg-agent gdb maven tmux ;;
    fresh) echo debootstrap ;;
    lint) echo clang-format clang-tidy libclang-rt-dev shellcheck "$(debian_packages arm64)" ;;
    bench) echo hyperfine jq ripgrep bubblewrap tinyproxy-bin wrk time python3-pandas socat ;;
    fuzz) echo clang libclang-rt-dev ;;
    package) echo dpkg-dev file ;;
    cross) echo dpkg-dev ;;
    arm64) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
    kernel) echo qemu-system-x86 busybox-static ;;
    windows) echo gcc-mingw-w64-x86-64-win32 wine wine64 perl tcl ;;
    esac
}

homebrew_packages() {
    case $1 in
    build) echo cmake pkgconf libuv libyaml pcre2 sqlite openssl@3 ;;
    test) echo cmocka python@3.13 node meson autoconf automake ;;
    lint) echo llvm shellcheck ;;
    bench) echo hyperfine jq ripgrep tinyproxy wrk ;;
    fuzz) echo llvm ;;
    esac
}

is_debian() {
    [ -f /etc/debian_version ] && command -v apt-get >/dev/null
}

debian_has() {
    # Other builds of the nodejs package include npm, and conflict with Debian's.
    [ "$1" = npm ] && [ -x /usr/bin/npm ] && return
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

homebrew_has() {
    [ -d "$(brew --prefix)/opt/$1" ]
}

# missing_packages debian|homebrew GROUP...
missing_packages() {
    system=$1
    shift
    for group; do
        for package in $("${system}_packages" "$group"); do
            "${system}_has" "$package" || printf ' %s' "$package"
        done
    done
}

install_with_apt() {
    if [ "$(id -u)" -eq 0 ]; then
        elevate='env'
    elif command -v sudo >/dev/null; then
        elevate='sudo'
    else
        echo "dev: there is no sudo here. As root, run: apt-get install $*" >&2
        exit 2
    fi
    # One unreachable source fails the update, though the others may have all we need.
    "$elevate" apt-get -qq update || true
    "$elevate" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 \
        -o Dpkg::Use-Pty=0 install --no-install-recommends "$@"
}

has_build_dependencies() {
    command -v cmake >/dev/null && command -v cc >/dev/null &&
        pkg-config --exists libuv yaml-0.1 libpcre2-8 sqlite3 libssl 2>/dev/null
}

# ensure_packages GROUP...
# shellcheck disable=SC2086 # lists of package names are split on purpose
ensure_packages() {
    if is_debian; then
        missing=$(missing_packages debian "$@")
        [ -z "$missing" ] && return
        echo "dev: installing$missing" >&2
        install_with_apt $missing >&2
    elif command -v brew >/dev/null; then
        prefix=$(brew --prefix)
        export PKG_CONFIG_PATH="$prefix/opt/sqlite/lib/pkgconfig:${PKG_CONFIG_PATH:-}"
        export PATH="$PATH:$prefix/opt/llvm/bin"
        missing=$(missing_packages homebrew "$@")
        [ -z "$missing" ] && return
        echo "dev: installing$missing" >&2
        brew install $missing >&2
    elif [ "$*" != build ] || ! has_build_dependencies; then
        echo "dev: this task needs your system's equivalents of these Debian packages:" >&2
        for group; do
            echo "  $(debian_packages "$group")" >&2
        done
        has_build_dependencies || exit 2
    fi
}

# A Python with the test libraries: Debian's own, or elsewhere a virtualenv under build/.
test_python() {
    if is_debian; then
        echo /usr/bin/python3
        return
    fi
    venv=${root:?}/build/python
    if [ ! -x "$venv/bin/pytest" ]; then
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet pytest pytest-xdist requests httpx aiohttp jsonschema >&2
    fi
    echo "$venv/bin/python"
}
