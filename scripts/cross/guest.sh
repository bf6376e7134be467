#!/bin/busybox sh
# shellcheck shell=sh
# The first process of kernel.sh's guest. It moves into the host's files and starts again there,
# runs the tests, and says on the second serial port whether they passed.
set -eu

enter_host() {
    /bin/busybox --install -s /bin
    while read -r module; do insmod "/$module"; done </modules
    mkdir /host /new
    mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 host /host
    mount --bind /host /new
    mount -t proc proc /new/proc
    mount -t sysfs sysfs /new/sys
    mount -t devtmpfs dev /new/dev
    mkdir /new/dev/pts /new/dev/shm
    mount -t devpts devpts /new/dev/pts
    for folder in tmp var/tmp run dev/shm; do
        mount -t tmpfs tmpfs "/new/$folder"
    done
    ln -s /proc/self/fd /new/dev/fd
    ln -s fd/0 /new/dev/stdin
    ln -s fd/1 /new/dev/stdout
    ln -s fd/2 /new/dev/stderr
    ip link set lo up

    set --
    while read -r word; do set -- "$@" "$word"; done </job
    # The tree and the build may lie in a folder that is now covered.
    for folder in "$1" "$2"; do
        mkdir -p "/new$folder"
        mount --bind "/host$folder" "/new$folder"
    done
    exec switch_root /new /bin/sh "$1/scripts/cross/guest.sh" "$@"
}

# pytest_under PTRACE-SCOPE ARGUMENT...
pytest_under() {
    echo "== Linux $(uname -r), kernel.yama.ptrace_scope = $1"
    echo "$1" >/proc/sys/kernel/yama/ptrace_scope
    shift
    /usr/bin/python3 -B -m pytest --quiet -ra --color=no "$@"
}

[ -f /job ] && enter_host
export PATH=/usr/bin:/bin HOME=/tmp LANG=C.UTF-8 SENTINEL_ENV_BUILD="$2"
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 SENTINEL_ENV_SLOWNESS=10
cd "$1"
shift 2
outcome=passed
pytest_under 1 "$@" || outcome=failed
pytest_under 2 tests/kernel || outcome=failed
echo "$outcome" >/dev/ttyS1
exec busybox poweroff -f
