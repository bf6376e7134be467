# shellcheck shell=sh
# Running tests on Debian's own kernel, in QEMU. The guest has no network device, and sees this
# machine's files read-only. Sourced after fetch.sh, with $root and $jobs set.

# In the order of loading: what shares the files, and then what the tests mount.
guest_modules='virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci
    netfs fscache 9pnet 9pnet_virtio 9p overlay fuse'

ensure_kernel() {
    [ -d "${cache:?}/kernel" ] ||
        debian_binaries kernel amd64 \
            "$(LC_ALL=C apt-cache depends linux-image-amd64 | sed -n 's/^ *Depends: //p')"
}

# pack_guest FOLDER BUILD PYTEST-ARGUMENT...: makes FOLDER/initrd. Its /job is the last two, and
# the tree, one to a line.
pack_guest() {
    mkdir -p "$1/files/bin"
    (
        cd "$1/files" || exit
        shift
        printf '%s\n' "${root:?}" "$@" >job
        cp /bin/busybox bin
        cp "$root/scripts/cross/guest.sh" init
        for module in $guest_modules; do
            cp "$(find "$cache/kernel/lib/modules" -name "$module.ko*")" "$module.ko"
            echo "$module.ko" >>modules
        done
        find . | busybox cpio -o -H newc >../initrd 2>/dev/null
    )
}

# test_on_kernel BUILD PYTEST-ARGUMENT...
test_on_kernel() {
    guest=$(mktemp -d)
    trap 'rm -rf "$guest"' EXIT
    build=$(cd "$1" && pwd)
    shift
    pack_guest "$guest" "$build" "$@"
    # Emulated, since inside another virtual machine /dev/kvm may open and yet run nothing.
    qemu-system-x86_64 -accel tcg -cpu Nehalem -smp "${jobs:?}" -m 3G \
        -nodefaults -display none -no-reboot -serial stdio -serial "file:$guest/status" \
        -kernel "$cache"/kernel/boot/vmlinuz-* -initrd "$guest/initrd" \
        -append 'console=ttyS0 quiet panic=-1 mitigations=off' \
        -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
        </dev/null
    grep -q passed "$guest/status"
}
