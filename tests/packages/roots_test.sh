#!/usr/bin/env bash
# Installs the packages in fresh roots of Debian 11, 12 and 13, and compares what they answer there,
# as root and as nobody, with what the build does here. Usage: roots_test.sh BUILD_FOLDER
set -euo pipefail

if ((EUID != 0)); then
  echo "skipped: the packages in fresh roots: it needs root"
  exit
fi
if [[ ${2-} != unshared ]]; then
  exec unshare --mount --pid --fork --mount-proc "$0" "$1" unshared
fi

build=$(realpath "$1")
tests=$(dirname "$(dirname "$(realpath "$0")")")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

# A trace of each format and of each kind of compression.
gather_traces() {
  mkdir -p "$work/try/traces/tiny.ctf"
  cd "$work/try/traces"
  find "$tests/traces" -type f ! -name '*.sh' ! -name '*.py' ! -name '*.cpp' ! -name '*.part' \
    ! -name cpu_clock.data -exec cp {} . \;
  for packer in bzip2 gzip lz4 xz zstd; do
    "$packer" -c <requests.csv >"requests.csv.$packer"
  done
  iconv -f UTF-8 -t UTF-16 requests.csv >requests.utf16.csv
  cat >tiny.ctf/metadata <<'END'
/* CTF 1.8 */
typealias integer { size = 8; } := byte;
trace { major = 1; minor = 8; byte_order = le; };
clock { name = "c"; freq = 1000000000; };
stream {
  packet.context := struct { byte cpu_id; };
  event.header := struct { byte id; integer { size = 8; map = clock.c.value; } timestamp; };
};
event { name = "shop:sale"; id = 0; fields := struct { byte items; }; };
END
  printf '\0\0\1\5\0\2\7' >tiny.ctf/stream
  cd ..
  cp "$tests/packages/answers.sh" "$build"/packages/* .
  mkdir tests
  cp -r "$tests/python_module" tests
  cp -r "$tests/../docs" .
}

# inside COMMAND...
inside() {
  chroot "$root" env -i -C /try PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin "$@"
}

compare_answers() {
  inside ./answers.sh | diff "$work/expected" -
  inside setpriv --reuid=65534 --regid=65534 --clear-groups ./answers.sh | diff "$work/expected" -
  echo "$suite, $(inside getconf GNU_LIBC_VERSION): $1 gives the same answers as root and as nobody"
}

add_packages() {
  inside apt-get update -qq
  inside DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null 2>&1
}

try_portable() {
  inside sh -c 'tar -xzf dtq-[0-9]*.tar.gz -C /usr/local --strip-components=1'
  compare_answers "the tarball"
  add_packages libcap2-bin python3-pip python3-pytest
  inside sh -c 'cp /usr/local/bin/dtq capable && setcap cap_sys_nice+ep capable'
  inside setpriv --reuid=65534 ./capable -r traces/requests.csv.xz >/dev/null
  inside sh -c 'pip install -q --no-index --target site dtq-*.whl 2>/dev/null'
  inside PYTHONPATH=site python3 -m pytest -q -rs tests | tail -n 5
}

# Debian 11's compiler is too old for the header.
try_library() {
  add_packages cmake g++ make
  inside sh -c 'tar -xzf dtq-library-*.tar.gz -C /usr/local --strip-components=1'
  inside sh -c 'cmake -S docs/example -B made && cmake --build made' >/dev/null
  inside ctest --test-dir made --output-on-failure | grep 'tests passed'
}

gather_traces
PATH=$build:$PATH ./answers.sh >"$work/expected"

for suite in bullseye bookworm trixie; do
  root=$work/$suite
  if ! mmdebstrap --quiet --variant=apt "$suite" "$root"; then
    echo "skipped: the packages on $suite: its root cannot be made"
    continue
  fi
  cp -r "$work/try" "$root"
  chmod -R a+rX "$root/try"
  mount -t proc proc "$root/proc"
  mount -t sysfs -o ro sysfs "$root/sys"
  if [[ $suite == bookworm ]]; then
    add_packages "./$(basename "$build"/packages/dtq_*.deb)"
    compare_answers "the .deb"
  else
    try_portable
  fi
  if [[ $suite == trixie ]]; then
    try_library
  fi
  umount "$root/proc" "$root/sys"
  rm -rf --one-file-system "$root"
done
