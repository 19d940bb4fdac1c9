#!/usr/bin/env bash
# Runs end-to-end tests on one of Debian's kernels, in an emulator, since each kernel's verifier
# refuses different BPF programs.
# Usage: on_kernel.sh BUILD_FOLDER VERSION TESTS
set -euo pipefail

build=$(realpath "$1")
source=$(dirname "$(dirname "$(realpath "$0")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

package=$(apt-cache pkgnames "linux-image-$2." | sed -n '/[0-9]-cloud-amd64-unsigned$/p' | sort -V | tail -n 1)
if [[ -z $package ]]; then
  echo "on_kernel: Debian has no kernel $2" >&2
  exit 2
fi
apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package"
dpkg -x ./*.deb kernel

# The machine has the programs that the tests run, under the same paths as here.
mkdir -p root/{usr/{bin,sbin,lib,lib64},proc,sys,dev}
mkdir -m 1777 root/tmp
ln -s usr/{bin,sbin,lib,lib64} root/
mapfile -t programs < <(
  dpkg -L bash busybox-static coreutils dash findutils grep mawk mount sed util-linux |
    grep -E '^(/usr)?/s?bin/.'
  find "$build/dtq" "$build/tests" -maxdepth 2 -type f -perm -u+x
  printf '%s\n' /usr/bin/awk /usr/lib/x86_64-linux-gnu/libdw.so.1
)
mapfile -t libraries < <(ldd "${programs[@]}" 2>/dev/null | grep -oP '\s\K/\S+' | sort -u)
printf '%s\n' "${programs[@]}" "${libraries[@]}" /etc/{passwd,group,ld.so.cache} | sort -u |
  while read -r file; do
    install -D "$file" "root$file"
  done
mkdir -p "root$source"
cp -r "$source"/{docs,scripts,tests} "root$source"

cat >root/init <<END
#!/bin/sh
export PATH=/usr/bin:/usr/sbin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup
echo +pids >/sys/fs/cgroup/cgroup.subtree_control
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
busybox ip link set lo up
uname -r
cd '$build' && tests/end_to_end_tests --no-colors -tc='$3'
busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc -R 0:0) >initrd

# With a thread for each CPU, one of them may run stale code while the kernel patches a tracepoint.
qemu-system-x86_64 -accel tcg,thread=single -cpu max -smp 2 -m 4G -nic none -display none \
  -serial stdio -no-reboot \
  -kernel kernel/boot/vmlinuz-* -initrd initrd -append 'console=ttyS0 quiet panic=-1' </dev/null |
  tee log
grep -q 'Status: SUCCESS' log && ! grep -q 'test cases: *0 ' log
