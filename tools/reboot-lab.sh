#!/usr/bin/env bash
# A real before and after with a real reboot: boots the published product in QEMU once for each state, and compares.
# The CPU is emulated, which exaggerates every cost. Trust the direction of a result, never its size.
# Usage: tools/reboot-lab.sh [LABEL=KERNEL-PARAMETERS]...     Needs Debian. The results are in artifacts/lab/.
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- before=mitigations=off after=mitigations=auto
workloads=${LAB_WORKLOADS:-kernel.call kernel.tlb-refill kernel.page-fault control.arithmetic file.tiny-write}
seconds=${LAB_SECONDS:-120}
program='dd if=/dev/zero of=/dev/null bs=16k'
lab=$PWD/artifacts/lab
product=$PWD/artifacts/publish/linux-x64

tools/install-packages.sh qemu-system-x86 busybox-static cpio
scripts/publish.sh linux-x64 >&2
rm -rf "$lab"
mkdir -p "$lab"/root/{bin,dev,proc,sys,tmp,var/tmp} "$lab/kernel" "$lab/runs"

# The kernel is unpacked rather than installed, so that this machine's own boot files stay as they are.
(
    cd "$lab/kernel"
    apt-cache show linux-image-cloud-amd64 >/dev/null 2>&1 || apt-get update -qq
    apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2; exit }')" 2>/dev/null
    dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards './boot/vmlinuz-*'
)

cp /bin/busybox "$lab/root/bin/"
cp -r "$product" "$lab/root/product"
ldd "$product/meltdownbench" "$product/libcoreclr.so" "$product/libclrjit.so" "$product/libSystem.Native.so" |
    grep -oE '/(usr/)?lib[^ ]*\.so[.0-9]* ' | sort -u | xargs cp --parents --dereference --target-directory "$lab/root"

# The kernel hands parameters that it does not know, such as label=, to init as environment variables.
read -r -a ids <<<"$workloads"
cat >"$lab/root/init" <<INIT
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sysfs /sys && mount -t devtmpfs devtmpfs /dev
hostname lab && ip link set lo up
/product/meltdownbench run --label "\$label" $(printf -- '--only %s ' "${ids[@]}") --seconds $seconds --results /runs --format json >/run.json
stty -F /dev/ttyS1 raw && cat /run.json >/dev/ttyS1

# One real program: profiled for a forecast, and then timed for the truth.
mount -t tracefs nodev /sys/kernel/tracing
$program &
/product/meltdownbench profile --seconds 8 --format json >/profile.json
kill \$!
stty -F /dev/ttyS2 raw && cat /profile.json >/dev/ttyS2
time -f 'Program: %U s user and %S s privileged' $program count=60000
poweroff -f
INIT
chmod +x "$lab/root/init"
(cd "$lab/root" && find . | cpio --quiet --create --format newc) >"$lab/initramfs"

runs=()
for state in "$@"; do
    label=${state%%=*}
    runs+=("$lab/runs/$label.json")
    echo "Booting '$label' with ${state#*=}" >&2
    timeout $((seconds + 600)) qemu-system-x86_64 -cpu Nehalem -m 1536 -nic none -display none -no-reboot \
        -kernel "$lab"/kernel/boot/vmlinuz-* -initrd "$lab/initramfs" -append "console=ttyS0 quiet panic=-1 label=$label ${state#*=}" \
        -serial "file:$lab/$label.log" -serial "file:${runs[-1]}" -serial "file:$lab/$label.profile.json" </dev/null
    [ -s "${runs[-1]}" ] || { echo "The guest gave no run. Its console is in $lab/$label.log" >&2; exit 1; }
done

"$product/meltdownbench" compare "${runs[@]}" --html "$lab/change.html"
echo
"$product/meltdownbench" forecast "${runs[0]}" "${runs[-1]}" --profile "$lab/${1%%=*}.profile.json"
(cd "$lab" && grep -a '^Program:' ./*.log)
