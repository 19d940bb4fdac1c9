#!/usr/bin/env bash
# Runs tests on one of Debian's kernels, in an emulator, since each kernel's verifier refuses
# different BPF programs, and each processor is traced in its own way.
# Usage: on_kernel.sh BUILD_FOLDER amd64|arm64 VERSION TESTS
set -euo pipefail

build=$(realpath "$1")
architecture=$2
source=$(dirname "$(dirname "$(realpath "$0")")")
machine=$build/machine-$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The programs that the tests run, and the libraries that dtq needs.
packages=(
  bash binutils busybox-static coreutils dash diffutils findutils grep gzip mawk mount sed strace
  python3-minimal util-linux
  libbpf1 libcctz2 libdw1 libfmt9 libpython3-stdlib libre2-9 libseccomp2 libsimdjson14 libtraceevent1
  libzydis4.0
)
if [[ ! -d $machine ]]; then
  kernel=linux-image-$3-cloud-$architecture
  mmdebstrap --quiet --variant=extract --arch="$architecture" \
    --include="${packages[*]} ${kernel/-6.1-/-}" bookworm base
  mkdir -p made
  mv base/boot/vmlinuz-* made/kernel
  rm -r base/{boot,lib/modules,usr/share/{doc,locale,man},var}
  for folder in base/{bin,sbin,lib,lib64}; do
    if [[ -d $folder ]]; then
      cp -an "$folder" base/usr
      rm -r "$folder"
      ln -s "usr/${folder#base/}" base
    fi
  done
  ln -s mawk base/usr/bin/awk
  mkdir -p base/{proc,sys,dev}
  chmod 1777 base/tmp
  printf '%s\n' root:x:0:0::/:/bin/sh nobody:x:65534:65534::/:/bin/sh >base/etc/passwd
  (cd base && find . | cpio --quiet -o -H newc -R 0:0) >made/base.cpio
  mv made "$machine"
fi

# The tests find their files under the same paths as here.
find "$build/dtq" "$build/tests" "$build/runtime/inprocess/probe" -maxdepth 2 -xtype f -perm -u+x \
  -exec install -D {} top{} \;
mkdir -p "top$source"
cp -r "$source"/{docs,scripts,tests} "top$source"

cat >top/init <<END
#!/bin/sh
export PATH=/usr/bin:/usr/sbin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup
echo +pids >/sys/fs/cgroup/cgroup.subtree_control
echo 2 >/proc/sys/kernel/perf_event_paranoid
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
busybox ip link set lo up
uname -rm
cd '$build'
tests/unit_tests --no-colors -tc='$4'
tests/end_to_end_tests --no-colors -tc='$4'
busybox poweroff -f
END
chmod +x top/init
(cat "$machine/base.cpio" && cd top && find . | cpio --quiet -o -H newc -R 0:0) >initrd

if [[ $architecture == arm64 ]]; then
  # Its own way to sign pointers is far quicker to emulate than Arm's.
  emulator=(qemu-system-aarch64 -M virt -cpu 'max,pauth-impdef=on,sve=off' -accel tcg)
  console=ttyAMA0
else
  # With a thread for each CPU, one of them may run stale code while the kernel patches a tracepoint.
  emulator=(qemu-system-x86_64 -cpu max -accel 'tcg,thread=single')
  console=ttyS0
fi
"${emulator[@]}" -smp 2 -m 4G -nic none -display none -serial stdio -no-reboot \
  -kernel "$machine/kernel" -initrd initrd -append "console=$console quiet panic=-1" </dev/null |
  tee log
[[ $(grep -c 'Status: SUCCESS' log) == 2 ]] && grep -q 'test cases: *[1-9]' log
