# shellcheck shell=sh
# Taking packages by name into the cache of the cross builds. Sourced, with $root set.

cache=${SENTINEL_ENV_CROSS_CACHE:-${root:?}/build/cross}
case $cache in /*) ;; *) cache=$PWD/$cache ;; esac
export SENTINEL_ENV_CROSS_CACHE="$cache"

# apt with state of its own, in $index, reading this machine's Debian mirror.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$index/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$index/lists" -o Dir::Cache="$index" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# read_index FOLDER TYPE: sets $index. TYPE is how a line of sources.list starts.
read_index() {
    index=$cache/$1
    [ -f "$index/is-read" ] && return
    mkdir -p "$index/lists/partial"
    if [ -z "$(apt-get indextargets 'Origin: Debian')" ]; then
        echo "dev: this task needs Debian's package lists; run apt-get update" >&2
        exit 2
    fi
    apt-get indextargets --format "$2 \$(REPO_URI) \$(RELEASE) main" 'Origin: Debian' |
        sort -u >"$index/sources.list"
    private_apt update
    touch "$index/is-read"
}

# debian_binaries NAME ARCHITECTURE PACKAGE...: unpacks them as $cache/NAME, and installs nothing.
debian_binaries() {
    prefix=$cache/$1 architecture=$2
    shift 2
    [ -d "$prefix" ] && return
    echo "dev: unpacking $* for $architecture in $prefix" >&2
    read_index "apt-$architecture" "deb [arch=$architecture]"
    rm -rf "$prefix.download"
    mkdir -p "$prefix.download"
    (
        cd "$prefix.download" || exit
        private_apt -o APT::Architecture="$architecture" -o Dir::State::status=/dev/null \
            download "$@"
        for package in ./*.deb; do
            dpkg-deb --extract "$package" unpacked
        done
    )
    mv "$prefix.download/unpacked" "$prefix"
    rm -rf "$prefix.download" "$index" # the versions that it names do not stay on the mirror
}

# debian_source PACKAGE: unpacks it, with Debian's patches, as $cache/sources/PACKAGE.
debian_source() {
    [ -d "$cache/sources/$1" ] && return
    read_index apt deb-src
    download=$cache/sources/$1.download
    rm -rf "$download"
    mkdir -p "$download"
    (
        cd "$download" || exit
        # Not every mirror keeps the sources of security updates.
        if ! private_apt source --only-source --download-only "$1" 2>/dev/null; then
            release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
            echo "dev: taking $1 from $release, as its latest update cannot be fetched" >&2
            rm -f ./*
            private_apt source --only-source --download-only "$1/$release"
        fi
        dpkg-source --no-check --extract ./*.dsc unpacked >/dev/null
    )
    mv "$download/unpacked" "$cache/sources/$1"
    rm -rf "$download"
}

# conda_environment NAME PLATFORM PACKAGE...: installs them from conda-forge in $cache/NAME.
conda_environment() {
    prefix=$cache/$1 platform=$2
    shift 2
    [ -f "$prefix/is-complete" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "dev: this task needs micromamba, to install $* from conda-forge" >&2
        exit 2
    fi
    echo "dev: installing $* for $platform in $prefix" >&2
    CONDA_OVERRIDE_OSX=13.0 CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --no-rc \
        --root-prefix "$cache/conda" --prefix "$prefix" --platform "$platform" \
        --override-channels --channel conda-forge "$@" >&2
    touch "$prefix/is-complete"
}
